#pragma once

#include <string_view>

namespace sprout::difftest {

// The serialiser escapes text, and browsers do not unescape a style sheet: use no `<`, `>` or `&`.
inline constexpr std::string_view kPageStyle = R"css(
:root { color-scheme: light dark; --ink: #1f2328; --soft: #59636e; --paper: #fff; --engineSet: #f6f8fa;
  --rule: #d1d9e0; --good: #1a7f37; --bad: #cf222e; --left: #ffebe9; --right: #dafbe1 }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6edf3; --soft: #9198a1; --paper: #0d1117; --engineSet: #151b23; --rule: #3d444d;
    --good: #3fb950; --bad: #ff7b72; --left: #48191d; --right: #12361f } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.6rem; margin: 0 }
h2 { font-size: 1.15rem; margin: 2rem 0 .5rem }
h3 { font-size: .85rem; margin: 1rem 0 .25rem; color: var(--soft) }
p { margin: .25rem 0; overflow-wrap: anywhere }
a { color: inherit }
.good { color: var(--good) } .bad { color: var(--bad) } .note { color: var(--soft) }
table { border-collapse: collapse }
th, td { text-align: left; vertical-align: top }
.tally th, .tally td { padding: .2rem 1.5rem .2rem 0; border-bottom: 1px solid var(--rule) }
.tally .count { text-align: right; font-variant-numeric: tabular-nums }
summary { cursor: pointer; overflow-wrap: anywhere }
.case { border: 1px solid var(--rule); border-radius: 6px; padding: .6rem 1rem; margin: .75rem 0 }
.case details { margin-top: .4rem }
.verdict { font-weight: 600; margin-right: .6rem }
.text, .lines td { font: 13px/1.45 ui-monospace, monospace; white-space: pre-wrap;
  overflow-wrap: anywhere; unicode-bidi: plaintext; tab-size: 4 }
.text { background: var(--engineSet); padding: .4rem .6rem; margin: .25rem 0; border-radius: 4px }
.command { user-select: all }
.lines { width: 100%; table-layout: fixed; background: var(--engineSet); margin: .5rem 0 }
.lines th, .lines td { padding: 0 .5rem }
.lines th { border-bottom: 1px solid var(--rule) }
.lines .number { width: 4rem; text-align: right; color: var(--soft); user-select: none }
.left { background: var(--left) } .right { background: var(--right) }
.lines i { color: var(--soft); margin-left: 1em }
svg { width: 100%; max-width: 45rem; font-size: 12px }
svg text { fill: var(--soft) } svg line { stroke: var(--rule) } svg circle { fill: var(--bad) }
svg path { fill: none; stroke: var(--bad); stroke-width: 2 }
)css";

}  // namespace sprout::difftest
