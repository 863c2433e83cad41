#pragma once

// A function that ends by calling itself becomes a loop. So does one that ends by putting such a
// call's result in a new cell: the cell is built first, with a hole that the next iteration fills.

#include "codegen/mono/program.h"

namespace sprout::codegen {

// Runs after ownership marking, as a call that is followed by a drop is no tail call.
void findTailCalls(MonoProgram& mono, MonoFunction& function);

// The child that a block ends with and whose value it has, if any.
const ir::Expr* tailOf(const ir::Block& block);

}  // namespace sprout::codegen
