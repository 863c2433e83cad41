#include "frontend/ir/scalar_arithmetic.h"

#include <bit>
#include <cmath>

#include "frontend/base/support/internal_error.h"
#include "runtime/abi/abi.h"

namespace sprout::ir {
namespace {

constexpr ScalarResult kOverflowPanic{.panic = kOverflowMessage};
constexpr ScalarResult kDivisionPanic{.panic = kDivisionByZeroMessage};
constexpr ScalarResult kShiftPanic{.panic = kShiftMessage};

std::uint64_t wrapBits(TypeKind kind, std::uint64_t bits) {
  const unsigned unused = 64 - bitWidth(kind);
  if (isSigned(kind)) return static_cast<std::int64_t>(bits << unused) >> unused;
  return bits << unused >> unused;
}

ScalarResult unlessOverflowing(TypeKind kind, WideInteger value) {
  if (value < lowestValue(kind) || value > highestValue(kind)) return kOverflowPanic;
  return {static_cast<std::uint64_t>(value)};
}

// Widening an f32 is exact.
double floatValue(TypeKind kind, std::uint64_t bits) {
  if (kind == TypeKind::F32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

template <class Number>
std::uint64_t roundToFloat(TypeKind kind, Number value) {
  if (kind == TypeKind::F32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return std::bit_cast<std::uint64_t>(static_cast<double>(value));
}

template <class Number>
bool compareNumbers(BinaryOp op, Number left, Number right) {
  switch (op) {
    case BinaryOp::Equal: return left == right;
    case BinaryOp::NotEqual: return left != right;
    case BinaryOp::Less: return left < right;
    case BinaryOp::LessEqual: return left <= right;
    case BinaryOp::Greater: return left > right;
    default: return left >= right;
  }
}

// An f64 has over twice the digits of an f32, so rounding these results again changes nothing.
double floatArithmetic(BinaryOp op, double left, double right) {
  switch (op) {
    case BinaryOp::Add: return left + right;
    case BinaryOp::Sub: return left - right;
    case BinaryOp::Mul: return left * right;
    case BinaryOp::Div: return left / right;
    case BinaryOp::Rem: return std::fmod(left, right);
    default: internalError("an integer operator was applied to floats");
  }
}

ScalarResult integerArithmetic(BinaryOp op, TypeKind kind, std::uint64_t left,
                               std::uint64_t right) {
  const WideInteger a = integerValue(kind, left);
  const WideInteger b = integerValue(kind, right);
  switch (op) {
    case BinaryOp::Add: return unlessOverflowing(kind, a + b);
    case BinaryOp::Sub: return unlessOverflowing(kind, a - b);
    case BinaryOp::Mul: {
      WideInteger product = 0;
      if (__builtin_mul_overflow(a, b, &product)) return kOverflowPanic;
      return unlessOverflowing(kind, product);
    }
    case BinaryOp::Div: return b == 0 ? kDivisionPanic : unlessOverflowing(kind, a / b);
    case BinaryOp::Rem:
      if (b == 0) return kDivisionPanic;
      return a / b > highestValue(kind) ? kOverflowPanic : unlessOverflowing(kind, a % b);
    case BinaryOp::And: return {left & right};
    case BinaryOp::Or: return {left | right};
    case BinaryOp::Xor: return {left ^ right};
    // A negative amount is sign-extended, so as bits it is too large.
    case BinaryOp::ShiftLeft:
      return right < bitWidth(kind) ? ScalarResult{wrapBits(kind, left << right)} : kShiftPanic;
    case BinaryOp::ShiftRight:
      return right < bitWidth(kind) ? unlessOverflowing(kind, a >> right) : kShiftPanic;
    case BinaryOp::WrappingAdd: return {wrapBits(kind, left + right)};
    case BinaryOp::WrappingSub: return {wrapBits(kind, left - right)};
    case BinaryOp::WrappingMul: return {wrapBits(kind, left * right)};
    default: return {compareNumbers(op, a, b)};
  }
}

std::uint64_t saturateFloat(TypeKind kind, double value) {
  if (std::isnan(value)) return 0;
  if (value <= static_cast<double>(lowestValue(kind))) return lowestValue(kind);
  if (value >= static_cast<double>(highestValue(kind))) return highestValue(kind);
  return static_cast<WideInteger>(value);
}

}  // namespace

ScalarResult applyUnary(UnaryOp op, TypeKind kind, std::uint64_t operand) {
  if (op == UnaryOp::Not) return {kind == TypeKind::Bool ? operand ^ 1 : wrapBits(kind, ~operand)};
  if (isFloat(kind)) return {roundToFloat(kind, -floatValue(kind, operand))};
  return unlessOverflowing(kind, -integerValue(kind, operand));
}

ScalarResult applyBinary(BinaryOp op, TypeKind kind, std::uint64_t left, std::uint64_t right) {
  if (!isFloat(kind)) return integerArithmetic(op, kind, left, right);
  const double a = floatValue(kind, left);
  const double b = floatValue(kind, right);
  if (isComparison(op)) return {compareNumbers(op, a, b)};
  return {roundToFloat(kind, floatArithmetic(op, a, b))};
}

std::uint64_t applyCast(TypeKind from, TypeKind to, std::uint64_t operand) {
  if (isFloat(from)) {
    const double value = floatValue(from, operand);
    return isFloat(to) ? roundToFloat(to, value) : saturateFloat(to, value);
  }
  return isFloat(to) ? roundToFloat(to, integerValue(from, operand)) : wrapBits(to, operand);
}

}  // namespace sprout::ir
