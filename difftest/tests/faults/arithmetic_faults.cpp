// Ways for operators, casts and their checks to go wrong.

#include <bit>

#include "difftest/tests/faults/fault.h"

namespace sprout::faults {
namespace {

using ir::BinaryOp;

ir::Binary* binaryOn(Scene& scene, BinaryOp op, bool (*isKind)(ir::TypeKind)) {
  auto* binary = scene.expr.as<ir::Binary>();
  return binary != nullptr && binary->op == op && isKind(scene.kindOf(*binary->left)) ? binary
                                                                                      : nullptr;
}

bool isNarrow(ir::TypeKind kind) { return ir::isInteger(kind) && ir::bitWidth(kind) < 64; }
bool isUnsigned(ir::TypeKind kind) { return ir::isInteger(kind) && !ir::isSigned(kind); }

// The unsigned type of the same width as a signed one, or the other way round.
ir::TypeId withOtherSign(ir::TypeKind kind) {
  return ir::TypeId(static_cast<std::size_t>(kind) ^ 4);
}

ir::Expr* cast(Scene& scene, ir::Expr* operand, ir::TypeId type) {
  return scene.builder.make(type, ir::Cast{operand});
}

void skipCheckOfAddition(Scene& scene) {
  if (auto* sum = binaryOn(scene, BinaryOp::Add, ir::isInteger)) sum->op = BinaryOp::WrappingAdd;
}

void skipCheckOfNarrowProduct(Scene& scene) {
  if (auto* product = binaryOn(scene, BinaryOp::Mul, isNarrow)) product->op = BinaryOp::WrappingMul;
}

void skipCheckOfUnsignedDifference(Scene& scene) {
  if (auto* difference = binaryOn(scene, BinaryOp::Sub, isUnsigned))
    difference->op = BinaryOp::WrappingSub;
}

void skipCheckOfStore(Scene& scene) {
  const auto* assign = scene.expr.as<ir::Assign>();
  if (auto* index = assign != nullptr ? assign->place->as<ir::Index>() : nullptr)
    index->checked = false;
}

// Right for positive numbers alone.
void divideByShifting(Scene& scene) {
  auto* quotient = binaryOn(scene, BinaryOp::Div, ir::isSigned);
  auto* divisor = quotient != nullptr ? quotient->right->as<ir::Scalar>() : nullptr;
  if (divisor == nullptr || !std::has_single_bit(divisor->bits)) return;
  quotient->op = BinaryOp::ShiftRight;
  divisor->bits = std::countr_zero(divisor->bits);
}

void shiftWithoutSign(Scene& scene) {
  const auto* shift = binaryOn(scene, BinaryOp::ShiftRight, ir::isSigned);
  if (shift == nullptr) return;
  ir::Expr* bits = cast(scene, shift->left, withOtherSign(scene.kindOf(scene.expr)));
  scene.expr.node = ir::Cast{scene.builder.binary(BinaryOp::ShiftRight, bits, shift->right)};
}

void compareUnsignedAsSigned(Scene& scene) {
  auto* less = binaryOn(scene, BinaryOp::Less, isUnsigned);
  if (less == nullptr) return;
  const ir::TypeId type = withOtherSign(scene.kindOf(*less->left));
  less->left = cast(scene, less->left, type);
  less->right = cast(scene, less->right, type);
}

void widenWithoutSign(Scene& scene) {
  auto* widening = scene.expr.as<ir::Cast>();
  if (widening == nullptr || scene.isInLibrary()) return;
  const ir::TypeKind from = scene.kindOf(*widening->operand);
  if (ir::isSigned(from) && isNarrow(from))
    widening->operand = cast(scene, widening->operand, withOtherSign(from));
}

// Right unless one is NaN.
void invertFloatComparison(Scene& scene) {
  if (const auto* test = binaryOn(scene, BinaryOp::GreaterEqual, ir::isFloat)) {
    scene.expr.node =
        ir::Unary{ir::UnaryOp::Not, scene.builder.binary(BinaryOp::Less, test->left, test->right)};
  }
}

void takeRemainderByMask(Scene& scene) {
  auto* remainder = binaryOn(scene, BinaryOp::Rem, ir::isSigned);
  auto* divisor = remainder != nullptr ? remainder->right->as<ir::Scalar>() : nullptr;
  if (divisor == nullptr || !std::has_single_bit(divisor->bits)) return;
  remainder->op = BinaryOp::And;
  --divisor->bits;
}

void confuseCompoundOperators(Scene& scene) {
  auto* update = scene.expr.as<ir::Update>();
  if (update != nullptr && update->op == BinaryOp::Or) update->op = BinaryOp::Xor;
}

constexpr Fault kArithmeticFaults[] = {
    {"addition-unchecked", Site::Lowering, skipCheckOfAddition},
    {"narrow-product-unchecked", Site::Lowering, skipCheckOfNarrowProduct},
    {"unsigned-difference-unchecked", Site::Optimisation, skipCheckOfUnsignedDifference},
    {"store-unchecked", Site::Optimisation, skipCheckOfStore},
    {"division-by-shift", Site::Optimisation, divideByShifting},
    {"float-comparison-inverted", Site::Optimisation, invertFloatComparison},
    {"shift-loses-sign", Site::Lowering, shiftWithoutSign},
    {"unsigned-compared-as-signed", Site::Lowering, compareUnsignedAsSigned},
    {"cast-loses-sign", Site::Lowering, widenWithoutSign},
    {"remainder-by-mask", Site::Interpreter, takeRemainderByMask},
    {"compound-or-is-xor", Site::Interpreter, confuseCompoundOperators},
};

}  // namespace

std::span<const Fault> arithmeticFaults() { return kArithmeticFaults; }

}  // namespace sprout::faults
