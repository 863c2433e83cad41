#include "difftest/report/console.h"

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>
#include <unistd.h>

namespace sprout::difftest {
namespace {

constexpr double kSecondsBetweenUpdates = 0.1;
constexpr std::size_t kShownLineBytes = 300;

// The lines that both sides share, then each side's version of the line that differs.
std::string drawDifference(const Difference& difference) {
  const std::size_t shared = difference.line - difference.firstLine;
  const std::size_t width = std::max(difference.left.name.size(), difference.right.name.size());
  const std::size_t digits = std::to_string(difference.line).size();
  std::string text;
  const auto draw = [&](std::string_view label, std::size_t index, std::string_view line) {
    text +=
        fmt::format("  {:>{}} {:>{}} | {}{}\n", label, width, difference.firstLine + index, digits,
                    line.substr(0, kShownLineBytes), line.size() > kShownLineBytes ? "…" : "");
  };
  for (const Difference::Side* side : {&difference.left, &difference.right}) {
    const std::vector<std::string_view> lines = linesOf(side->excerpt);
    if (side == &difference.left) {
      for (std::size_t i = 0; i < std::min(shared, lines.size()); ++i) draw("", i, lines[i]);
    }
    draw(side->name, shared, shared < lines.size() ? lines[shared] : "(no more output)");
  }
  return text;
}

}  // namespace

std::string describeFailure(const CaseReport& failure) {
  const Judgement& judgement = failure.judgement;
  std::string text =
      fmt::format("{}: {}\n  {}\n", nameOf(judgement.verdict), failure.name, judgement.reason);
  if (judgement.difference) {
    const std::string where = describe(*judgement.difference);
    if (!judgement.reason.ends_with(where)) text += fmt::format("  {}\n", where);
    text += drawDifference(*judgement.difference);
  }
  for (const std::string_view line : linesOf(judgement.detail))
    text += fmt::format("    {}\n", line);
  text += fmt::format("  repeat with:\n    {}\n", failure.command);
  for (const EngineReport& engine : failure.engines) {
    if (!engine.command.empty()) text += fmt::format("    {}\n", engine.command);
  }
  return text + "\n";
}

Console::Console() : isTerminal_(isatty(STDOUT_FILENO) != 0) {}

Console::~Console() { print(""); }

void Console::print(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  replaceProgress(text);
  showsProgress_ = false;
}

void Console::showProgress(std::string_view line) {
  if (!isTerminal_) return;
  const std::scoped_lock lock(mutex_);
  if (showsProgress_ && sinceProgress_.seconds() < kSecondsBetweenUpdates) return;
  replaceProgress(line);
  showsProgress_ = true;
  sinceProgress_ = {};
}

void Console::replaceProgress(std::string_view text) {
  if (showsProgress_) std::fputs("\r\x1b[K", stdout);
  std::fputs(visible(text).c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace sprout::difftest
