#pragma once

#include <string>
#include <vector>

#include "difftest/engines/engine.h"

namespace sprout::difftest {

// The engines that need no --config file, on the `sprout` at this path.
std::vector<Engine> sproutEngines(const std::string& sprout);
// `sprout check`. It builds nothing and runs nothing, but must give the same diagnostics.
Engine sproutChecker(const std::string& sprout);

}  // namespace sprout::difftest
