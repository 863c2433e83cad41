#include "difftest/engines/engine.h"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "difftest/engines/library_split.h"

namespace sprout::difftest {
namespace {

void extend(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

Words expanded(const Words& pattern, const Case& subject, const Words& flags,
               const std::string& binary) {
  const std::string source = subject.file.starts_with('-') ? "./" + subject.file : subject.file;
  Words words = substituted(substituted(pattern, "{binary}", binary), "{source}", source);
  if (const auto slot = std::ranges::find(words, "{flags}"); slot != words.end()) {
    words.insert(words.erase(slot), flags.begin(), flags.end());
  }
  return words;
}

Words flagsFor(const Engine& engine, const Case& subject) {
  Words flags = subject.flags;
  const bool diagnosticsAreRead = subject.hasMarker(DiagnosticLevel::Error) || engine.run.empty();
  if (engine.isSprout && diagnosticsAreRead) extend(flags, {"--error-format", "short"});
  return flags;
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
    const std::string& sprout = (engine.build.empty() ? engine.run : engine.build).front();
    steps.push_back({{sprout, "build", "--lib", file, "-o", library}, subject.folder});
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

}  // namespace

std::vector<Engine> sproutEngines(const std::string& sprout) {
  const auto interpreted = [&](const std::string& name, const Words& options) {
    Engine engine{.name = name, .run = {sprout, "run", "--interp"}, .isSprout = true};
    extend(engine.run, options);
    extend(engine.run, {"{flags}", "{source}"});
    return engine;
  };
  const auto native = [&](const std::string& name, const Words& options) {
    Engine engine{.name = name, .build = {sprout, "build"}, .run = {"{binary}"}, .isSprout = true};
    extend(engine.build, options);
    extend(engine.build, {"{flags}", "{source}", "-o", "{binary}"});
    return engine;
  };
  Engine library = native("library", {"-O0"});
  library.splitsOffLibrary = true;
  return {interpreted("interp", {}),
          interpreted("plain", {"--plain"}),
          native("O0", {"-O0"}),
          native("O1", {"-O1"}),
          native("O2", {"-O2"}),
          native("O3", {"-O3"}),
          native("shared", {"--generics", "shared"}),
          library};
}

Engine sproutChecker(const std::string& sprout) {
  return {.name = "check", .build = {sprout, "check", "{flags}", "{source}"}, .isSprout = true};
}

Command buildCommand(const Engine& engine, const Case& subject, const std::string& binary) {
  return {expanded(engine.build, subject, flagsFor(engine, subject), binary), subject.folder};
}

Command runCommand(const Engine& engine, const Case& subject, const RunSettings& settings,
                   const std::string& binary) {
  Command command{
      expanded(engine.run, subject, flagsFor(engine, subject), binary), subject.folder,
      settings.environment,
      subject.stdinFile.starts_with('/') ? subject.stdinFile : fileNameOf(subject.stdinFile)};
  const bool throughSprout = engine.isSprout && engine.build.empty();
  if (throughSprout && !subject.arguments.empty()) command.arguments.emplace_back("--");
  extend(command.arguments, subject.arguments);
  if (!subject.checkLeaks) {
    std::erase(command.environment, kLeakCheckOn);
    command.environment.emplace_back(split(kLeakCheckOn, "=").front());
  }
  extend(command.environment, subject.environment);
  return command;
}

Outcome runOn(const Engine& engine, const Case& original, const RunSettings& settings) {
  Case subject = original;
  const Limits limits = settings.limitsFor(subject);
  Outcome outcome{.engine = engine.name, .stage = Stage::Build, .isSprout = engine.isSprout};
  std::optional<TemporaryFolder> libraries;
  if (subject.hasLibraries() || engine.splitsOffLibrary) {
    for (const Command& step : prepareLibraries(engine, subject, libraries.emplace().path())) {
      outcome.process = runProcess(step, limits);
      if (!outcome.process.succeeded()) return outcome;
    }
  }
  std::optional<TemporaryFolder> scratch;
  std::string binary;
  if (!engine.build.empty()) {
    binary = scratch.emplace() / withoutExtension(subject.file);
    outcome.stage = engine.run.empty() ? Stage::Check : Stage::Build;
    outcome.process = runProcess(buildCommand(engine, subject, binary), limits);
    if (engine.run.empty() || !outcome.process.succeeded()) return outcome;
  }
  const double buildSeconds = outcome.process.seconds;
  outcome.stage = Stage::Run;
  outcome.process = runProcess(runCommand(engine, subject, settings, binary), limits);
  outcome.process.seconds += buildSeconds;
  return outcome;
}

std::string repeatCommand(const Engine& engine, const Case& original, const RunSettings& settings) {
  if (engine.splitsOffLibrary)
    return shellQuoted(Words{"difftest", "--engines", engine.name, original.name});
  Case subject = original;
  const std::string binary = fmt::format("/tmp/{}.{}", withoutExtension(subject.file), engine.name);
  Words steps;
  if (subject.folder != ".") steps.push_back("cd " + shellQuoted(subject.folder));
  for (const Command& step : prepareLibraries(engine, subject, "/tmp"))
    steps.push_back(shellLine(step));
  if (!engine.build.empty()) steps.push_back(shellLine(buildCommand(engine, subject, binary)));
  if (!engine.run.empty())
    steps.push_back(shellLine(runCommand(engine, subject, settings, binary)));
  return "(" + joined(steps, " && ") + ")";
}

Words substituted(Words words, std::string_view placeholder, std::string_view value) {
  for (std::string& word : words) boost::replace_all(word, placeholder, value);
  return words;
}

}  // namespace sprout::difftest
