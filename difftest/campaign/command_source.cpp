#include "difftest/campaign/program_source.h"
#include "difftest/reduce/external_reducer.h"
#include "difftest/reduce/reducer.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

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

  bool canReduce() const override {
    return usesOwnReducer(engineSet_.language) || hasExternalReducer(engineSet_.language);
  }

  void reduce(const FindingToReduce& finding) override {
    std::optional<FailureTest> test;
    try {
      test.emplace(finding.subject, engineSet_, std::nullopt);
    } catch (const Refusal&) {
      return;  // It fails only now and then. The finding stays whole, and the campaign goes on.
    }
    if (usesOwnReducer(engineSet_.language)) {
      const auto stillFails = [&](const std::string& source) { return test->stillFails(source); };
      finding.offer(
          reduceProgram(finding.source, {.stillFails = stillFails, .seconds = finding.seconds}));
    } else {
      reduceExternally({finding.subject, test->engineSet(), test->criterion(), 1, finding.seconds},
                       finding.offer);
    }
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
