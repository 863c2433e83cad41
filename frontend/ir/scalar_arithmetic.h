#pragma once

// The operators and casts on scalars, for whatever is computed while compiling. Values are held as
// a Scalar holds them. The engines have arithmetic of their own, so that each checks the other.

#include <cstdint>
#include <string_view>

#include "frontend/ir/expr.h"
#include "frontend/ir/types.h"

namespace sprout::ir {

// Holds every value of every integer type, and any sum of two.
using WideInteger = __int128;

// The number that the bits of an integer, bool or char stand for.
constexpr WideInteger integerValue(TypeKind kind, std::uint64_t bits) {
  return isSigned(kind) ? WideInteger{static_cast<std::int64_t>(bits)} : WideInteger{bits};
}

// The least and greatest value of an integer type, bool or char.
constexpr WideInteger lowestValue(TypeKind kind) {
  return isSigned(kind) ? -(WideInteger{1} << (bitWidth(kind) - 1)) : 0;
}
constexpr WideInteger highestValue(TypeKind kind) {
  if (kind == TypeKind::Bool) return 1;
  if (kind == TypeKind::Char) return 0x10ffff;
  return greatestValue(kind);
}

struct ScalarResult {
  std::uint64_t bits = 0;
  std::string_view panic;  // If not empty there is no result, and this is the panic's message.
};

// `kind` is the type of the (left) operand.
ScalarResult applyUnary(UnaryOp op, TypeKind kind, std::uint64_t operand);
ScalarResult applyBinary(BinaryOp op, TypeKind kind, std::uint64_t left, std::uint64_t right);
std::uint64_t applyCast(TypeKind from, TypeKind to, std::uint64_t operand);

}  // namespace sprout::ir
