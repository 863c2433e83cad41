#pragma once

#include <string>
#include <vector>

#include "difftest/engines/engine.h"

namespace sprout::difftest {

// A --config file: a language and its engines, in the file's order.
struct Config {
  Language language;
  std::vector<Engine> engines;
};

Config loadConfig(const std::string& path);

}  // namespace sprout::difftest
