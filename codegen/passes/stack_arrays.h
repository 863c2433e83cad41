#pragma once

// Puts a short array in the function's frame if its length is a constant, its elements need no
// drop, and it is only indexed and measured. That may happen under other names, and in callees that
// borrow it. LLVM then keeps it in registers if all the indices are known.
//
// A very short one that is written and then moved away, as a result is, is also built in the frame.
// The move copies it to the heap.

#include "codegen/mono/program.h"

namespace sprout::codegen {

// Runs after ownership marking.
void findStackArrays(MonoProgram& mono, MonoFunction& function);

}  // namespace sprout::codegen
