#include "difftest/reduce/external_reducer.h"

#include <algorithm>
#include <cmath>

#include "difftest/support/error.h"
#include "difftest/support/machine.h"

namespace sprout::difftest {
namespace {

// Even with --not-c, C-Vise lays a program out as C, joins its lines, and renames its words. These
// passes only delete, so the result still reads as its own language.
constexpr std::string_view kLanguageNeutralPasses = R"({
  "first": [{"pass": "lines", "arg": "None"}],
  "main": [
    {"pass": "lines", "arg": "None"},
    {"pass": "balanced", "arg": "curly"},
    {"pass": "balanced", "arg": "curly-inside"},
    {"pass": "balanced", "arg": "parens"},
    {"pass": "balanced", "arg": "parens-inside"},
    {"pass": "balanced", "arg": "square"},
    {"pass": "balanced", "arg": "square-inside"},
    {"pass": "balanced", "arg": "curly-only"},
    {"pass": "clex", "arg": "rm-toks-16"},
    {"pass": "clex", "arg": "rm-toks-8"},
    {"pass": "clex", "arg": "rm-toks-7"},
    {"pass": "clex", "arg": "rm-toks-6"},
    {"pass": "clex", "arg": "rm-toks-5"},
    {"pass": "clex", "arg": "rm-toks-4"},
    {"pass": "clex", "arg": "rm-toks-3"},
    {"pass": "clex", "arg": "rm-toks-2"},
    {"pass": "clex", "arg": "rm-toks-1"},
    {"pass": "clex", "arg": "delete-string"}
  ],
  "last": [{"pass": "blank"}]
})";

bool isCFamily(const std::string& extension) {
  return std::ranges::count(Words{".c", ".i", ".C", ".cc", ".cpp", ".cxx", ".c++", ".ii"},
                            extension) != 0;
}

// Reducers run the test beside the candidate, and some also pass its path. The script goes back to
// our own folder, where the paths of the command line hold, and keeps each candidate that passes.
std::string testScript(const ExternalReduction& job, const std::string& lastAccepted) {
  EngineSet chosen = job.engineSet;
  chosen.choice.engines = joined(chosen.engineNames(), ",");
  chosen.choice.seconds = chosen.settings.seconds;
  Words command = {pathOfThisProgram(), "reproduce", asOperand(job.subject.sourcePath())};
  extend(command, chosen.asOptions());
  const FailureCriterion& criterion = job.criterion;
  command.push_back(criterion.command ? "--test=" + *criterion.command
                                      : "--signature=" + visible(criterion.signature));
  return fmt::format(R"(#!/bin/bash
candidate=$PWD/{file}
[ ! -f "${{1-}}" ] || candidate=$(realpath -- "$1")
cd {folder} && {command} --candidate "$candidate" &&
  cp "$candidate" {kept}.$$ && mv {kept}.$$ {kept}
)",
                     fmt::arg("file", shellQuoted(job.subject.file)),
                     fmt::arg("folder", shellQuoted(absolutePath("."))),
                     fmt::arg("command", shellQuoted(command)),
                     fmt::arg("kept", shellQuoted(lastAccepted)));
}

Words reducerCommand(const ExternalReduction& job, const TemporaryFolder& scratch) {
  const Language& language = job.engineSet.language;
  if (!language.reduce.empty()) return language.reduce;
  // Each engine may build and run, and `valid` runs too.
  const double secondsForTest = job.engineSet.settings.limitsFor(job.subject).seconds *
                                static_cast<double>(2 * job.engineSet.engines.size() + 1);
  Words command = {"cvise",
                   "--tidy",
                   "--skip-key-off",
                   "--n",
                   std::to_string(job.jobs),
                   "--timeout",
                   fmt::format("{:.0f}", std::ceil(std::clamp(secondsForTest, 300.0, 1e6)))};
  if (!isCFamily(language.extension)) {
    writeFile(scratch / "passes.json", kLanguageNeutralPasses);
    extend(command, {"--not-c", "--pass-group-file", scratch / "passes.json"});
  }
  extend(command, {"{test}", "{source}"});
  return command;
}

}  // namespace

bool hasExternalReducer(const Language& language) {
  return !language.reduce.empty() || !findProgram("cvise").empty();
}

void reduceExternally(const ExternalReduction& job,
                      const std::function<void(const std::string&)>& keep) {
  if (!hasExternalReducer(job.engineSet.language)) {
    refuse(
        "reducing other languages needs C-Vise (Debian's package cvise), or a `reduce` command in "
        "the config");
  }
  requireExecutableTemporaryFiles();
  const TemporaryFolder scratch;
  const std::string script = scratch / "still-fails";
  const std::string lastAccepted = scratch / "accepted";
  const std::string work = scratch / "work";
  const std::string file = joinPath(work, job.subject.file);
  const std::string original = readFile(job.subject.sourcePath());
  writeFile(script, testScript(job, lastAccepted), host::FileKind::Executable);
  makeFolders(work);
  writeFile(file, original);

  const Words command = substituted(substituted(reducerCommand(job, scratch), "{test}", script),
                                    "{source}", asOperand(job.subject.file));
  // A reducer that is stopped may leave a candidate that it has not yet tested.
  const auto keepLastAccepted = [&] {
    if (exists(lastAccepted)) keep(readFile(lastAccepted));
  };
  ProcessResult result;
  try {
    result = runProcess({command, work, {"TMPDIR=" + scratch.path()}},
                        {.seconds = job.seconds, .askToEnd = true});
  } catch (const Interrupted&) {
    keepLastAccepted();
    throw;
  }
  refuseIfMachineFailed(result, ProcessRole::Build);
  const bool hasProgressed = exists(lastAccepted) && readFile(lastAccepted) != original;
  if (result.succeeded()) {
    keep(readFile(file));
  } else if (hasProgressed || result.ending == Ending::TimedOut) {
    keepLastAccepted();
  } else if (command.front() == "cvise" || !exists(lastAccepted)) {
    refuse("the reducer {} {}\n{}{}", command.front(), describeEnding(result),
           result.out.last(1000), result.err.last(1000));
  }
}

}  // namespace sprout::difftest
