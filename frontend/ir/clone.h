#pragma once

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// A deep copy of a body, in the program's arena, with `arguments` put for its type parameters.
Body cloneBody(Program& program, const Body& body, TypeList arguments);

// A copy that outlasts any Program::Scratch, without the locals and labels that passes have left
// unused.
Body lastingCopy(Program& program, const Body& body);

// Where the nodes of an inlined body are said to be. Either may be unset.
struct InlinePlace {
  Span site;  // For those without a span.
  Span call;  // The others are marked as inlined here.
};

// Likewise, but the copy's locals and labels are added to those of `host`, in their order. Gives
// the copy of the root.
Expr* cloneInto(Program& program, const Body& body, TypeList arguments, Body& host,
                InlinePlace place);

}  // namespace sprout::ir
