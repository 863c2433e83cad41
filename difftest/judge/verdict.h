#pragma once

#include <array>
#include <string_view>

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
  Inconclusive
};

inline constexpr std::array<std::string_view, 10> kVerdictNames = {
    "pass",    "mismatch", "wrong", "crash", "leak",
    "timeout", "flaky",    "xfail", "xpass", "inconclusive"};

constexpr std::string_view nameOf(Verdict verdict) {
  return kVerdictNames[static_cast<std::size_t>(verdict)];
}

constexpr bool passes(Verdict verdict) {
  return verdict == Verdict::Pass || verdict == Verdict::Xfail;
}

}  // namespace sprout::difftest
