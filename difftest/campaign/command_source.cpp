#include <algorithm>

#include "difftest/campaign/cvise.h"
#include "difftest/campaign/program_source.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

// Cuts often make a loop endless, so a candidate gets little more time than the original took.
double secondsForCandidates(const Case& subject, const EngineSet& engineSet,
                            const CaseResult& result) {
  double slowest = 0;
  for (const Outcome& outcome : result.outcomes)
    slowest = std::max(slowest, outcome.process.seconds);
  return std::min(1 + 4 * slowest, engineSet.settings.limitsFor(subject).seconds);
}

class CommandSource final : public ProgramSource {
 public:
  explicit CommandSource(const EngineSet& engineSet) : engineSet_(engineSet) {}

  GeneratedProgram generate(std::uint64_t seed) override {
    constexpr double kSecondsToGenerate = 60;
    const Words command = substituted(engineSet_.language.generate, "{seed}", std::to_string(seed));
    const ProcessResult result = runProcess({command, scratch_.path()}, {kSecondsToGenerate});
    if (!result.succeeded()) {
      refuse("`{}` {}\n{}", shellQuoted(command), describeEnding(result),
             trimmed(result.err.start()));
    }
    if (result.out.empty()) refuse("`{}` printed no program", shellQuoted(command));
    return {result.out.all()};
  }

  void reduce(const FindingToReduce& finding) override {
    if (findProgram("cvise").empty()) return;  // A large finding is better than none.
    EngineSet impatient = engineSet_;
    impatient.settings.seconds = secondsForCandidates(finding.subject, engineSet_, finding.result);
    reduceWithCvise(
        {.file = finding.subject.file,
         .source = finding.source,
         .test = sameFailureTest(finding.subject, impatient, finding.result.judgement.signature),
         .seconds = finding.seconds},
        finding.offer);
  }

 private:
  const EngineSet& engineSet_;
  TemporaryFolder scratch_;  // Csmith, for one, writes a file where it runs.
};

}  // namespace

std::unique_ptr<ProgramSource> makeCommandSource(const EngineSet& engineSet) {
  return std::make_unique<CommandSource>(engineSet);
}

}  // namespace sprout::difftest
