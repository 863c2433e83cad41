#pragma once

// Where a call that was not inlined is given a known closure, it calls a copy of its callee
// instead. The copy takes the closure's captures, and has the closure's code inlined. A recursive
// callee that hands the closure on finds the same copy again, so no closure is made at all.

#include "codegen/mono/program.h"

namespace sprout::codegen {

void specialiseOnClosures(MonoProgram& mono, MonoFunction& function);

}  // namespace sprout::codegen
