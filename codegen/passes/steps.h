#pragma once

// Sprout's own steps. steps.cpp lists them in order.

#include <span>

#include "codegen/bisect.h"
#include "codegen/codegen.h"
#include "codegen/mono/program.h"

namespace sprout::codegen {

void runPasses(MonoProgram& mono, std::span<const Pass> passes, Bisect& bisect, bool verifies);

}  // namespace sprout::codegen
