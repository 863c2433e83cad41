#include "difftest/bisect/bisection.h"

#include <algorithm>
#include <limits>

#include "difftest/judge/signature.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

// One wrong answer sends a bisection astray, so each toolchain is tried many times: as often as
// fits in a few seconds, which is little beside a build.
constexpr int kFewestRuns = 2;
constexpr int kMostRuns = 8;
constexpr double kSecondsForRuns = 5;

// A ratio of times that is within this factor of the threshold is measured for longer.
constexpr double kCloseCall = 1.3;
constexpr int kFewestTimings = 3;
constexpr int kMostTimings = 15;

// An engine that is left out has not been shown to pass.
std::string behaviourOf(const CaseResult& result) {
  if (!passes(result.judgement.verdict)) return result.judgement.signature;
  Words unsupported;
  for (const Outcome& outcome : result.outcomes) {
    if (outcome.isUnsupported) unsupported.push_back(outcome.engine);
  }
  return unsupported.empty() ? "" : "unsupported: " + joined(unsupported, ", ");
}

std::string inWords(const std::string& behaviour) { return behaviour.empty() ? "pass" : behaviour; }

double processorSecondsOf(const CaseResult& result) {
  double total = 0;
  for (const Outcome& outcome : result.outcomes) total += outcome.process.processorSeconds;
  return total;
}

}  // namespace

Bisection::Bisection(BisectionPlan plan, Console& console)
    : plan_(std::move(plan)),
      subject_(loadCase(plan_.casePath, loadLanguage(plan_.engines))),
      console_(console) {
  if (plan_.slower && *plan_.slower <= 1) refuse("--slower takes a ratio above 1, such as 1.5");
}

EngineSet Bisection::enginesOf(const Toolchain& toolchain) const {
  EngineChoice choice = plan_.engines;
  choice.sprout = toolchain.path;
  return loadEngines(choice);
}

Bisection::Observation Bisection::observe(const Toolchain& toolchain) const {
  const EngineSet engineSet = enginesOf(toolchain);
  const Stopwatch watch;
  const CaseResult first = runOnce(subject_, engineSet);
  Observation seen{first.judgement, behaviourOf(first)};
  const int mostRuns = plan_.slower ? kFewestRuns : kMostRuns;
  for (int runs = 1; runs < kFewestRuns || (runs < mostRuns && watch.seconds() < kSecondsForRuns);
       ++runs) {
    const std::string behaviour = behaviourOf(runOnce(subject_, engineSet));
    if (const auto common = commonSignature(seen.behaviour, behaviour)) {
      seen.behaviour = *common;
      continue;
    }
    seen.flakiness = fmt::format("one run gives `{}`, another `{}`", inWords(seen.behaviour),
                                 inWords(behaviour));
    break;
  }
  return seen;
}

// Noise only ever adds time, so the least of several runs is the best estimate. The two toolchains
// take turns, so that a change in the machine's load hits both.
double Bisection::slowdownOf(const Toolchain& toolchain) const {
  const EngineSet before = enginesOf(oldToolchain_);
  const EngineSet after = enginesOf(toolchain);
  double oldSeconds = std::numeric_limits<double>::max();
  double seconds = oldSeconds;
  for (int timings = 1;; ++timings) {
    oldSeconds = std::min(oldSeconds, processorSecondsOf(runOnce(subject_, before)));
    seconds = std::min(seconds, processorSecondsOf(runOnce(subject_, after)));
    const double ratio = seconds / oldSeconds;
    const bool isClear = ratio > *plan_.slower * kCloseCall || ratio < *plan_.slower / kCloseCall;
    if (timings == kMostTimings || (timings >= kFewestTimings && isClear)) return ratio;
  }
}

bool Bisection::isSlow(const Toolchain& toolchain) {
  const double ratio = slowdownOf(toolchain);
  console_.print(fmt::format("  {:.2f} times the processor time of the old end\n", ratio));
  return ratio >= *plan_.slower;
}

