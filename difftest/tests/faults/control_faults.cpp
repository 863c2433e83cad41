// Ways for patterns, fields, loops and the order of evaluation to go wrong.

#include <algorithm>

#include "difftest/tests/faults/fault.h"
#include "frontend/ir/walk.h"

namespace sprout::faults {
namespace {

template <class Node, class Damage>
void inPattern(ir::Pattern& pattern, const Damage& damage) {
  if (auto* node = pattern.as<Node>()) damage(*node);
  ir::forEachChild(pattern, [&](ir::Pattern* part) { inPattern<Node>(*part, damage); });
}

template <class Node, class Damage>
void inOwnPatterns(Scene& scene, const Damage& damage) {
  const auto* match = scene.expr.as<ir::Match>();
  if (match == nullptr || scene.isInLibrary()) return;
  for (const ir::Arm& arm : match->arms) inPattern<Node>(*arm.pattern, damage);
}

void swapFirstArms(Scene& scene) {
  const auto* match = scene.expr.as<ir::Match>();
  if (match != nullptr && match->arms.size() > 2) std::swap(match->arms[0], match->arms[1]);
}

void leaveOutEndOfRange(Scene& scene) {
  inOwnPatterns<ir::RangePattern>(scene, [](ir::RangePattern& range) {
    if (range.low != range.high) --range.high;
  });
}

void countFromTheFront(Scene& scene) {
  inOwnPatterns<ir::ArrayPattern>(
      scene, [](ir::ArrayPattern& array) { array.frontCount = array.elements.size(); });
}

void forgetLastAlternative(Scene& scene) {
  inOwnPatterns<ir::OrPattern>(scene, [](ir::OrPattern& choice) {
    choice.alternatives = choice.alternatives.first(choice.alternatives.size() - 1);
  });
}

// Reads the neighbour at the offset before, where that has the same type.
void useWrongFieldOffset(Scene& scene) {
  auto* field = scene.expr.as<ir::Field>();
  if (field == nullptr || field->index == 0 || scene.isInLibrary()) return;
  if (scene.program.fieldTypes(field->base->type)[field->index - 1] == scene.expr.type)
    --field->index;
}

void swapCaptures(Scene& scene) {
  const auto* closure = scene.expr.as<ir::Closure>();
  if (closure == nullptr || closure->captures.size() < 2) return;
  if (closure->captures[0]->type == closure->captures[1]->type)
    std::swap(closure->captures[0], closure->captures[1]);
}

void stopBeforeInclusiveEnd(Scene& scene) {
  if (auto* loop = scene.expr.as<ir::CountedLoop>()) loop->inclusive = false;
}

void evaluateRightOperandFirst(Scene& scene) {
  auto* sum = scene.expr.as<ir::Binary>();
  if (sum != nullptr && sum->op == ir::BinaryOp::Add) std::swap(sum->left, sum->right);
}

void evaluateLastArgumentFirst(Scene& scene) {
  const auto* call = scene.expr.as<ir::Call>();
  if (call == nullptr || call->arguments.size() < 2 || !call->arguments.back()->is<ir::Call>())
    return;
  const ir::LocalId early = scene.builder.temporary(call->arguments.back()->type);
  ir::Expr* let =
      scene.builder.let(early, std::exchange(call->arguments.back(), scene.builder.read(early)));
  scene.expr.node = scene.builder.block({let}, scene.builder.make(scene.expr.type, *call))->node;
}

// The value is unused, so the call looks dead.
void dropUnusedCalls(Scene& scene) {
  const auto* block = scene.expr.as<ir::Block>();
  if (block == nullptr || scene.isInLibrary()) return;
  for (ir::Expr*& statement : block->statements) {
    if (statement->is<ir::ValueCall>()) statement = scene.builder.unit();
  }
}

constexpr Fault kControlFaults[] = {
    {"arms-swapped", Site::Lowering, swapFirstArms},
    {"range-pattern-misses-its-end", Site::Lowering, leaveOutEndOfRange},
    {"array-pattern-counts-from-front", Site::Lowering, countFromTheFront},
    {"last-alternative-forgotten", Site::Interpreter, forgetLastAlternative},
    {"wrong-field-offset", Site::Lowering, useWrongFieldOffset},
    {"captures-swapped", Site::Lowering, swapCaptures},
    {"inclusive-loop-stops-early", Site::Interpreter, stopBeforeInclusiveEnd},
    {"right-operand-first", Site::Optimisation, evaluateRightOperandFirst},
    {"last-argument-first", Site::Lowering, evaluateLastArgumentFirst},
    {"unused-closure-call-dropped", Site::Optimisation, dropUnusedCalls},
};

}  // namespace

std::span<const Fault> controlFaults() { return kControlFaults; }

}  // namespace sprout::faults
