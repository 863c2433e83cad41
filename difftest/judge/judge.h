#pragma once

// Turns what the engines did into a verdict. The gravest thing found decides: a crash, a timeout,
// a leak, exhausted memory, a mismatch, and last a result that is agreed but not the expected one.

#include <optional>
#include <span>
#include <string>

#include "difftest/engines/engine.h"
#include "difftest/judge/difference.h"
#include "difftest/judge/verdict.h"

namespace sprout::difftest {

struct Judgement {
  Verdict verdict = Verdict::Pass;
  // The kind of failure and the engines that show it, free of values and positions. It stays the
  // same while a program is reduced, and is often the same for programs that meet the same fault.
  std::string signature;
  std::string reason;  // One line, for people.
  std::string detail;  // Further lines: a crash's last words, the diagnostics that are amiss.
  std::optional<Difference> difference;
};

// The first outcome of an engine is the reference; that of `sprout check` may come before it.
// Starts no process, and so never gives `flaky`, `xfail` or `xpass`: see `runCase`.
Judgement judge(const Case& subject, std::span<const Outcome> outcomes);

// Whether two outcomes are the same in every byte that counts.
bool sameOutcome(const Outcome& left, const Outcome& right);

// Words the first way in which two outcomes differ; the caller gives the verdict.
Judgement contrast(const Outcome& left, const Outcome& right);

}  // namespace sprout::difftest
