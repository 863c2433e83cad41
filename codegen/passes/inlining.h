#pragma once

// Which calls the frontend's inliner replaces. It pays most before references are counted: it
// removes closures, and lets a cell that one function frees be used again by another.

#include "codegen/mono/program.h"

namespace sprout::codegen {

void inlineCallees(MonoProgram& mono, MonoFunction& function);

// Inlines a small function that calls itself several times into itself, which saves most calls.
void unrollRecursion(MonoProgram& mono, MonoFunction& function);

}  // namespace sprout::codegen
