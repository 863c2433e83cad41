#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "difftest/judge/difference.h"

namespace sprout::difftest {

enum class Verdict {
  Pass,
  Mismatch,
  Wrong,
  Crash,
  Leak,
  Timeout,
  Flaky,
  Xfail,
  Xpass,
  Inconclusive,
  Skipped
};

inline constexpr std::array<std::string_view, 11> kVerdictNames = {
    "pass",  "mismatch", "wrong", "crash",        "leak",   "timeout",
    "flaky", "xfail",    "xpass", "inconclusive", "skipped"};

constexpr std::string_view nameOf(Verdict verdict) {
  return kVerdictNames[static_cast<std::size_t>(verdict)];
}

// Whether a run may succeed with this verdict. Only `Pass` is counted as passed.
constexpr bool passes(Verdict verdict) {
  return verdict == Verdict::Pass || verdict == Verdict::Xfail || verdict == Verdict::Skipped;
}

// The engines that gave one result.
struct ResultGroup {
  Words engines;
  std::string ending;  // In words.
  bool isAsExpected = false;
  // From the first group. For the first group itself, from the expected output.
  std::optional<Difference> difference;
};

struct Judgement {
  Verdict verdict = Verdict::Pass;
  // The kind of failure and the engines at fault, free of values, positions and file names. It
  // stays the same from run to run and while a program is reduced, and is often the same for
  // programs that meet the same fault.
  std::string signature;
  std::string reason;  // One line, for people.
  std::string detail;  // Further lines: the stderr of a crash, the diagnostics that are amiss.
  std::optional<Difference> difference;
  std::vector<ResultGroup> groups;  // Empty if the engines agree. The most trusted comes first.
  std::string note;                 // What the user should do about the case, even if it passes.
};

}  // namespace sprout::difftest
