#include "difftest/fuzz/sprout_source.h"

#include <algorithm>

#include "difftest/fuzz/fork_server.h"
#include "difftest/fuzz/mutate.h"
#include "difftest/fuzz/property_panics.h"
#include "difftest/reduce/failure_test.h"
#include "difftest/reduce/reducer.h"
#include "difftest/reduce/tidy.h"
#include "difftest/support/error.h"
#include "difftest/support/process.h"
#include "runtime/process/failure.h"

namespace sprout::difftest {
namespace {

using ServerEngines = std::vector<ServerEngine>;

constexpr std::uint64_t kSeedsForEachOptimised = 10;
constexpr std::uint64_t kSeedsForEachMutant = 13;
constexpr int kMutationAttempts = 6;
// Heads a program in which a property has panicked, which makes it a case that fails by itself.
constexpr std::string_view kMustNotPanic = "// exit: 0\n";
// Generated programs run for a millisecond.
constexpr double kSecondsToRun = 1;
constexpr double kSecondsForMutant = 0.02;
constexpr double kSecondsForCandidate = 0.1;
constexpr double kSecondsBetweenSaves = 3;

ServerEngine optimisedEngineFor(std::uint64_t seed) {
  const std::uint64_t turn = seed % kSeedsForEachOptimised;
  if (turn == 0) return ServerEngine::O2;
  return turn % 3 == 2 ? ServerEngine::Shared : ServerEngine::Passes;
}

// A generated `main` returns 0 to 7, or panics; 99 is a broken property.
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

  std::string reduce(ReduceOptions options) const {
    options.seconds = secondsLeft();
    options.properties = propertiesFor(finding_.result.judgement);
    return reduceProgram(best_, options);
  }

 private:
  const FindingToReduce& finding_;
  std::string best_;
  Stopwatch stopwatch_;
};

class SproutSource : public ProgramSource {
 public:
  SproutSource(const FuzzSettings& settings, const EngineSet& engineSet)
      : settings_(settings), engineSet_(engineSet), server_(settings.dialect) {
    allowAnyEnding(expectations_);
  }

  GeneratedProgram generate(std::uint64_t seed) override {
    const bool mutates = !settings_.casesToMutate.empty() && seed % kSeedsForEachMutant == 0;
    GeneratedProgram program{mutates ? mutant(seed) : ""};
    if (program.source.empty())
      program.source = generateProgram(seed, settings_.lines, settings_.dialect);
    if (settings_.screens) screenWithBoundaries(program, enginesWith({optimisedEngineFor(seed)}));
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
    // A signature names every engine that fails, so each of the real ones needs a counterpart here.
    for (const ServerEngine optimised : {ServerEngine::Passes, ServerEngine::O2}) {
      if (!settings_.screens || progress.secondsLeft() <= 0) break;
      if (reduceInServer(progress, enginesWith({optimised, ServerEngine::Shared}))) return;
    }
    if (progress.secondsLeft() <= 0) return;
    std::optional<FailureTest> test;
    try {
      test.emplace(finding.subject, engineSet_, std::nullopt);
    } catch (const Refusal&) {
      return;  // It fails only now and then. The finding stays whole, and the campaign goes on.
    }
    progress.reduce({[&](const std::string& source) {
      return test->stillFails(source) && progress.offer(source);
    }});
  }

 private:
  ServerEngines enginesWith(std::initializer_list<ServerEngine> optimised) const {
    ServerEngines engines = {ServerEngine::Interp, ServerEngine::Plain, ServerEngine::O0};
    engines.insert(engines.end(), optimised);
    if (settings_.dialect == Dialect::Interop) engines.push_back(ServerEngine::Library);
    return engines;
  }

  struct Screening : Judgement {
    bool propertyPanicked = false;
  };

  Screening screen(const std::string& source, const ServerEngines& engines, double seconds,
                   int boundaries = 0) {
    const std::vector<Outcome> outcomes = server_.run(source, engines, seconds, boundaries);
    Judgement judgement = judge(expectations_, outcomes);
    if (passes(judgement.verdict) && panickedInProperty(source, outcomes.front().process))
      return {judge({}, outcomes), true};
    return {std::move(judgement)};
  }

  // If it is the crossing of a boundary that fails, the program becomes one that fails in that way
  // without arguments.
  void screenWithBoundaries(GeneratedProgram& program, const ServerEngines& engines) {
    const int boundaries = boundaryCount(program.source);
    Screening screening = screen(program.source, engines, kSecondsToRun, boundaries);
    const int last = passes(screening.verdict) || boundaries == 0 ? -1 : boundaries;
    for (int boundary = 0; boundary <= last; ++boundary) {
      std::string source = crossingBoundary(program.source, boundary);
      Screening alone = screen(source, engines, kSecondsToRun);
      if (passes(alone.verdict)) continue;
      program.source = std::move(source);
      screening = std::move(alone);
      break;
    }
    if (screening.propertyPanicked) program.source.insert(0, kMustNotPanic);
    program.screening = screening;
  }

  // One that the frontend accepts and that ends soon; empty if none turns up.
  std::string mutant(std::uint64_t seed) {
    Random random(seed);
    const std::string& original = random.pick(settings_.casesToMutate);
    for (int attempt = 0; attempt < kMutationAttempts; ++attempt) {
      std::string source = mutate(original, random);
      const std::vector<Outcome> outcomes =
          server_.run(source, {{ServerEngine::Interp}}, kSecondsForMutant);
      const Verdict verdict = judge(expectations_, outcomes).verdict;
      if (verdict == Verdict::Pass || verdict == Verdict::Crash) return source;
    }
    return {};
  }

  // The fewest and cheapest engines that give the program that verdict.
  ServerEngines cheapestWitnesses(const std::string& source, Verdict verdict,
                                  const ServerEngines& all) {
    for (const bool needsReference : {false, true}) {
      for (const ServerEngine engine : all) {
        ServerEngines engines = {engine};
        if (needsReference) engines.insert(engines.begin(), all.front());
        if (screen(source, engines, kSecondsForCandidate).verdict == verdict) return engines;
      }
    }
    return all;
  }

  // Most candidates do not fail, which the witnesses alone can tell. False if the real commands
  // do not agree with the result.
  bool reduceInServer(Progress& progress, const ServerEngines& all) {
    const Judgement failure = screen(progress.best(), all, kSecondsForCandidate);
    if (passes(failure.verdict)) return false;
    const ServerEngines witnesses = cheapestWitnesses(progress.best(), failure.verdict, all);
    Stopwatch sinceSaved;
    const auto stillFails = [&](const std::string& source) {
      return screen(source, witnesses, kSecondsForCandidate).verdict == failure.verdict &&
             screen(source, all, kSecondsForCandidate).signature == failure.signature;
    };
    const auto saveNowAndThen = [&](const std::string& source) {
      if (sinceSaved.seconds() < kSecondsBetweenSaves) return;
      progress.offer(tidied(source));
      sinceSaved = {};
    };
    return progress.offer(progress.reduce({stillFails, saveNowAndThen}));
  }

  const FuzzSettings& settings_;
  const EngineSet& engineSet_;
  Case expectations_;
  ForkServer server_;
};

}  // namespace

std::unique_ptr<ProgramSource> makeSproutSource(const FuzzSettings& settings,
                                                const EngineSet& engineSet) {
  return std::make_unique<SproutSource>(settings, engineSet);
}

}  // namespace sprout::difftest
