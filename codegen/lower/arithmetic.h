#pragma once

// Operators, casts and intrinsics on scalars. A `bool` is a byte that holds 0 or 1.

#include "codegen/values/values.h"

namespace sprout::codegen {

Reg applyUnary(Emitter& e, ir::UnaryOp op, const Value& operand, Span span);
// A comparison gives a condition for a branch, not yet a `bool`.
Reg applyBinary(Emitter& e, ir::BinaryOp op, const Value& left, const Value& right, Span span);
// Add, Sub or Mul on integers, or Div on i64s, where the result is known to fit.
Reg applyInRange(Emitter& e, ir::BinaryOp op, const Value& left, const Value& right);
Reg applyCast(Emitter& e, const Value& operand, ir::TypeId target);

// The wrapped result of Add, Sub or Mul, then the condition that it has overflowed.
Regs withOverflow(Emitter& e, ir::BinaryOp op, const Value& left, const Value& right);

}  // namespace sprout::codegen
