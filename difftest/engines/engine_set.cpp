#include "difftest/engines/engine_set.h"

#include <algorithm>

#include "difftest/engines/builtin.h"
#include "difftest/engines/config.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

Words namesOf(const std::vector<Engine>& engines) {
  Words names;
  for (const Engine& engine : engines) names.push_back(engine.name);
  return names;
}

std::string locateSprout(const std::string& given) {
  if (given.empty()) return joinPath(folderOf(pathOfThisProgram()), "sprout");
  const std::string onPath = exists(given) && !isFolder(given) ? "" : findProgram(given);
  return onPath.empty() ? absolutePath(given) : onPath;
}

void requireProgram(const Words& command, const std::string& user) {
  if (command.empty()) return;
  const Words program = {command.front()};
  const bool isMadeLater = mentions(program, "{binary}") || mentions(program, "{source}");
  if (!isMadeLater && findProgram(program.front()).empty())
    refuse("{} needs the program {}, which is missing or not executable", user, program.front());
}

void requirePrograms(const Engine& engine) {
  const std::string user = fmt::format("engine `{}`", engine.name);
  for (const Words& command : engine.prepare) requireProgram(command, user);
  requireProgram(engine.build, user);
  requireProgram(engine.run, user);
}

void addCommonRules(EngineRules& own, const EngineRules& common) {
  const auto prepend = [](auto& list, const auto& more) {
    list.insert(list.begin(), more.begin(), more.end());
  };
  prepend(own.environment, common.environment);
  prepend(own.normalize, common.normalize);
  prepend(own.crash, common.crash);
  prepend(own.unsupported, common.unsupported);
}

Config configFor(const EngineChoice& choice) {
  Config config = choice.config.empty() ? Config() : loadConfig(choice.config);
  Words& names = config.language.engineNames = namesOf(config.engines);
  if (config.language.isSprout()) extend(names, namesOf(sproutEngines("")));
  return config;
}

}  // namespace

Words EngineSet::engineNames() const { return namesOf(engines); }

Words EngineSet::asOptions() const {
  Words options;
  const auto add = [&](const std::string& option, const std::string& value) {
    if (!value.empty()) extend(options, {option, asOperand(value)});
  };
  add("--config", choice.config);
  const bool hasOwnDefault =
      choice.config.empty() && choice.defaultEngines != EngineChoice().defaultEngines;
  add("--engines",
      choice.engines.empty() && hasOwnDefault ? choice.defaultEngines : choice.engines);
  add("--sprout", choice.sprout);
  if (choice.seconds) add("--timeout", fmt::format("{}", *choice.seconds));
  if (choice.checkedHeap && language.isSprout()) options.emplace_back("--checked-heap");
  return options;
}

Words EngineSet::inputFiles() const {
  Words words;
  for (const Words* command : {&language.generate, &language.valid, &language.reduce})
    extend(words, *command);
  for (const Engine& engine : engines) {
    extend(words, engine.build);
    extend(words, engine.run);
  }
  std::erase_if(words, [](const std::string& word) { return !word.starts_with('/'); });
  words.push_back(choice.config);
  return words;
}

Language loadLanguage(const EngineChoice& choice) { return configFor(choice).language; }

EngineSet loadEngines(const EngineChoice& choice) {
  Config known = configFor(choice);
  std::string wanted = choice.engines;
  if (wanted.empty())
    wanted = choice.config.empty() ? choice.defaultEngines : joined(namesOf(known.engines), ",");
  const std::string sprout = locateSprout(choice.sprout);
  const auto fillIn = [&](Words& words) { words = substituted(words, "{sprout}", sprout); };
  for (Engine& engine : sproutEngines(sprout)) known.engines.push_back(std::move(engine));
  for (Engine& engine : known.engines) {
    addCommonRules(engine.rules, known.rules);
    for (Words* words : {&engine.build, &engine.run, &engine.rules.environment}) fillIn(*words);
  }
  fillIn(known.language.valid);
  fillIn(known.language.reduce);

  EngineSet engineSet{
      .language = known.language, .settings = {.seconds = choice.seconds}, .choice = choice};
  for (const std::string_view listed : split(wanted, ",")) {
    const std::string_view name = trimmed(listed);
    const auto engine = std::ranges::find(known.engines, name, &Engine::name);
    if (engine == known.engines.end())
      refuse("unknown engine `{}`; there are {}", name, joined(namesOf(known.engines), ", "));
    if (std::ranges::count(engineSet.engines, name, &Engine::name) != 0)
      refuse("engine `{}` is listed twice", name);
    requirePrograms(*engine);
    engineSet.engines.push_back(*engine);
    if (engine->isSprout) engineSet.checker = sproutChecker(sprout);
  }
  if (engineSet.language.isSprout()) {
    engineSet.settings.environment.emplace_back(kLeakCheckOn);
    if (choice.checkedHeap) engineSet.settings.environment.emplace_back(kCheckedHeapOn);
  }
  return engineSet;
}

}  // namespace sprout::difftest
