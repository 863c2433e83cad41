#pragma once

#include <string>
#include <vector>

#include "difftest/cases/case.h"
#include "difftest/engines/engine.h"

namespace sprout::difftest {

// A --config file: a language and its engines, in the file's order.
struct Config {
  Language language;
  EngineRules rules;  // For every engine. Each engine's own come after them.
  std::vector<Engine> engines;
};

Config loadConfig(const std::string& path);

}  // namespace sprout::difftest
