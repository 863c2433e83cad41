#include "difftest/fuzz/sprout_source.h"

#include <algorithm>

#include "difftest/fuzz/law_panics.h"
#include "difftest/fuzz/mutate.h"
#include "difftest/fuzz/warm_panel.h"
#include "difftest/reduce/failure_test.h"
#include "difftest/reduce/reducer.h"
#include "difftest/reduce/tidy.h"
#include "difftest/support/error.h"
#include "difftest/support/process.h"
#include "runtime/process/failure.h"

namespace sprout::difftest {
namespace {

using WarmEngines = std::vector<WarmEngine>;

constexpr std::uint64_t kSeedsForEachOptimised = 10;
constexpr std::uint64_t kSeedsForEachMutant = 13;
constexpr int kMutationAttempts = 6;
// Heads a program in which a law has panicked, which makes it a case that fails by itself.
constexpr std::string_view kMustNotPanic = "// exit: 0\n";
// Generated programs run for a millisecond.
constexpr double kSecondsToRun = 1;
constexpr double kSecondsForMutant = 0.02;
constexpr double kSecondsForCandidate = 0.1;
constexpr double kSecondsBetweenSaves = 3;

WarmEngine optimisedEngineFor(std::uint64_t seed) {
  const std::uint64_t turn = seed % kSeedsForEachOptimised;
  if (turn == 0) return WarmEngine::O2;
  return turn % 3 == 2 ? WarmEngine::Shared : WarmEngine::Passes;
}

// A generated `main` returns 0 to 7, or panics; 99 is a broken law.
void allowAnyEnding(Case& subject) { subject.statuses = {0, 1, 2, 3, 4, 5, 6, 7, kPanicStatus}; }

// One finding on its way down.
class Progress {
 public:
  explicit Progress(const FindingToReduce& finding) : finding_(finding), best_(finding.source) {}

  const std::string& best() const { return best_; }
  double secondsLeft() const { return finding_.seconds - stopwatch_.seconds(); }

  bool offer(const std::string& source) {
    const bool isConfirmed = finding_.offer(source);
    if (isConfirmed) best_ = source;
    return isConfirmed;
  }

  std::string reduce(const std::function<bool(const std::string&)>& stillFails) const {
    return reduceProgram(best_, {.stillFails = stillFails,
                                 .seconds = secondsLeft(),
                                 .laws = lawsFor(finding_.result.judgement)});
  }

 private:
  const FindingToReduce& finding_;
  std::string best_;
  Stopwatch stopwatch_;
};

class SproutSource : public ProgramSource {
 public:
  SproutSource(const FuzzSettings& settings, const EngineSet& engineSet)
      : settings_(settings), engineSet_(engineSet), warm_(settings.dialect) {
    allowAnyEnding(expectations_);
  }

  GeneratedProgram generate(std::uint64_t seed) override {
    const bool mutates = !settings_.casesToMutate.empty() && seed % kSeedsForEachMutant == 0;
    GeneratedProgram program{mutates ? mutant(seed) : ""};
    if (program.source.empty())
      program.source = generateProgram(seed, settings_.lines, settings_.dialect);
    if (settings_.screens) screenWithTrials(program, enginesWith({optimisedEngineFor(seed)}));
    return program;
  }

  void prepare(Case& subject) const override {
    if (!readFile(subject.sourcePath()).starts_with(kMustNotPanic)) allowAnyEnding(subject);
    subject.seconds = 3;
  }

  void writeSupportFiles(const std::string& folder) const override {
    if (settings_.dialect == Dialect::Interop)
      writeFile(joinPath(folder, kPrimitivesFile), kPrimitivesJson);
  }

  // Each way is slower than the one before, and goes on from the best that the real commands
  // confirm.
  void reduce(const FindingToReduce& finding) override {
    Progress progress(finding);
    // A signature names every engine that fails, so each of the panel's needs a counterpart here.
    for (const WarmEngine optimised : {WarmEngine::Passes, WarmEngine::O2}) {
      if (!settings_.screens || progress.secondsLeft() <= 0) break;
      if (reduceWarm(progress, enginesWith({optimised, WarmEngine::Shared}))) return;
    }
    if (progress.secondsLeft() <= 0) return;
    std::optional<FailureTest> test;
    try {
      test.emplace(finding.subject, engineSet_, std::nullopt);
    } catch (const Refusal&) {
      return;  // It fails only now and then. The finding stays whole, and the campaign goes on.
    }
    progress.reduce([&](const std::string& source) {
      return test->stillFails(source) && progress.offer(source);
    });
  }

