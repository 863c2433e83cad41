#pragma once

#include "codegen/mono/program.h"

namespace sprout::codegen {

// Sets `sourceName`, which a stack overflow reports, once the passes have run.
//
// A function of the user's has its own name. Inlining can also move the user's recursion into a
// standard function or a specialised copy, so one that is on a cycle of calls takes a name from the
// user's code on that cycle.
void findSourceNames(MonoProgram& mono);

}  // namespace sprout::codegen
