#pragma once

// Hoists checks out of innermost loops by versioning them. A guard asks whether the arrays that the
// loop writes are unshared and have room for its pushes, and whether arithmetic on the counter
// stays in range and in bounds for all the remaining iterations. If so, a copy of the loop without
// those checks runs them. If not, one iteration runs as written, which often unshares the array,
// and the guard is asked again.
//
// A loop of a few iterations will be unrolled, so it counts as part of the loop around it.

#include "codegen/mono/program.h"

namespace sprout::codegen {

// Runs after ownership marking.
void planLoops(MonoProgram& mono, MonoFunction& function);

}  // namespace sprout::codegen