 private:
  WarmEngines enginesWith(std::initializer_list<WarmEngine> optimised) const {
    WarmEngines engines = {WarmEngine::Interp, WarmEngine::Plain, WarmEngine::O0};
    engines.insert(engines.end(), optimised);
    if (settings_.dialect == Dialect::Interop) engines.push_back(WarmEngine::Library);
    return engines;
  }

  Judgement screen(const std::string& source, const WarmEngines& engines, double seconds,
                   int trials = 0) {
    const std::vector<Outcome> outcomes = warm_.run(source, engines, seconds, trials);
    Judgement judgement = judge(expectations_, outcomes);
    if (!passes(judgement.verdict) || !panickedInLaw(source, outcomes.front().process))
      return judgement;
    return judge({}, outcomes);
  }

  // If it is a trial that fails, the program becomes one that fails in that way without arguments.
  void screenWithTrials(GeneratedProgram& program, const WarmEngines& engines) {
    const int trials = trialsOf(program.source);
    program.screening = screen(program.source, engines, kSecondsToRun, trials);
    if (passes(program.screening->verdict)) return;
    for (int trial = 0; trials > 0 && trial <= trials; ++trial) {
      std::string source = withTrial(program.source, trial);
      Judgement judgement = screen(source, engines, kSecondsToRun);
      if (passes(judgement.verdict)) continue;
      program = {std::move(source), std::move(judgement)};
      break;
    }
    if (program.screening->verdict != Verdict::Wrong) return;
    const std::vector<Outcome> alone =
        warm_.run(program.source, {{WarmEngine::Interp}}, kSecondsToRun);
    if (panickedInLaw(program.source, alone.front().process))
      program.source.insert(0, kMustNotPanic);
  }

  // One that the frontend accepts and that ends soon; empty if none turns up.
  std::string mutant(std::uint64_t seed) {
    Random random(seed);
    const std::string& original = random.pick(settings_.casesToMutate);
    for (int attempt = 0; attempt < kMutationAttempts; ++attempt) {
      std::string source = mutate(original, random);
      const std::vector<Outcome> outcomes =
          warm_.run(source, {{WarmEngine::Interp}}, kSecondsForMutant);
      const Verdict verdict = judge(expectations_, outcomes).verdict;
      if (verdict == Verdict::Pass || verdict == Verdict::Crash) return source;
    }
    return {};
  }

  // The fewest and cheapest engines that give the program that verdict.
  WarmEngines cheapestWitnesses(const std::string& source, Verdict verdict,
                                const WarmEngines& all) {
    for (const bool needsReference : {false, true}) {
      for (const WarmEngine engine : all) {
        WarmEngines engines = {engine};
        if (needsReference) engines.insert(engines.begin(), all.front());
        if (screen(source, engines, kSecondsForCandidate).verdict == verdict) return engines;
      }
    }
    return all;
  }

  // Most candidates do not fail, which the witnesses alone can tell. False if the real commands
  // do not agree with the result.
  bool reduceWarm(Progress& progress, const WarmEngines& all) {
    const Judgement failure = screen(progress.best(), all, kSecondsForCandidate);
    if (passes(failure.verdict)) return false;
    const WarmEngines witnesses = cheapestWitnesses(progress.best(), failure.verdict, all);
    Stopwatch sinceSaved;
    return progress.offer(progress.reduce([&](const std::string& source) {
      if (screen(source, witnesses, kSecondsForCandidate).verdict != failure.verdict ||
          screen(source, all, kSecondsForCandidate).signature != failure.signature)
        return false;
      if (sinceSaved.seconds() < kSecondsBetweenSaves) return true;
      progress.offer(tidied(source));
      sinceSaved = {};
      return true;
    }));
  }

  const FuzzSettings& settings_;
  const EngineSet& engineSet_;
  Case expectations_;
  WarmPanel warm_;
};

}  // namespace

std::unique_ptr<ProgramSource> makeSproutSource(const FuzzSettings& settings,
                                                const EngineSet& engineSet) {
  return std::make_unique<SproutSource>(settings, engineSet);
}

}  // namespace sprout::difftest
