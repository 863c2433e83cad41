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

bool isUnsigned(ir::TypeKind kind) { return ir::isInteger(kind) && !ir::isSigned(kind); }

void skipCheckOfAddition(Target& target) {
  if (auto* sum = binaryOn(target, BinaryOp::Add, ir::isInteger)) sum->op = BinaryOp::WrappingAdd;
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

// Right unless one is NaN.
void invertFloatComparison(Target& target) {
  if (const auto* test = binaryOn(target, BinaryOp::GreaterEqual, ir::isFloat)) {
    target.expr.node =
        ir::Unary{ir::UnaryOp::Not, target.builder.binary(BinaryOp::Less, test->left, test->right)};
  }
}

constexpr Fault kArithmeticFaults[] = {
    {"addition-unchecked", Phase::Lowering, skipCheckOfAddition},
    {"unsigned-difference-unchecked", Phase::Optimisation, skipCheckOfUnsignedDifference},
    {"store-unchecked", Phase::Optimisation, skipCheckOfStore},
    {"division-by-shift", Phase::Optimisation, divideByShifting},
    {"float-comparison-inverted", Phase::Optimisation, invertFloatComparison},
};

}  // namespace

std::span<const Fault> arithmeticFaults() { return kArithmeticFaults; }

}  // namespace sprout::faults
