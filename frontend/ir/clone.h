#pragma once

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// A deep copy of a body, in the program's arena, with `arguments` put for its type parameters.
Body cloneBody(Program& program, const Body& body, TypeList arguments);

}  // namespace sprout::ir
