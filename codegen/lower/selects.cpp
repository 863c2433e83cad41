// An `if` without a jump: see passes/selects.h.

#include "codegen/passes/selects.h"

#include <algorithm>
#include <array>
#include <bit>

#include "codegen/lower/arithmetic.h"
#include "codegen/lower/function.h"
#include "frontend/ir/same_place.h"

namespace sprout::codegen {

namespace {

// The `x % c` that the condition finds to be 0 on one side, or null.
const ir::Binary* zeroRemainderOn(int side, const ir::Expr& condition) {
  const auto* test = condition.as<ir::Binary>();
  if (test == nullptr || test->op != (side == 0 ? ir::BinaryOp::Equal : ir::BinaryOp::NotEqual))
    return nullptr;
  const auto* remainder = test->left->as<ir::Binary>();
  const auto* expected = test->right->as<ir::Scalar>();
  const bool isZero = expected != nullptr && expected->bits == 0;
  return isZero && remainder != nullptr && remainder->op == ir::BinaryOp::Rem ? remainder : nullptr;
}

}  // namespace

// Gives the value of a branch, or what one of its statements stores.
Reg FunctionLowering::emitEitherWay(const ir::Expr& expr, const ir::Binary* zeroRemainder) {
  if (const auto* assign = expr.as<ir::Assign>())
    return emitEitherWay(*assign->value, zeroRemainder);
  const auto* update = expr.as<ir::Update>();
  if (update == nullptr && !expr.is<ir::Binary>()) return emitWord(expr);
  const ir::Binary operation = update != nullptr
                                   ? ir::Binary{update->op, update->place, update->value}
                                   : *expr.as<ir::Binary>();
  // Behind a jump, LLVM would see that the quotient needs no rounding. The divisor is a power of
  // two.
  if (zeroRemainder != nullptr && operation.op == ir::BinaryOp::Div &&
      ir::isSame(*operation.left, *zeroRemainder->left) &&
      ir::isSame(*operation.right, *zeroRemainder->right)) {
    const int shift = std::countr_zero(operation.right->as<ir::Scalar>()->bits);
    return applyBinary(e_, ir::BinaryOp::ShiftRight, emit(*operation.left),
                       valueOf(ir::kI64, {e_.i64(shift)}), expr.span);
  }
  return update != nullptr ? emitOperator(expr, operation) : emitWord(expr);
}

Value FunctionLowering::emitSelect(const ir::If& choice) {
  // What each branch leaves in a place, or in the result if there is no place.
  struct Outcome {
    const ir::Expr* place;
    std::array<Reg, 2> values{};
  };
  std::vector<Outcome> outcomes;
  const auto outcomeAt = [&](const ir::Expr* place) -> Outcome& {
    const auto known = std::ranges::find_if(outcomes, [&](const Outcome& other) {
      return place == nullptr || ir::isSame(*place, *other.place);
    });
    return known != outcomes.end() ? *known : outcomes.emplace_back(Outcome{place});
  };

  Reg holds = e_.compare(LLVMIntNE, emitWord(*choice.condition), e_.constant(Kind::I8, 0));
  Reg outer = e_.isTaken;
  for (const int side : {0, 1}) {
    const ir::Expr& branch = side == 0 ? *choice.then : *choice.otherwise;
    e_.isTaken = side == 0 ? holds : e_.invert(holds);
    if (outer != nullptr) e_.isTaken = e_.binary(LLVMAnd, outer, e_.isTaken);
    const ir::Binary* zeroRemainder = zeroRemainderOn(side, *choice.condition);
    for (const ir::Expr* step : stepsOf(branch)) {
      Reg value = emitEitherWay(*step, zeroRemainder);
      outcomeAt(ir::changedPlace(*step)).values[side] = value;
    }
  }
  e_.isTaken = outer;

  for (auto& [place, values] : outcomes) {
    if (place == nullptr)
      return valueOf(choice.then->type, {e_.selectWithoutJump(holds, values[0], values[1])});
    const Value target = reach(*place);
    std::ranges::replace(values, nullptr, wordOf(e_, target));
    store(e_, valueOf(place->type, {e_.selectWithoutJump(holds, values[0], values[1])}),
          target.address);
  }
  return {ir::kUnit};
}

}  // namespace sprout::codegen
