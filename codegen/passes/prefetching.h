#pragma once

// A search learns which child of a node it wants from a branch that the processor often guesses
// wrongly. Asking for all the children first lets the right one load meanwhile.

#include "codegen/mono/program.h"

namespace sprout::codegen {

void prefetchChildren(MonoProgram& mono, MonoFunction& function);

}  // namespace sprout::codegen
