#pragma once

#include "codegen/mono/program.h"

namespace sprout::codegen {

// Keeps LLVM's time in proportion to the program, where its passes are quadratic in one function:
// stops it inlining many functions into one, and leaves unoptimised a function with very many live
// locals or nested loops. Takes callees before their callers, and needs their CallFacts.
void limitSize(MonoProgram& mono, MonoFunction& function);

}  // namespace sprout::codegen
