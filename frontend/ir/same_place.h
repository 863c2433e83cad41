#pragma once

#include <functional>

#include "frontend/ir/expr.h"

namespace sprout::ir {

// The expression whose value a local is known to hold, or null.
using KnownValue = std::function<const Expr*(LocalId)>;

// Whether two places, indices or keys are the same as long as the locals in them do not change.
bool isSame(const Expr& left, const Expr& right, const KnownValue& valueOf = {});

}  // namespace sprout::ir
