#pragma once

#include "codegen/mono/program.h"

namespace sprout::codegen {

// Works out each reachable function's CallFacts, and the program's closures.
void analyseCalls(MonoProgram& mono);

// Tells LLVM not to optimise a function whose code runs only a few times.
void skipIfRarelyRun(MonoProgram& mono, MonoFunction& function);

// Whether the last thing that an expression does is to end the program.
bool endsProgram(const ir::Expr& expr);

}  // namespace sprout::codegen
