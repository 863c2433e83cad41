#pragma once

// Finds the arrays that a counted loop pushes to in every iteration. They get their room before the
// loop, so they grow once, and a versioned loop (loop_plans.h) pushes without a test.

#include "codegen/mono/program.h"

namespace sprout::codegen {

// Runs after ownership marking.
void sizePushLoops(MonoProgram& mono, MonoFunction& function);

}  // namespace sprout::codegen
