#pragma once

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// A deep copy of a body, in the program's arena, with `arguments` put for its type parameters.
Body cloneBody(Program& program, const Body& body, TypeList arguments);

// Likewise, but the copy's locals and labels are added to those of `host`, in their order, and its
// nodes without a span get `site`. Gives the copy of the root.
Expr* cloneInto(Program& program, const Body& body, TypeList arguments, Body& host, Span site);

}  // namespace sprout::ir
