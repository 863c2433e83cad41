#include "difftest/bisect/passes.h"

#include <algorithm>
#include <limits>

#include "difftest/bisect/ir_listing.h"
#include "difftest/judge/signature.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

// LLVM takes the largest `int` for no limit, and then logs nothing.
constexpr unsigned kEveryStep = std::numeric_limits<int>::max() - 1;

Engine limitedTo(Engine engine, unsigned limit) {
  extend(engine.build, substituted(engine.limit, "{limit}", std::to_string(limit)));
  return engine;
}

std::optional<OptimisationStep> lastStepOf(const Outcome& outcome) {
  return lastStepIn(outcome.buildLog.value_or(Output()).all());
}

// Results are compared by signature and not by their bytes, because a miscompiled program may print
// other garbage in every run. Each is judged against one fixed result, the *anchor*.
class PassSearch {
 public:
  PassSearch(const Case& subject, const Engine& engine, const RunSettings& settings,
             Console& console)
      : subject_(subject),
        engine_(engine),
        settings_(settings),
        console_(console),
        runner_(subject, settings),
        unoptimised_(runUpTo(0)),
        optimised_(runUpTo(kEveryStep)) {}

  // The anchor is the unoptimised result, unless that is the one that varies.
  bool stepsMatter() {
    for (const Outcome* anchor : {&unoptimised_, &optimised_}) {
      anchor_ = anchor;
      unchanged_ = signatureOf(runUpTo(0));
      if (isChanged(runUpTo(kEveryStep))) return true;
    }
    return false;
  }

  bool run() {
    const std::optional<OptimisationStep> last = lastStepOf(optimised_);
    if (!last) {
      refuse(
          "{} logged no optimisation step; its `limit` must make the build print LLVM's `BISECT:` "
          "lines",
          engine_.name);
    }
    unsigned harmless = 0;
    unsigned harmful = last->number;
    while (harmful - harmless > 1) {
      const unsigned middle = harmless + (harmful - harmless) / 2;
      console_.print(fmt::format("trying {} up to step {} ({} left)\n", engine_.name, middle,
                                 counted(harmful - harmless - 1, "step")));
      (isChanged(runUpTo(middle)) ? harmful : harmless) = middle;
    }
    Outcome before = runUpTo(harmless);
    Outcome after = runUpTo(harmful);
    if (isChanged(before) || !isChanged(after)) {
      console_.print("the case is flaky: the same steps give different results\n");
      return false;
    }
    const OptimisationStep step = lastStepOf(after).value_or(*last);
    before.engine = "before";
    after.engine = "after";
    announce(step, last->number, contrast(before, after, subject_.compared));
    if (engine_.isSprout) showIr(step);
    return true;
  }

 private:
  Outcome runUpTo(unsigned limit) { return runner_.run(limitedTo(engine_, limit)); }

  bool isChanged(const Outcome& outcome) const {
    return !commonSignature(signatureOf(outcome), unchanged_);
  }

  std::string signatureOf(const Outcome& outcome) const {
    Case unaided = subject_;
    unaided.dropExpectedFiles();
    std::vector<Outcome> pair = {*anchor_, outcome};
    pair.front().engine = "anchor";
    return judge(unaided, pair).signature;
  }

  void announce(const OptimisationStep& step, unsigned total, const Judgement& change) const {
    const auto isRight = [&](const Outcome& outcome) {
      return passes(judge(subject_, {&outcome, 1}).verdict);
    };
    console_.print(fmt::format(
        "\n{0} by {1} on {2}\nstep {3} of {4} changes the result of {5}: {1} on {2}\n  {6}\n"
        "  repeat with:\n    {7}\n",
        isRight(optimised_) && !isRight(unoptimised_) ? "fixed" : "broken", step.pass, step.subject,
        step.number, total, engine_.name, change.reason,
        repeatCommand(limitedTo(engine_, step.number), subject_, settings_)));
  }

  std::optional<std::string> listing(const std::string& kind, unsigned limit) const {
    Case printed = subject_;
    printed.arguments.clear();
    extend(printed.flags, {"--emit", kind});
    Engine printer = limitedTo(engine_, limit);
    printer.run = {"cat", "{binary}"};
    printer.rules.normalize.clear();
    const ProcessResult result = CaseRunner(printed, settings_).run(printer).process;
    return result.succeeded() ? std::optional(result.out.all()) : std::nullopt;
  }

  void showIr(const OptimisationStep& step) const {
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
  CaseRunner runner_;
  Outcome unoptimised_;
  Outcome optimised_;
  const Outcome* anchor_ = nullptr;
  std::string unchanged_;  // The signature with no steps.
};

}  // namespace

bool bisectPasses(Case subject, const EngineSet& engineSet, Console& console) {
  subject.knownFailure.reset();
  subject.knownEngineFailures.clear();
  std::vector<const Engine*> engines = enginesFor(subject, engineSet);
  std::erase_if(engines, [](const Engine* engine) { return engine->limit.empty(); });
  if (engines.empty()) {
    refuse(
        "no engine has optimisation steps to search: choose one of Sprout's native engines, or "
        R"(give an engine a `limit` such as ["-mllvm", "-opt-bisect-limit={{limit}}"])");
  }

  const Judgement judgement = runCase(subject, engineSet).judgement;
  console.print(passes(judgement.verdict)
                    ? "the case passes\n"
                    : fmt::format("{}: {}\n", nameOf(judgement.verdict), judgement.reason));
  if (judgement.verdict == Verdict::Flaky || passes(judgement.verdict)) {
    console.print("only a case that fails reliably can be bisected\n");
    return false;
  }
  // The engines at fault come before those of the most trusted group.
  std::ranges::stable_partition(engines, [&](const Engine* engine) {
    return judgement.groups.empty() ||
           std::ranges::count(judgement.groups.front().engines, engine->name) == 0;
  });
  for (const Engine* engine : engines) {
    PassSearch search(subject, *engine, engineSet.settings, console);
    if (search.stepsMatter()) return search.run();
  }
  console.print(
      "no optimisation step changes the result: it is the same with all of them left out\n");
  return false;
}

}  // namespace sprout::difftest
