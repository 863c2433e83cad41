#pragma once

#include "frontend/ir/program.h"

namespace sprout::ir {

// A function's generic body in normal form (normalise.h), without ownership marks. The first call
// for a function runs the passes and stores the result, so clone the body to change it.
// The nodes of a function that `panicsAtCaller` have no spans here.
const Body& normalBody(Program& program, FunctionId function);

}  // namespace sprout::ir
