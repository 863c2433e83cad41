#include "difftest/fuzz/sprout_source.h"

#include <algorithm>

#include "difftest/fuzz/mutate.h"
#include "difftest/fuzz/warm_panel.h"
#include "difftest/reduce/failure_test.h"
#include "difftest/reduce/reducer.h"
#include "difftest/support/stopwatch.h"

namespace sprout::difftest {
namespace {

using WarmEngines = std::vector<WarmEngine>;

constexpr std::uint64_t kSeedsForEachOptimised = 10;
constexpr std::uint64_t kSeedsForEachMutant = 13;
constexpr int kMutationAttempts = 6;
constexpr int kPanicStatus = 101;
// Generated programs run for a millisecond.
constexpr double kSecondsToRun = 1;
constexpr double kSecondsForMutant = 0.02;
constexpr double kSecondsForCandidate = 0.1;

class SproutSource : public ProgramSource {
 public:
  SproutSource(const FuzzSettings& settings, const Panel& panel)
      : settings_(settings), panel_(panel) {
    SproutSource::prepare(expectations_);
  }

  GeneratedProgram generate(std::uint64_t seed) override {
    const bool mutates = !settings_.casesToMutate.empty() && seed % kSeedsForEachMutant == 0;
    GeneratedProgram program{mutates ? mutant(seed) : ""};
    if (program.source.empty()) program.source = generateProgram(seed, settings_.lines);
    if (!settings_.screens) return program;
    using enum WarmEngine;
    const WarmEngine optimised = seed % kSeedsForEachOptimised == 0 ? O2 : Passes;
    program.screening = screen(program.source, {Interp, Plain, O0, optimised}, kSecondsToRun);
    return program;
  }

  // A generated `main` returns 0 to 7, or panics; 99 is a broken law.
  void prepare(Case& subject) const override {
    subject.statuses = {0, 1, 2, 3, 4, 5, 6, 7, kPanicStatus};
    subject.seconds = 3;
  }

  void reduce(const FindingToReduce& finding) override {
    const Stopwatch stopwatch;
    std::string best = finding.source;
    if (settings_.screens) best = reduceWarm(finding);
    if (best != finding.source) return;
    FailureTest test(finding.subject, panel_, std::nullopt);
    finding.offer(reduceProgram(
        best, {.stillFails = [&](const std::string& source) { return test.stillFails(source); },
               .seconds = finding.seconds - stopwatch.seconds()}));
  }

 private:
  Judgement screen(const std::string& source, const WarmEngines& engines, double seconds) {
    return judge(expectations_, warm_.run(source, engines, seconds));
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

  // Tries the cheapest engines that show the failure first. Gives the original back if the real
  // commands do not agree with the result.
  std::string reduceWarm(const FindingToReduce& finding) {
    using enum WarmEngine;
    const Stopwatch stopwatch;
    const std::vector<WarmEngines> choices = {{Interp},     {Interp, Plain},
                                              {Interp, O0}, {Interp, Passes},
                                              {Interp, O2}, {Interp, Plain, O0, O2}};
    for (const WarmEngines& engines : choices) {
      const Judgement failure = screen(finding.source, engines, kSecondsForCandidate);
      if (failure.verdict != finding.trial.judgement.verdict) continue;
      std::vector<std::string> steps;
      const auto stillFails = [&](const std::string& source) {
        return screen(source, engines, kSecondsForCandidate).signature == failure.signature;
      };
      reduceProgram(finding.source,
                    {.stillFails = stillFails,
                     .onProgress = [&](const std::string& source) { steps.push_back(source); },
                     .seconds = finding.seconds - stopwatch.seconds()});
      if (!steps.empty() && finding.offer(steps.back())) return steps.back();
    }
    return finding.source;
  }

  const FuzzSettings& settings_;
  const Panel& panel_;
  Case expectations_;
  WarmPanel warm_;
};

}  // namespace

std::unique_ptr<ProgramSource> makeSproutSource(const FuzzSettings& settings, const Panel& panel) {
  return std::make_unique<SproutSource>(settings, panel);
}

}  // namespace sprout::difftest
