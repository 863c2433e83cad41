#include "difftest/engines/engine_set.h"

#include <algorithm>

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

void requirePrograms(const Engine& engine) {
  for (const Words* command : {&engine.build, &engine.run}) {
    if (command->empty()) continue;
    const std::string& program = command->front();
    const bool madeLater = program.find("{binary}") != std::string::npos ||
                           program.find("{source}") != std::string::npos;
    if (!madeLater && findProgram(program).empty()) {
      refuse("engine `{}` needs the program {}, which is missing or not executable", engine.name,
             program);
    }
  }
}

}  // namespace

Words EngineChoice::asOptions() const {
  Words options;
  const auto add = [&](const std::string& option, const std::string& value) {
    if (!value.empty()) options.insert(options.end(), {option, value});
  };
  add("--config", config);
  add("--engines",
      engines.empty() && config.empty() && defaultEngines != EngineChoice().defaultEngines
          ? defaultEngines
          : engines);
  add("--sprout", sprout);
  if (seconds) add("--timeout", fmt::format("{}", *seconds));
  if (checkedHeap) options.emplace_back("--checked-heap");
  return options;
}

Words EngineSet::engineNames() const { return namesOf(engines); }

EngineSet loadEngines(const EngineChoice& choice) {
  Config known = choice.config.empty() ? Config() : loadConfig(choice.config);
  std::string wanted = choice.engines;
  if (wanted.empty())
    wanted = choice.config.empty() ? choice.defaultEngines : joined(namesOf(known.engines), ",");
  const std::string sprout = locateSprout(choice.sprout);
  for (Engine& engine : known.engines) {
    engine.build = substituted(engine.build, "{sprout}", sprout);
    engine.run = substituted(engine.run, "{sprout}", sprout);
  }
  for (Engine& engine : sproutEngines(sprout)) known.engines.push_back(std::move(engine));

  EngineSet engineSet{
      .language = known.language, .settings = {.seconds = choice.seconds}, .choice = choice};
  for (const std::string_view listed : split(wanted, ",")) {
    const std::string_view name = trimmed(listed);
    const auto engine = std::ranges::find(known.engines, name, &Engine::name);
    if (engine == known.engines.end()) {
      refuse("unknown engine `{}`; there are {}", name, joined(namesOf(known.engines), ", "));
    }
    if (std::ranges::count(engineSet.engines, name, &Engine::name) != 0)
      refuse("engine `{}` is listed twice", name);
    requirePrograms(*engine);
    engineSet.engines.push_back(*engine);
    if (engine->isSprout) engineSet.checker = sproutChecker(sprout);
  }
  if (engineSet.language.isSprout()) engineSet.settings.environment.emplace_back(kLeakCheckOn);
  if (choice.checkedHeap) engineSet.settings.environment.emplace_back(kCheckedHeapOn);
  return engineSet;
}

}  // namespace sprout::difftest