std::string_view Bisection::nameOfEnd(bool isOld) const {
  if (plan_.wantsRegression) return isOld ? "good" : "bad";
  return isOld ? "old" : "new";
}

std::optional<Bisection::Observation> Bisection::observeEnd(const Toolchain& toolchain,
                                                            std::string_view end) {
  if (toolchain.buildFailure) refuse("the {} end does not build: {}", end, *toolchain.buildFailure);
  Observation seen = observe(toolchain);
  if (seen.flakiness) {
    console_.print(fmt::format(
        "the case is flaky at the {} end: {}\nnothing can be blamed until it behaves reliably\n",
        end, *seen.flakiness));
    return std::nullopt;
  }
  console_.print(fmt::format("  {}\n", inWords(seen.behaviour)));
  return seen;
}

bool Bisection::examineOldEnd(const Toolchain& toolchain) {
  const std::optional<Observation> seen = observeEnd(toolchain, nameOfEnd(true));
  if (!seen) return false;
  old_ = *seen;
  oldToolchain_ = toolchain;
  if (passes(old_.judgement.verdict)) return true;
  if (plan_.slower)
    refuse("--slower needs a case that passes at the old end: {}", old_.judgement.reason);
  if (plan_.wantsRegression) {
    refuse("the case already fails at the good end: {}\nto find a fix, give --old and --new",
           old_.judgement.reason);
  }
  return true;
}

bool Bisection::examineNewEnd(const Toolchain& toolchain) {
  const std::optional<Observation> seen = observeEnd(toolchain, nameOfEnd(false));
  if (!seen) return false;
  new_ = *seen;
  const bool newPasses = passes(new_.judgement.verdict);
  if (plan_.slower) {
    if (!newPasses && new_.judgement.verdict != Verdict::Timeout)
      refuse("--slower needs a case that passes at the new end: {}", new_.judgement.reason);
    if (!isSlow(toolchain)) refuse("the new end is not {} times as slow as the old", *plan_.slower);
  } else if (newPasses && passes(old_.judgement.verdict)) {
    refuse("the case passes at the {} end as it does at the {} end, so there is nothing to find",
           nameOfEnd(false), nameOfEnd(true));
  } else if (!newPasses && !passes(old_.judgement.verdict)) {
    refuse("the case fails at both ends, but it must pass at one of them");
  }
  return true;
}

Resembles Bisection::examine(const Toolchain& toolchain) {
  const auto skip = [&](const std::string& why) {
    console_.print(fmt::format("  skipped: {}\n", why));
    return Resembles::Neither;
  };
  if (toolchain.buildFailure)
    return skip(fmt::format("it does not build: {}", linesOf(*toolchain.buildFailure).front()));
  const Observation seen = observe(toolchain);
  if (seen.flakiness) return skip("the case is flaky here: " + *seen.flakiness);
  const bool timedOut = seen.judgement.verdict == Verdict::Timeout;
  if (plan_.slower && (timedOut || seen.behaviour == old_.behaviour)) {
    if (isSlow(toolchain)) return Resembles::NewEnd;
    return timedOut ? skip(seen.behaviour) : Resembles::OldEnd;
  }
  const auto isLike = [&](const Observation& end) {
    return fitsSignature(seen.behaviour, end.behaviour) ||
           (seen.behaviour.empty() && passes(end.judgement.verdict));
  };
  if (plan_.slower || (!isLike(old_) && !isLike(new_)))
    return skip("it fails in another way: " + inWords(seen.behaviour));
  console_.print(fmt::format("  {}\n", inWords(seen.behaviour)));
  return isLike(old_) ? Resembles::OldEnd : Resembles::NewEnd;
}

std::string_view Bisection::change() const {
  if (plan_.slower) return "slowed";
  return passes(old_.judgement.verdict) ? "broken" : "fixed";
}

std::string Bisection::describeFailure() const {
  if (plan_.slower) return "";
  const Judgement& failure = (passes(old_.judgement.verdict) ? new_ : old_).judgement;
  return fmt::format("{}: {}\n", nameOf(failure.verdict), failure.reason);
}

}  // namespace sprout::difftest
