#pragma once

// Finds the writes that need not test whether their array is shared. An array in a variable or a
// field is unshared once it has been made or written, and stays so until something names it other
// than to index it or to take its length.
//
// If the first iteration of a counted loop is sure to write an array that the loop never shares,
// the array is unshared before the loop instead.

#include "codegen/mono/program.h"

namespace sprout::codegen {

// Runs after ownership marking, and after `sizePushLoops` if that runs.
void findUnsharedArrays(MonoProgram& mono, MonoFunction& function);

}  // namespace sprout::codegen
