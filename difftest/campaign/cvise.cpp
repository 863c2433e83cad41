#include "difftest/campaign/cvise.h"

#include <algorithm>

#include <sys/stat.h>

#include "difftest/process/interrupt.h"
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

bool isCFamily(const std::string& file) {
  return std::ranges::any_of(Words{".c", ".cc", ".cpp", ".cxx"}, [&](const std::string& extension) {
    return file.ends_with(extension);
  });
}

}  // namespace

std::string sameFailureTest(const Case& subject, const Panel& panel, const Trial& trial) {
  PanelChoice choice = panel.choice;
  for (std::string* path : {&choice.config, &choice.sprout}) {
    if (exists(*path)) *path = absolutePath(*path);
  }
  choice.seconds = secondsForCandidates(subject, panel, trial);
  Words command = choice.asOptions();
  command.insert(command.begin(), {pathOfThisProgram(), "reproduce", "./" + subject.file,
                                   "--signature", visible(trial.judgement.signature)});
  std::string test;
  for (const std::string& file : {subject.stdinFile, subject.stdoutFile, subject.stderrFile}) {
    if (!file.empty()) test += fmt::format("cp {} .\n", shellQuoted(absolutePath(file)));
  }
  return test + "exec " + shellQuoted(command);
}

void reduceWithCvise(const CviseJob& job, const std::function<void(const std::string&)>& keep) {
  if (findProgram("cvise").empty())
    refuse("reducing other languages needs C-Vise (Debian's package cvise)");
  const TemporaryFolder scratch;
  const std::string script = scratch / "still-fails";
  writeFile(script, "#!/bin/bash\n" + job.test + "\n");
  chmod(script.c_str(), S_IRWXU);
  writeFile(scratch / job.file, job.source);

  Command cvise{
      {"cvise", "--tidy", "--skip-key-off", "--n", std::to_string(job.jobs), script, job.file},
      scratch.path(),
      {"TMPDIR=" + scratch.path()}};
  if (!isCFamily(job.file)) cvise.arguments.emplace_back("--not-c");
  try {
    const ProcessResult result = runProcess(cvise, {.seconds = job.seconds, .askToEnd = true});
    const std::string best = readFile(scratch / job.file);
    keep(best);
    if (!result.succeeded() && result.ending != Ending::TimedOut && best == job.source) {
      refuse("cvise {}\n{}{}", describeEnding(result), result.out.last(1000),
             result.err.last(1000));
    }
  } catch (const Interrupted&) {
    keep(readFile(scratch / job.file));
    throw;
  }
}

}  // namespace sprout::difftest
