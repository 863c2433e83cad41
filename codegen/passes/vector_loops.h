#pragma once

// Finds the counted loops that walk arrays of numbers element by element, and could do so with
// vectors if they had no checks. Each gets a copy in a function of its own, for AVX2, which long
// runs use if the processor has it.
//
// The copy works through the iterations in strips. The guard of a strip finds the least and the
// greatest of the elements that take part in checked arithmetic, and works out from those that no
// operator and no running total can overflow. Where it cannot, the loop as written takes over from
// that strip on, so every panic happens where and when it always would.

#include "codegen/mono/program.h"

namespace sprout::codegen {

// Runs after ownership marking.
void planVectorLoops(MonoProgram& mono, MonoFunction& function);

}  // namespace sprout::codegen
