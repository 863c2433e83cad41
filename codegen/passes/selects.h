#pragma once

// Finds the short `if`s that can compute both branches and then pick one, as in
// `if x > 0 { count += 1; }`. LLVM does that to save wrong guesses, but not across an overflow
// check. Here a check counts only in the branch that is taken. Any divisor is a constant power of
// two.

#include "codegen/mono/program.h"
#include "frontend/base/support/small_vector.h"

namespace sprout::codegen {

// Runs after ownership marking.
void findSelects(MonoProgram& mono, MonoFunction& function);

// What a branch of such an `if` consists of: its value, or some Assigns and Updates.
SmallVector<const ir::Expr*> stepsOf(const ir::Expr& branch);

}  // namespace sprout::codegen
