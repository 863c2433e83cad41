#include "difftest/bisect/passes.h"

#include <algorithm>
#include <limits>

#include "difftest/bisect/ir_listing.h"
#include "difftest/judge/run_case.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

constexpr unsigned kEveryStep = std::numeric_limits<int>::max();

class PassBisection {
 public:
  PassBisection(const Case& subject, const Engine& engine, const RunSettings& settings,
                Console& console)
      : subject_(subject),
        engine_(engine),
        settings_(settings),
        console_(console),
        unoptimised_(runUpTo(0)) {}

  bool stepsMatter() const { return changesResult(kEveryStep); }

  bool run() const {
    const std::optional<OptimisationStep> last = lastStepUpTo(kEveryStep);
    if (!last)
      refuse("{} logged no optimisation step under --opt-bisect-limit", engine_.build.front());
    unsigned harmless = 0;
    unsigned harmful = last->number;
    while (harmful - harmless > 1) {
      const unsigned middle = harmless + (harmful - harmless) / 2;
      console_.showProgress(fmt::format("between steps {} and {}", harmless, harmful));
      (changesResult(middle) ? harmful : harmless) = middle;
    }
    Outcome before = runUpTo(harmless);
    Outcome after = runUpTo(harmful);
    if (!actAlike(unoptimised_, before) || actAlike(unoptimised_, after)) {
      console_.print("the case is flaky: the same steps give different results\n");
      return false;
    }
    before.engine = "before";
    after.engine = "after";
    announce(lastStepUpTo(harmful).value_or(*last), last->number, contrast(before, after));
    return true;
  }

 private:
  // A program that does not end is stopped at no certain byte.
  static bool actAlike(const Outcome& left, const Outcome& right) {
    return left.process.ending == Ending::Exited ? sameOutcome(left, right)
                                                 : left.process.endedLike(right.process);
  }

  Case limitedTo(unsigned limit, const Words& moreFlags = {}) const {
    Case limited = subject_;
    limited.flags.insert(limited.flags.end(), {"--opt-bisect-limit", std::to_string(limit)});
    limited.flags.insert(limited.flags.end(), moreFlags.begin(), moreFlags.end());
    return limited;
  }

  Outcome runUpTo(unsigned limit) const { return runOn(engine_, limitedTo(limit), settings_); }

  bool changesResult(unsigned limit) const { return !actAlike(unoptimised_, runUpTo(limit)); }

  ProcessResult build(const Case& limited, const std::string& product) const {
    return runProcess(buildCommand(engine_, limited, product), settings_.limitsFor(subject_));
  }

  std::optional<OptimisationStep> lastStepUpTo(unsigned limit) const {
    const TemporaryFolder scratch;
    return lastStepIn(build(limitedTo(limit), scratch / "program").err.all());
  }

  std::optional<std::string> listing(const std::string& kind, unsigned limit) const {
    const TemporaryFolder scratch;
    if (!build(limitedTo(limit, {"--emit", kind}), scratch / kind).succeeded()) return std::nullopt;
    return readFile(scratch / kind);
  }

  void announce(const OptimisationStep& step, unsigned total, const Judgement& change) const {
    console_.print(fmt::format("step {} of {} changes the result of {}: {} on {}\n  {}\n",
                               step.number, total, engine_.name, step.pass, step.subject,
                               change.reason));
    console_.print(fmt::format("  repeat with:\n    {}\n",
                               repeatCommand(engine_, limitedTo(step.number), settings_)));
    // Only Sprout's own steps change the monomorphized IR.
    for (const char* kind : {"mono", "llvm"}) {
      const std::optional<std::string> before = listing(kind, step.number - 1);
      const std::optional<std::string> after = listing(kind, step.number);
      if (before == after) continue;
      if (!after) console_.print("\nthe build fails in this step, so there is no IR after it\n");
      console_.print(showChange(before.value_or(""), after.value_or(""), step.function()));
      return;
    }
    console_.print("\nthe IR is the same before and after: the step makes machine code\n");
  }

  const Case& subject_;
  const Engine& engine_;
  const RunSettings& settings_;
  Console& console_;
  Outcome unoptimised_;
};

}  // namespace

bool bisectPasses(Case subject, const EngineSet& engineSet, Console& console) {
  subject.knownFailure.reset();
  const auto isNative = [](const Engine& engine) {
    return engine.isSprout && !engine.build.empty();
  };
  if (std::ranges::none_of(engineSet.engines, isNative))
    refuse("only Sprout's native engines have optimisation steps");

  const Judgement judgement = runCase(subject, engineSet).judgement;
  console.print(passes(judgement.verdict)
                    ? "the case passes\n"
                    : fmt::format("{}: {}\n", nameOf(judgement.verdict), judgement.reason));
  if (judgement.verdict == Verdict::Flaky || passes(judgement.verdict)) {
    console.print("only a case that fails reliably can be bisected\n");
    return false;
  }
  for (const Engine& engine : engineSet.engines) {
    if (!isNative(engine)) continue;
    const PassBisection bisection(subject, engine, engineSet.settings, console);
    if (bisection.stepsMatter()) return bisection.run();
  }
  console.print(
      "no optimisation step changes the result: it is the same with all of them left out\n");
  return false;
}

}  // namespace sprout::difftest
