#include <filesystem>

#include "difftest/campaign/cvise.h"
#include "difftest/cli/verbs.h"
#include "difftest/reduce/failure_test.h"
#include "difftest/reduce/reducer.h"
#include "difftest/report/console.h"
#include "difftest/support/error.h"
#include "difftest/support/process.h"

namespace sprout::difftest {

int reduceVerb(Options& options) {
  EngineChoice choice;
  std::string output;
  std::optional<std::string> command;
  options.enginesAndBinary(choice);
  options.value("output,o", "OUT", output, "where to write (default: NAME.reduced.spr, here)");
  options.value("test", "COMMAND", command,
                "keep this instead: the shell command exits 0, given the candidate's path");
  const std::string path = options.parseOne("case");
  const EngineSet engineSet = loadEngines(choice);
  const Case subject = loadCase(path, engineSet.language);

  if (output.empty())
    output = withoutExtension(fileNameOf(subject.name)) + ".reduced" + engineSet.language.extension;
  std::error_code absent;
  if (std::filesystem::equivalent(output, subject.sourcePath(), absent))
    refuse("the output {} is the input", output);
  requireWritable(output);

  FailureTest test(subject, engineSet, command);
  const std::string original = readFile(subject.sourcePath());
  const Stopwatch watch;
  Console console;
  std::size_t lines = 0;
  const auto save = [&](const std::string& source) {
    writeFile(output, source);
    lines = linesOf(source).size();
    console.showProgress(counted(lines, "line"));
  };
  const auto readModule = [&](const std::string& name) {
    const std::string file = joinPath(subject.folder, name);
    return exists(file) ? FileContents{readFile(file)} : FileContents{.failure = "no such file"};
  };
  save(original);
  try {
    if (engineSet.language.isSprout()) {
      reduceProgram(
          original,
          {.stillFails = [&](const std::string& source) { return test.stillFails(source); },
           .onProgress = save,
           .readModule = readModule,
           .properties = test.failure() ? propertiesFor(*test.failure()) : Properties::Protected});
    } else {
      const std::string script =
          command ? commandTest(subject, *command)
                  : sameFailureTest(test.copy(), test.engineSet(), test.failure()->signature);
      reduceWithCvise({subject.file, original, script, availableCores()}, save);
    }
  } catch (const Interrupted&) {
    console.print("Interrupted; the best result so far is kept.\n");
  }
  if (test.failure()) console.print(test.failure()->signature + "\n");
  console.print(fmt::format("{}: {}, down from {}, in {:.1f} s\n", output, counted(lines, "line"),
                            linesOf(original).size(), watch.seconds()));
  return kAllPassed;
}

}  // namespace sprout::difftest
