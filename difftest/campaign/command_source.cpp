#include <algorithm>

#include "difftest/campaign/cvise.h"
#include "difftest/campaign/program_source.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

// Cuts often make a loop endless, so a candidate gets little more time than the original took.
double secondsForCandidates(const Case& subject, const Panel& panel, const Trial& trial) {
  double slowest = 0;
  for (const Outcome& outcome : trial.outcomes)
    slowest = std::max(slowest, outcome.process.seconds);
  return std::min(1 + 4 * slowest, panel.settings.limitsFor(subject).seconds);
}

class CommandSource final : public ProgramSource {
 public:
  explicit CommandSource(const Panel& panel) : panel_(panel) {}

  GeneratedProgram generate(std::uint64_t seed) override {
    constexpr double kSecondsToGenerate = 60;
    const Words command = substituted(panel_.language.generate, "{seed}", std::to_string(seed));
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
    Panel impatient = panel_;
    impatient.settings.seconds = secondsForCandidates(finding.subject, panel_, finding.trial);
    reduceWithCvise(
        {.file = finding.subject.file,
         .source = finding.source,
         .test = sameFailureTest(finding.subject, impatient, finding.trial.judgement.signature),
         .seconds = finding.seconds},
        finding.offer);
  }

 private:
  const Panel& panel_;
  TemporaryFolder scratch_;  // Csmith, for one, writes a file where it runs.
};

}  // namespace

std::unique_ptr<ProgramSource> makeCommandSource(const Panel& panel) {
  return std::make_unique<CommandSource>(panel);
}

}  // namespace sprout::difftest
