#include "difftest/reduce/failure_test.h"

#include "difftest/judge/run_case.h"
#include "difftest/support/error.h"
#include "difftest/support/process.h"

namespace sprout::difftest {
namespace {

// A cut may leave a loop without its end, and waiting for those must not take over.
double patienceAfter(double seconds) { return 0.25 + 5 * seconds; }

}  // namespace

FailureTest::FailureTest(const Case& original, EngineSet engineSet,
                         std::optional<std::string> command)
    : copy_(original), engineSet_(std::move(engineSet)), command_(std::move(command)) {
  copy_.folder = scratch_ / "case";
  if (withoutExtension(original.file) == "main") {
    copyTree(original.folder, copy_.folder);
  } else {
    makeFolders(copy_.folder);
  }
  writeFile(copy_.sourcePath(), readFile(original.sourcePath()));
  if (!original.stdinFile.empty()) copy_.stdinFile = absolutePath(original.stdinFile);
  copy_.stdoutFile = copy_.stderrFile = "";

  const Stopwatch watch;
  if (command_) {
    if (!runCommand())
      refuse("nothing to reduce: `{}` does not exit 0 for {} itself", *command_, original.name);
    commandLimits_.seconds = 1 + patienceAfter(watch.seconds());
    return;
  }
  failure_ = runOnce(copy_, engineSet_).judgement;
  if (passes(failure_->verdict)) {
    refuse("nothing to reduce: the engines agree on {}; to keep some other property, give --test",
           original.name);
  }
  dropNeedlessEngines();
}

void FailureTest::dropNeedlessEngines() {
  const std::vector<Engine> all = engineSet_.engines;
  std::vector<std::vector<Engine>> choices;
  for (const Engine& engine : all) {
    if (choices.empty() && failure_->verdict == Verdict::Wrong) choices.push_back({engine});
    if (&engine != &all.front()) choices.push_back({all.front(), engine});
  }
  choices.push_back(all);
  for (const std::vector<Engine>& engines : choices) {
    engineSet_.engines = engines;
    const Stopwatch watch;
    const Judgement judgement = runOnce(copy_, engineSet_).judgement;
    if (judgement.verdict != failure_->verdict) continue;
    failure_ = judgement;
    if (judgement.verdict != Verdict::Timeout)
      engineSet_.settings.seconds = patienceAfter(watch.seconds());
    return;
  }
  refuse("nothing to reduce: {} is flaky, as it failed in another way when run again", copy_.name);
}

bool FailureTest::runCommand() const {
  return runProcess({.arguments = {"sh", "-c", *command_ + " \"$1\"", "sh", copy_.sourcePath()}},
                    commandLimits_)
      .succeeded();
}

bool FailureTest::stillFails(const std::string& source) {
  writeFile(copy_.sourcePath(), source);
  return command_ ? runCommand()
                  : runOnce(copy_, engineSet_).judgement.signature == failure_->signature;
}

}  // namespace sprout::difftest
