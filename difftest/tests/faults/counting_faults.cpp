// Ways for reference counts to go wrong.

#include "difftest/tests/faults/fault.h"

namespace sprout::faults {
namespace {

// The operand's Read, if it is of an owned local whose value is counted.
ir::Read* countedRead(const Target& target, ir::Expr& operand) {
  auto* read = operand.as<ir::Read>();
  const bool isOwned =
      read != nullptr && target.body.locals[read->local].storage == ir::Storage::Owned;
  return isOwned && target.isCounted(operand.type) ? read : nullptr;
}

void setMoves(const Target& target, ir::ExprList operands, bool moves) {
  for (ir::Expr* operand : operands) {
    if (ir::Read* read = countedRead(target, *operand)) read->moves = moves;
  }
}

void dropRetainOfField(Target& target) {
  if (auto* construct = target.expr.as<ir::Construct>()) setMoves(target, construct->fields, true);
}

void dropRetainOfCapture(Target& target) {
  if (auto* closure = target.expr.as<ir::Closure>()) setMoves(target, closure->captures, true);
}

void doubleRetainOfElement(Target& target) {
  if (auto* array = target.expr.as<ir::ArrayLiteral>()) setMoves(target, array->elements, false);
}

void dropReleaseBeforeJump(Target& target) {
  const auto* block = target.expr.as<ir::Block>();
  if (block == nullptr || block->result == nullptr || !block->result->is<ir::Break>()) return;
  for (ir::Expr* statement : block->statements) {
    if (auto* drop = statement->as<ir::Drop>()) drop->locals = {};
  }
}

void dropReleaseOfOldValue(Target& target) {
  auto* assign = target.expr.as<ir::Assign>();
  if (assign != nullptr && assign->place->is<ir::Read>()) assign->initialises = true;
}

void doubleReleaseInLaterArms(Target& target) {
  const auto* match = target.expr.as<ir::Match>();
  if (match == nullptr) return;
  for (ir::Arm& arm : match->arms.subspan(1)) {
    if (arm.dying.empty()) continue;
    arm.body =
        target.builder.block({target.builder.make(ir::kUnit, ir::Drop{arm.dying})}, arm.body);
  }
}

// `let copy = xs;` takes no count, so a write to `xs` finds it unshared.
void changeSharedArrayInPlace(Target& target) {
  const auto* let = target.expr.as<ir::Let>();
  if (let == nullptr || !let->value->is<ir::Read>() ||
      target.kindOf(*let->value) != ir::TypeKind::Array)
    return;
  ir::Local& local = target.body.locals[let->local];
  if (local.name && local.storage == ir::Storage::Owned && !target.isInLibrary()) {
    local.storage = ir::Storage::Borrowed;
  }
}

constexpr Fault kCountingFaults[] = {
    {"retain-of-field-dropped", Phase::Counting, dropRetainOfField},
    {"retain-of-capture-dropped", Phase::Counting, dropRetainOfCapture},
    {"retain-of-element-doubled", Phase::Counting, doubleRetainOfElement},
    {"release-before-jump-dropped", Phase::Counting, dropReleaseBeforeJump},
    {"release-of-old-value-dropped", Phase::Counting, dropReleaseOfOldValue},
    {"release-in-arm-doubled", Phase::Counting, doubleReleaseInLaterArms},
    {"shared-array-changed-in-place", Phase::Optimisation, changeSharedArrayInPlace},
};

}  // namespace

std::span<const Fault> countingFaults() { return kCountingFaults; }

}  // namespace sprout::faults
