#pragma once

#include "frontend/ir/builder.h"

namespace sprout::ir {

// Puts a new local in the place of an operand, and gives the Let that sets it.
inline Expr* hoist(Builder& builder, Expr*& operand) {
  Expr* value = operand;
  const bool isLent = value->is<Lend>();
  const Span outerSpan = std::exchange(builder.span, value->span);
  const LocalId local = builder.temporary(value->type, isLent ? Storage::Lent : Storage::Owned);
  operand = isLent ? builder.lend(builder.read(local)) : builder.read(local);
  Expr* let = builder.let(local, value);
  builder.span = outerSpan;
  return let;
}

}  // namespace sprout::ir
