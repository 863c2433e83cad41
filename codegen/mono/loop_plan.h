#pragma once

#include <vector>

#include "frontend/base/support/hash_map.h"
#include "frontend/ir/expr.h"

namespace sprout::codegen {

// What the guard of a versioned loop (passes/loop_plans.h) establishes for all iterations.
struct LoopPlan {
  // Places of arrays that stay the same array, to which the loop adds no reference.
  std::vector<const ir::Expr*> unshared;
  // Index nodes on such arrays, and Binary nodes, whose i64 operands follow from the counter and
  // from values that the loop does not change.
  std::vector<const ir::Expr*> inRange;
  // The values of the locals inside the loop that those operands name.
  HashMap<ir::LocalId, const ir::Expr*> definitions;
};

}  // namespace sprout::codegen
