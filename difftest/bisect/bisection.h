#pragma once

// What the searches over commits and over versions have in common.
//
// A bisection has an old end and a new end. The case fails at just one of them, or with --slower it
// takes longer at the new one. Each toolchain in between behaves like one of the ends, or else it
// is skipped: it does not build, or the case fails there with another signature. The answer is the
// first toolchain that behaves like the new end.

#include <optional>
#include <string>

#include "difftest/report/console.h"

namespace sprout::difftest {

struct BisectionPlan {
  std::string casePath;  // The case stays as it is now, whichever toolchain is tried.
  EngineChoice engines;
  bool wantsRegression = false;  // The ends were called good and bad, so a fix is no answer.
  std::optional<double> slower;
};

struct Toolchain {
  std::string path;  // It stands for `{sprout}`.
  std::optional<std::string> buildFailure;
};

enum class Resembles { OldEnd, NewEnd, Neither };

// Each call prints one line about what it has seen.
class Bisection {
 public:
  Bisection(BisectionPlan plan, Console& console);

  // Call these first, in this order. They refuse ends between which there is nothing to find, and
  // return false if the case is flaky. With --slower, the old end's toolchain must stay in place.
  bool examineOldEnd(const Toolchain& toolchain);
  bool examineNewEnd(const Toolchain& toolchain);

  Resembles examine(const Toolchain& toolchain);

  // "broken", "fixed" or "slowed".
  std::string_view change() const;
  // The failure that was followed, in a line. Empty with --slower.
  std::string describeFailure() const;

 private:
  struct Observation {
    Judgement judgement;
    // Equal for toolchains that behave alike. It is empty for a pass on every engine.
    std::string behaviour;
    std::optional<std::string> flakiness;
  };

  EngineSet enginesOf(const Toolchain& toolchain) const;
  Observation observe(const Toolchain& toolchain) const;
  std::optional<Observation> observeEnd(const Toolchain& toolchain, std::string_view end);
  double slowdownOf(const Toolchain& toolchain) const;
  bool isSlow(const Toolchain& toolchain);
  std::string_view nameOfEnd(bool isOld) const;

  BisectionPlan plan_;
  Case subject_;
  Console& console_;
  Toolchain oldToolchain_;
  Observation old_;
  Observation new_;
};

}  // namespace sprout::difftest
