// Ways for reference counts to go wrong.

#include "difftest/tests/faults/fault.h"

namespace sprout::faults {
namespace {

// The operand's Read, if it is of an owned local whose value is counted.
ir::Read* countedRead(const Scene& scene, ir::Expr& operand) {
  auto* read = operand.as<ir::Read>();
  const bool isOwned =
      read != nullptr && scene.body.locals[read->local].storage == ir::Storage::Owned;
  return isOwned && scene.isCounted(operand.type) ? read : nullptr;
}

void setMoves(const Scene& scene, ir::ExprList operands, bool moves) {
  for (ir::Expr* operand : operands) {
    if (ir::Read* read = countedRead(scene, *operand)) read->moves = moves;
  }
}

void dropRetainOfField(Scene& scene) {
  if (auto* construct = scene.expr.as<ir::Construct>()) setMoves(scene, construct->fields, true);
}

void dropRetainOfCapture(Scene& scene) {
  if (auto* closure = scene.expr.as<ir::Closure>()) setMoves(scene, closure->captures, true);
}

void doubleRetainOfElement(Scene& scene) {
  if (auto* array = scene.expr.as<ir::ArrayLiteral>()) setMoves(scene, array->elements, false);
}

void dropReleaseBeforeJump(Scene& scene) {
  const auto* block = scene.expr.as<ir::Block>();
  if (block == nullptr || block->result == nullptr || !block->result->is<ir::Break>()) return;
  for (ir::Expr* statement : block->statements) {
    if (auto* drop = statement->as<ir::Drop>()) drop->locals = {};
  }
}

void dropReleaseOfOldValue(Scene& scene) {
  auto* assign = scene.expr.as<ir::Assign>();
  if (assign != nullptr && assign->place->is<ir::Read>()) assign->initialises = true;
}

void doubleReleaseInLaterArms(Scene& scene) {
  const auto* match = scene.expr.as<ir::Match>();
  if (match == nullptr) return;
  for (ir::Arm& arm : match->arms.subspan(1)) {
    if (arm.dying.empty()) continue;
    arm.body = scene.builder.block({scene.builder.make(ir::kUnit, ir::Drop{arm.dying})}, arm.body);
  }
}

// `let copy = xs;` takes no count, so a write to `xs` finds it unshared.
void changeSharedArrayInPlace(Scene& scene) {
  const auto* let = scene.expr.as<ir::Let>();
  if (let == nullptr || !let->value->is<ir::Read>() ||
      scene.kindOf(*let->value) != ir::TypeKind::Array)
    return;
  ir::Local& local = scene.body.locals[let->local];
  if (local.name && local.storage == ir::Storage::Owned && !scene.isInLibrary()) {
    local.storage = ir::Storage::Borrowed;
  }
}

constexpr Fault kCountingFaults[] = {
    {"retain-of-field-dropped", Site::Counting, dropRetainOfField},
    {"retain-of-capture-dropped", Site::Counting, dropRetainOfCapture},
    {"retain-of-element-doubled", Site::Counting, doubleRetainOfElement},
    {"release-before-jump-dropped", Site::Counting, dropReleaseBeforeJump},
    {"release-of-old-value-dropped", Site::Counting, dropReleaseOfOldValue},
    {"release-in-arm-doubled", Site::Counting, doubleReleaseInLaterArms},
    {"shared-array-changed-in-place", Site::Optimisation, changeSharedArrayInPlace},
};

}  // namespace

std::span<const Fault> countingFaults() { return kCountingFaults; }

}  // namespace sprout::faults
