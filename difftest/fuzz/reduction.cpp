#include "difftest/fuzz/reduction.h"

#include "difftest/judge/signature.h"
#include "difftest/reduce/failure_test.h"
#include "difftest/reduce/reducer.h"
#include "difftest/reduce/tidy.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

constexpr double kSecondsBetweenSaves = 3;

// One finding on its way down.
class Progress {
 public:
  explicit Progress(const FindingToReduce& finding) : finding_(finding), best_(finding.source) {}

  const std::string& best() const { return best_; }
  Verdict verdict() const { return finding_.result.judgement.verdict; }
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

// The fewest and cheapest engines that give the program that verdict.
ServerEngines cheapestWitnesses(Screener& screener, const std::string& source, Verdict verdict,
                                const ServerEngines& all, double seconds) {
  for (const bool needsReference : {false, true}) {
    for (const ServerEngine engine : all) {
      ServerEngines engines = {engine};
      if (needsReference) engines.insert(engines.begin(), all.front());
      if (screener.screen(source, engines, seconds).verdict == verdict) return engines;
    }
  }
  return all;
}

// Most candidates do not fail, which the witnesses alone can tell. False if the real commands
// do not agree with the result.
bool reduceInServer(Screener& screener, Progress& progress, const ServerEngines& all) {
  // An edit may make a loop endless, so candidates get little time, unless the program needs more.
  const bool isSlow =
      screener.screen(progress.best(), all, kSecondsToTry).verdict == Verdict::Timeout;
  const double seconds =
      isSlow && progress.verdict() != Verdict::Timeout ? kSecondsToRun : kSecondsToTry;
  const Judgement failure = screener.screen(progress.best(), all, seconds);
  if (passes(failure.verdict)) return false;
  // A second attempt shows which details of the signature are garbage.
  const std::string signature =
      commonSignature(failure.signature, screener.screen(progress.best(), all, seconds).signature)
          .value_or(failure.signature);
  const ServerEngines witnesses =
      cheapestWitnesses(screener, progress.best(), failure.verdict, all, seconds);
  Stopwatch sinceSaved;
  const auto stillFails = [&](const std::string& source) {
    return screener.screen(source, witnesses, seconds).verdict == failure.verdict &&
           fitsSignature(screener.screen(source, all, seconds).signature, signature);
  };
  const auto saveNowAndThen = [&](const std::string& source) {
    if (sinceSaved.seconds() < kSecondsBetweenSaves) return;
    progress.offer(tidied(source));
    sinceSaved = {};
  };
  return progress.offer(progress.reduce({stillFails, saveNowAndThen}));
}

}  // namespace

void reduceFinding(const FindingToReduce& finding, Screener& screener,
                   const std::vector<ServerEngines>& attempts, const EngineSet& realEngines) {
  Progress progress(finding);
  for (const ServerEngines& engines : attempts) {
    if (progress.secondsLeft() <= 0 || reduceInServer(screener, progress, engines)) return;
  }
  if (progress.secondsLeft() <= 0) return;
  std::optional<FailureTest> test;
  try {
    test.emplace(finding.subject, realEngines, std::nullopt);
  } catch (const Refusal&) {
    return;  // It fails only now and then. The finding stays whole, and the campaign goes on.
  }
  progress.reduce({[&](const std::string& source) {
    return test->stillFails(source) && progress.offer(source);
  }});
}

}  // namespace sprout::difftest
