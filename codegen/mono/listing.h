#pragma once

#include <string>

#include "codegen/mono/program.h"

namespace sprout::codegen {

// The text of `--emit mono`: each reachable function, with its retains, moves and releases.
std::string listFunctions(MonoProgram& mono);

}  // namespace sprout::codegen
