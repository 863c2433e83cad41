#include "difftest/engines/runner.h"

#include <algorithm>

#include <fmt/core.h>

#include "difftest/engines/library_split.h"
#include "difftest/engines/output_rules.h"
#include "difftest/support/machine.h"
#include "host/projects.h"

namespace sprout::difftest {
namespace {

Words expanded(const Words& pattern, const Case& subject, const Words& flags,
               const std::string& binary) {
  Words words =
      substituted(substituted(pattern, "{binary}", binary), "{source}", asOperand(subject.file));
  if (const auto slot = std::ranges::find(words, "{flags}"); slot != words.end()) {
    words.insert(words.erase(slot), flags.begin(), flags.end());
  }
  return words;
}

Words flagsFor(const Engine& engine, const Case& subject) {
  Words flags = subject.flags;
  const bool isChecker = engine.run.empty();
  const bool diagnosticsAreRead =
      isChecker ? !subject.expectsErrorText() : subject.hasMarker(DiagnosticLevel::Error);
  if (engine.isSprout && diagnosticsAreRead) extend(flags, {"--error-format", "short"});
  return flags;
}

const Words& firstCommand(const Engine& engine) {
  if (!engine.prepare.empty()) return engine.prepare.front();
  return engine.build.empty() ? engine.run : engine.build;
}

// The commands that build the case's libraries in `folder`. The case's flags come to name them.
std::vector<Command> prepareLibraries(const Engine& engine, Case& subject,
                                      const std::string& folder) {
  std::vector<Command> steps;
  for (const std::string& file : subject.cLibraries) {
    const std::string name = withoutExtension(fileNameOf(file));
    steps.push_back({{"cc", "-shared", "-fPIC", "-O1", "./" + file, "-o",
                      joinPath(folder, "lib" + name + ".so"), "-lm"},
                     subject.folder});
    extend(subject.flags, {"-L", folder, "-l", name});
  }
  for (const std::string& file : subject.libraries) {
    const std::string library = joinPath(folder, withoutExtension(fileNameOf(file)) + ".sprlib");
    const std::string& sprout = firstCommand(engine).front();
    steps.push_back({{sprout, "build", "--lib", asOperand(file), "-o", library}, subject.folder});
    extend(steps.back().arguments, flagsFor(engine, subject));
    extend(subject.flags, {"--extern", library});
  }
  if (engine.splitsOffLibrary) {
    if (auto step = prepareSplit(engine.build.front(), subject, folder)) steps.push_back(*step);
  }
  return steps;
}

std::string shellLine(const Command& command) {
  Words words;
  for (const std::string& variable : command.environment) {
    const std::size_t equals = variable.find('=');
    if (equals == std::string::npos) continue;
    words.push_back(shellQuoted(variable.substr(0, equals + 1)) +
                    shellQuoted(variable.substr(equals + 1)));
  }
  words.push_back(shellQuoted(command.arguments));
  if (!command.input.empty()) words.push_back("< " + shellQuoted(command.input));
  return joined(words, " ");
}

// Every command before the run, with their products in `folder`.
std::vector<Command> buildSteps(const Engine& engine, Case& subject, const std::string& folder,
                                const std::string& binary) {
  std::vector<Command> steps = prepareLibraries(engine, subject, folder);
  const auto add = [&](const Words& pattern) {
    steps.push_back(
        {expanded(pattern, subject, flagsFor(engine, subject), binary), subject.folder});
  };
  for (const Words& pattern : engine.prepare) add(pattern);
  if (!engine.build.empty()) add(engine.build);
  for (Command& step : steps) step.environment = engine.rules.environment;
  return steps;
}

Command runStep(const Engine& engine, const Case& subject, const RunSettings& settings,
                const std::string& binary) {
  Command command{expanded(engine.run, subject, flagsFor(engine, subject), binary), subject.folder,
                  settings.environment, fileNameOf(subject.stdinFile)};
  const bool throughSprout = engine.isSprout && engine.build.empty();
  if (throughSprout && !subject.arguments.empty()) command.arguments.emplace_back("--");
  extend(command.arguments, subject.arguments);
  if (!subject.checkLeaks) {
    std::erase(command.environment, kLeakCheckOn);
    command.environment.emplace_back(split(kLeakCheckOn, "=").front());
  }
  extend(command.environment, engine.rules.environment);
  extend(command.environment, subject.environment);
  return command;
}

}  // namespace

CaseRunner::CaseRunner(Case subject, const RunSettings& settings)
    : subject_(std::move(subject)), settings_(settings) {
  if (!subject_.ownsFolder) return;
  subject_.folder = copy_.emplace(subject_, settings.mirrors.get()).folder();
}

Outcome CaseRunner::run(const Engine& engine) {
  if (copy_) copy_->restore();
  Case subject = subject_;
  std::optional<TemporaryFolder> scratch;
  if (!engine.build.empty() || subject.hasLibraries() || mentions(engine.run, "{binary}"))
    scratch.emplace();
  const std::string products = scratch ? scratch->path() : "";
  const std::string binary = joinPath(products, withoutExtension(fileNameOf(subject.file)));

  Outcome outcome{.engine = engine.name, .isSprout = engine.isSprout};
  // Returns whether the next step may follow.
  const auto perform = [&](const Command& step, ProcessRole role) {
    ProcessResult process = runProcess(step, settings_.limitsFor(subject));
    if (scratch || copy_) refuseIfMachineFailed(process, role);
    process.seconds += outcome.process.seconds;
    process.processorSeconds += outcome.process.processorSeconds;
    outcome.process = std::move(process);
    if (engine.mayBeSlow && outcome.process.ending == Ending::TimedOut) {
      outcome.isUnsupported = true;
      outcome.unsupportedReason = "it ran out of time";
      return false;
    }
    return !matchStderr(engine.rules, outcome) && outcome.process.succeeded();
  };
  outcome.stage = engine.run.empty() ? Stage::Check : Stage::Build;
  for (const Command& step : buildSteps(engine, subject, products, binary)) {
    const bool isBuilt = perform(step, ProcessRole::Build);
    outcome.buildLog = outcome.process.err;
    if (!isBuilt) return outcome;
  }
  if (engine.run.empty()) return outcome;

  // What a build leaves in the folder differs between compilers, and is not the program's doing.
  const CaseCopy::Snapshot built = copy_ ? copy_->snapshot() : CaseCopy::Snapshot();
  outcome.stage = Stage::Run;
  perform(runStep(engine, subject, settings_, binary), ProcessRole::Program);
  if (copy_ && subject.compared.files) outcome.files = copy_->writtenSince(built);
  // An engine without a build step writes these as it runs.
  std::erase_if(outcome.files, [&](const auto& file) {
    return subject.isProject &&
           (file.first == host::kLockFile ||
            (file.first + '/').starts_with(host::kTargetFolder + std::string("/")));
  });
  normalizeStreams(engine.rules, outcome);
  return outcome;
}

std::string repeatCommand(const Engine& engine, const Case& original, const RunSettings& settings) {
  if (engine.splitsOffLibrary)
    return shellQuoted(Words{"difftest", "--engines", engine.name, asOperand(original.name)});
  Case subject = original;
  const std::string binary =
      fmt::format("/tmp/{}.{}", withoutExtension(fileNameOf(subject.file)), engine.name);
  Words steps;
  if (subject.folder != ".") steps.push_back("cd " + shellQuoted(asOperand(subject.folder)));
  for (const Command& step : buildSteps(engine, subject, "/tmp", binary))
    steps.push_back(shellLine(step));
  if (!engine.run.empty()) steps.push_back(shellLine(runStep(engine, subject, settings, binary)));
  return "(" + joined(steps, " && ") + ")";
}

}  // namespace sprout::difftest
