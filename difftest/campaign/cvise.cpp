#include "difftest/campaign/cvise.h"

#include <algorithm>

#include <sys/stat.h>

#include "difftest/support/error.h"
#include "difftest/support/process.h"

namespace sprout::difftest {
namespace {

bool isCFamily(const std::string& file) {
  return std::ranges::any_of(Words{".c", ".cc", ".cpp", ".cxx"}, [&](const std::string& extension) {
    return file.ends_with(extension);
  });
}

}  // namespace

std::string sameFailureTest(const Case& subject, const EngineSet& engineSet,
                            const std::string& signature) {
  EngineChoice choice = engineSet.choice;
  for (std::string* path : {&choice.config, &choice.sprout}) {
    if (exists(*path)) *path = absolutePath(*path);
  }
  choice.engines = joined(engineSet.engineNames(), ",");
  choice.seconds = engineSet.settings.seconds;
  Words command = choice.asOptions();
  command.insert(command.begin(), {pathOfThisProgram(), "reproduce", "./" + subject.file,
                                   "--signature", visible(signature)});
  std::string test = "exec " + shellQuoted(command);
  if (subject.stdinFile.empty()) return test;
  return fmt::format("cp {} . && {}", shellQuoted(absolutePath(subject.stdinFile)), test);
}

std::string commandTest(const Case& subject, const std::string& command) {
  return fmt::format(R"(candidate=$PWD/{} && cd {} && exec sh -c {} sh "$candidate")",
                     shellQuoted(subject.file), shellQuoted(absolutePath(".")),
                     shellQuoted(command + R"( "$1")"));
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
