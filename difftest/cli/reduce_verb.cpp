#include "difftest/cli/verbs.h"
#include "difftest/reduce/document.h"
#include "difftest/reduce/external_reducer.h"
#include "difftest/reduce/reduced_case.h"
#include "difftest/report/console.h"
#include "difftest/support/error.h"
#include "runtime/start/stack.h"

namespace sprout::difftest {
namespace {

FileReader moduleReaderFor(const Case& subject) {
  return [&subject](const std::string& name) {
    const std::string file = joinPath(subject.folder, name);
    return exists(file) ? FileContents{readFile(file)} : FileContents{.failure = "no such file"};
  };
}

Words everyInputOf(const Case& subject, const EngineSet& engineSet, const std::string& output) {
  Words inputs = engineSet.inputFiles();
  if (!exists(output)) return inputs;
  extend(inputs, inputsOf(subject, engineSet.language, fileNameOf(output)));
  if (!subject.isSprout) return inputs;
  const std::string source = readFile(subject.sourcePath());
  runtime::runOnLargeStack([&] {
    const Document parsed(source, [&](const std::string& name) {
      inputs.push_back(joinPath(subject.folder, name));
      return moduleReaderFor(subject)(name);
    });
  });
  return inputs;
}

void shrink(const Case& subject, const FailureTest& test,
            const std::function<void(const std::string&)>& save) {
  if (!usesOwnReducer(test.engineSet().language)) {
    reduceExternally({subject, test.engineSet(), test.criterion(), availableCores()}, save);
    return;
  }
  ReduceOptions options{
      .stillFails = [&](const std::string& source) { return test.stillFails(source); },
      .onProgress = save,
      .readModule = moduleReaderFor(subject)};
  if (test.failure()) options.properties = propertiesFor(*test.failure());
  reduceProgram(readFile(subject.sourcePath()), options);
}

// A copy cannot bring along everything that a failure may depend on, such as its folder's name.
void confirmInPlace(const std::string& path, const FailureCriterion& criterion,
                    const EngineSet& engineSet) {
  Case result = loadCase(path, engineSet.language);
  result.dropExpectedFiles();
  if (criterion.holdsFor(result, engineSet)) return;
  const std::string found = criterion.command ? "" : runOnce(result, engineSet).judgement.signature;
  const std::string wanted = criterion.command ? *criterion.command : criterion.signature;
  throw host::Error(
      fmt::format("{} does not show the original failure (`{}`) where it is written{}", path,
                  wanted, found.empty() ? "" : fmt::format(", but `{}`", found)),
      "it may need the files beside the original: without -o, the result is written there");
}

}  // namespace

int reduceVerb(Options& options) {
  EngineChoice choice;
  std::string output;
  std::optional<std::string> command;
  addEngineAndBinaryOptions(options, choice);
  options.value("output,o", "OUT", output,
                "Where to write (default: NAME.reduced, beside the case)");
  options.value("test", "COMMAND", command,
                "Keep this instead: the shell command exits 0, given the candidate's path");
  const std::string path = options.parseOne("case");
  const EngineSet engineSet = loadEngines(choice);
  const Case subject = loadCase(normalPath(path), engineSet.language);
  ReducedCase result(subject, engineSet.language, output, everyInputOf(subject, engineSet, output));
  const FailureTest test(subject, engineSet, command);

  const Stopwatch watch;
  Console console;
  const std::string original = readFile(subject.sourcePath());
  std::string best;
  const auto save = [&](const std::string& source) {
    best = source;
    if (!result.isStream()) result.writeSource(best);
    console.showProgress(counted(linesOf(best).size(), "line"));
  };
  result.writeCompanions();
  save(original);
  try {
    shrink(subject, test, save);
    result.pruneFolder(test, best);
    if (!result.isStream()) confirmInPlace(result.path(), test.criterion(), engineSet);
  } catch (const Interrupted&) {
    console.print("Interrupted; the best result so far is kept.\n");
  }
  if (result.isStream()) result.writeSource(best);
  if (test.failure()) console.print(test.failure()->signature + "\n");
  console.print(fmt::format("{}: {}, down from {}, in {:.1f} s\n", result.path(),
                            counted(linesOf(best).size(), "line"), linesOf(original).size(),
                            watch.seconds()));
  return kAllPassed;
}

}  // namespace sprout::difftest
