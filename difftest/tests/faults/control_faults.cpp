// Ways for patterns, fields, loops and the order of evaluation to go wrong.

#include <algorithm>
#include <utility>
#include <vector>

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
void inOwnPatterns(Target& target, const Damage& damage) {
  const auto* match = target.expr.as<ir::Match>();
  if (match == nullptr || target.isInLibrary()) return;
  for (const ir::Arm& arm : match->arms) inPattern<Node>(*arm.pattern, damage);
}

void swapFirstArms(Target& target) {
  const auto* match = target.expr.as<ir::Match>();
  if (match != nullptr && match->arms.size() > 2) std::swap(match->arms[0], match->arms[1]);
}

void leaveOutEndOfRange(Target& target) {
  inOwnPatterns<ir::RangePattern>(target, [](ir::RangePattern& range) {
    if (range.low != range.high) --range.high;
  });
}

void countFromTheFront(Target& target) {
  inOwnPatterns<ir::ArrayPattern>(
      target, [](ir::ArrayPattern& array) { array.frontCount = array.elements.size(); });
}

void forgetLastAlternative(Target& target) {
  inOwnPatterns<ir::OrPattern>(target, [](ir::OrPattern& choice) {
    choice.alternatives = choice.alternatives.first(choice.alternatives.size() - 1);
  });
}

// Reads the neighbour at the offset before, where that has the same type.
void useWrongFieldOffset(Target& target) {
  auto* field = target.expr.as<ir::Field>();
  if (field == nullptr || field->index == 0 || target.isInLibrary()) return;
  if (target.program.fieldTypes(field->base->type)[field->index - 1] == target.expr.type)
    --field->index;
}

void swapCaptures(Target& target) {
  const auto* closure = target.expr.as<ir::Closure>();
  if (closure == nullptr || closure->captures.size() < 2) return;
  if (closure->captures[0]->type == closure->captures[1]->type)
    std::swap(closure->captures[0], closure->captures[1]);
}

// The first two methods with one signature change places in a table.
void swapMethodSlots(Target& target) {
  auto* made = target.expr.as<ir::MakeDyn>();
  if (made == nullptr) return;
  const auto methods = target.program.arena.copy(made->methods);
  made->methods = methods;
  const auto signatureOf = [&](ir::FunctionId id) {
    const ir::Function& method = target.program.functions[id];
    std::vector<std::pair<ir::TypeId, bool>> parts{{method.result, false}};
    for (const auto [type, isLent] : method.parameters) parts.emplace_back(type, isLent);
    return parts;
  };
  for (auto first = methods.begin(); first != methods.end(); ++first) {
    const auto twin = std::ranges::find(first + 1, methods.end(), signatureOf(*first), signatureOf);
    if (twin != methods.end()) return std::iter_swap(first, twin);
  }
}

void stopBeforeInclusiveEnd(Target& target) {
  if (auto* loop = target.expr.as<ir::CountedLoop>()) loop->inclusive = false;
}

void evaluateRightOperandFirst(Target& target) {
  auto* sum = target.expr.as<ir::Binary>();
  if (sum != nullptr && sum->op == ir::BinaryOp::Add) std::swap(sum->left, sum->right);
}

void evaluateLastArgumentFirst(Target& target) {
  const auto* call = target.expr.as<ir::Call>();
  if (call == nullptr || call->arguments.size() < 2 || !call->arguments.back()->is<ir::Call>())
    return;
  const ir::LocalId early = target.builder.temporary(call->arguments.back()->type);
  ir::Expr* let =
      target.builder.let(early, std::exchange(call->arguments.back(), target.builder.read(early)));
  target.expr.node =
      target.builder.block({let}, target.builder.make(target.expr.type, *call))->node;
}

// The value is unused, so the call looks dead.
void dropUnusedCalls(Target& target) {
  const auto* block = target.expr.as<ir::Block>();
  if (block == nullptr || target.isInLibrary()) return;
  for (ir::Expr*& statement : block->statements) {
    if (statement->is<ir::ValueCall>()) statement = target.builder.unit();
  }
}

constexpr Fault kControlFaults[] = {
    {"arms-swapped", Phase::Lowering, swapFirstArms},
    {"range-pattern-misses-its-end", Phase::Lowering, leaveOutEndOfRange},
    {"array-pattern-counts-from-front", Phase::Lowering, countFromTheFront},
    {"last-alternative-forgotten", Phase::Interpreter, forgetLastAlternative},
    {"wrong-field-offset", Phase::Lowering, useWrongFieldOffset},
    {"captures-swapped", Phase::Lowering, swapCaptures},
    {"wrong-slot-in-method-table", Phase::Interpreter, swapMethodSlots},
    {"inclusive-loop-stops-early", Phase::Interpreter, stopBeforeInclusiveEnd},
    {"right-operand-first", Phase::Optimisation, evaluateRightOperandFirst},
    {"last-argument-first", Phase::Lowering, evaluateLastArgumentFirst},
    {"unused-closure-call-dropped", Phase::Optimisation, dropUnusedCalls},
};

}  // namespace

std::span<const Fault> controlFaults() { return kControlFaults; }

}  // namespace sprout::faults
