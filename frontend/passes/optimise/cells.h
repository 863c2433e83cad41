#pragma once

#include "frontend/ir/expr.h"
#include "frontend/ir/layout/layout.h"

namespace sprout::ir {

inline bool isBoxed(Layouts& layouts, TypeId type) {
  return layouts.of(type).representation == Representation::Boxed;
}

// Whether the fields at the end of a place lead into a boxed value.
inline bool entersCell(Layouts& layouts, const Expr& place) {
  const auto* field = place.as<Field>();
  return field != nullptr &&
         (isBoxed(layouts, field->base->type) || entersCell(layouts, *field->base));
}

}  // namespace sprout::ir
