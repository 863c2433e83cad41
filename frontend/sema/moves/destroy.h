#pragma once

// Running `on_drop`. Every type has the hidden trait `Destroy`, through an impl for just that type,
// and a body that may own such a value calls it where the value's life ends.

#include "frontend/ir/builder.h"

namespace sprout::sema {

// Ends a value: its parts, depth first and in order.
ir::Expr* destroy(ir::Program& program, ir::Builder& build, ir::Expr* value);

ir::ImplId makeDestroyImpl(ir::Program& program, ir::TypeId type);

// Adds those calls to a lowered body that has passed `checkMoves`.
void addDestroyCalls(ir::Program& program, ir::Body& body, ir::Generics scope);

}  // namespace sprout::sema
