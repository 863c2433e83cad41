#pragma once

#include "frontend/ir/expr.h"

namespace sprout::ir {

// Whether two places, or two indices, are the same as long as the locals in them do not change.
bool isSame(const Expr& left, const Expr& right);

}  // namespace sprout::ir
