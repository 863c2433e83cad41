#pragma once

// Sprout's own steps. steps.cpp lists them in order.

#include <span>

#include "codegen/mono/program.h"
#include "codegen/passes/pass.h"
#include "codegen/support/bisect.h"

namespace sprout::codegen {

void runPasses(MonoProgram& mono, std::span<const Pass> passes, Bisect& bisect, bool verifies);

}  // namespace sprout::codegen
