// Ways for operators, casts and their checks to go wrong.

#include <bit>

#include "difftest/tests/faults/fault.h"

namespace sprout::faults {
namespace {

using ir::BinaryOp;

ir::Binary* binaryOn(Target& target, BinaryOp op, bool (*isKind)(ir::TypeKind)) {
  auto* binary = target.expr.as<ir::Binary>();
  return binary != nullptr && binary->op == op && isKind(target.kindOf(*binary->left)) ? binary
                                                                                       : nullptr;
}

bool isNarrow(ir::TypeKind kind) { return ir::isInteger(kind) && ir::bitWidth(kind) < 64; }
bool isUnsigned(ir::TypeKind kind) { return ir::isInteger(kind) && !ir::isSigned(kind); }

// The unsigned type of the same width as a signed one, or the other way round.
ir::TypeId withOtherSign(ir::TypeKind kind) {
  return ir::TypeId(static_cast<std::size_t>(kind) ^ 4);
}

ir::Expr* cast(Target& target, ir::Expr* operand, ir::TypeId type) {
  return target.builder.make(type, ir::Cast{operand});
}

void skipCheckOfAddition(Target& target) {
  if (auto* sum = binaryOn(target, BinaryOp::Add, ir::isInteger)) sum->op = BinaryOp::WrappingAdd;
}

void skipCheckOfNarrowProduct(Target& target) {
  if (auto* product = binaryOn(target, BinaryOp::Mul, isNarrow))
    product->op = BinaryOp::WrappingMul;
}

void skipCheckOfUnsignedDifference(Target& target) {
  if (auto* difference = binaryOn(target, BinaryOp::Sub, isUnsigned))
    difference->op = BinaryOp::WrappingSub;
}

void skipCheckOfStore(Target& target) {
  const auto* assign = target.expr.as<ir::Assign>();
  if (auto* index = assign != nullptr ? assign->place->as<ir::Index>() : nullptr)
    index->checked = false;
}

// Right for positive numbers alone.
void divideByShifting(Target& target) {
  auto* quotient = binaryOn(target, BinaryOp::Div, ir::isSigned);
  auto* divisor = quotient != nullptr ? quotient->right->as<ir::Scalar>() : nullptr;
  if (divisor == nullptr || !std::has_single_bit(divisor->bits)) return;
  quotient->op = BinaryOp::ShiftRight;
  divisor->bits = std::countr_zero(divisor->bits);
}

void shiftWithoutSign(Target& target) {
  const auto* shift = binaryOn(target, BinaryOp::ShiftRight, ir::isSigned);
  if (shift == nullptr) return;
  ir::Expr* bits = cast(target, shift->left, withOtherSign(target.kindOf(target.expr)));
  target.expr.node = ir::Cast{target.builder.binary(BinaryOp::ShiftRight, bits, shift->right)};
}

void compareUnsignedAsSigned(Target& target) {
  auto* less = binaryOn(target, BinaryOp::Less, isUnsigned);
  if (less == nullptr) return;
  const ir::TypeId type = withOtherSign(target.kindOf(*less->left));
  less->left = cast(target, less->left, type);
  less->right = cast(target, less->right, type);
}

void widenWithoutSign(Target& target) {
  auto* widening = target.expr.as<ir::Cast>();
  if (widening == nullptr || target.isInLibrary()) return;
  const ir::TypeKind from = target.kindOf(*widening->operand);
  if (ir::isSigned(from) && isNarrow(from))
    widening->operand = cast(target, widening->operand, withOtherSign(from));
}

// Right unless one is NaN.
void invertFloatComparison(Target& target) {
  if (const auto* test = binaryOn(target, BinaryOp::GreaterEqual, ir::isFloat)) {
    target.expr.node =
        ir::Unary{ir::UnaryOp::Not, target.builder.binary(BinaryOp::Less, test->left, test->right)};
  }
}

void takeRemainderByMask(Target& target) {
  auto* remainder = binaryOn(target, BinaryOp::Rem, ir::isSigned);
  auto* divisor = remainder != nullptr ? remainder->right->as<ir::Scalar>() : nullptr;
  if (divisor == nullptr || !std::has_single_bit(divisor->bits)) return;
  remainder->op = BinaryOp::And;
  --divisor->bits;
}

void confuseCompoundOperators(Target& target) {
  auto* update = target.expr.as<ir::Update>();
  if (update != nullptr && update->op == BinaryOp::Or) update->op = BinaryOp::Xor;
}

constexpr Fault kArithmeticFaults[] = {
    {"addition-unchecked", Phase::Lowering, skipCheckOfAddition},
    {"narrow-product-unchecked", Phase::Lowering, skipCheckOfNarrowProduct},
    {"unsigned-difference-unchecked", Phase::Optimisation, skipCheckOfUnsignedDifference},
    {"store-unchecked", Phase::Optimisation, skipCheckOfStore},
    {"division-by-shift", Phase::Optimisation, divideByShifting},
    {"float-comparison-inverted", Phase::Optimisation, invertFloatComparison},
    {"shift-loses-sign", Phase::Lowering, shiftWithoutSign},
    {"unsigned-compared-as-signed", Phase::Lowering, compareUnsignedAsSigned},
    {"cast-loses-sign", Phase::Lowering, widenWithoutSign},
    {"remainder-by-mask", Phase::Interpreter, takeRemainderByMask},
    {"compound-or-is-xor", Phase::Interpreter, confuseCompoundOperators},
};

}  // namespace

std::span<const Fault> arithmeticFaults() { return kArithmeticFaults; }

}  // namespace sprout::faults
