#include "frontend/passes/optimise/effects.h"

#include <algorithm>

#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"

namespace sprout::ir {
namespace {

bool isPureIntrinsic(Intrinsic intrinsic) {
  return intrinsic == Intrinsic::Length || intrinsic == Intrinsic::Vacant ||
         (intrinsic >= Intrinsic::AddOverflows && intrinsic <= Intrinsic::Reinterpret);
}

bool mayPanic(BinaryOp op, TypeKind kind, const Expr& right) {
  if (!isInteger(kind)) return false;
  const auto* known = right.as<Scalar>();
  switch (op) {
    case BinaryOp::Div:
    case BinaryOp::Rem: return known == nullptr || known->bits == 0 || known->bits == UINT64_MAX;
    case BinaryOp::ShiftLeft:
    case BinaryOp::ShiftRight: return known == nullptr || known->bits >= bitWidth(kind);
    default: return op <= BinaryOp::Mul;
  }
}

}  // namespace

bool isPureStep(const TypeTable& types, const Expr& expr) {
  if (const auto* binary = expr.as<Binary>()) {
    return !mayPanic(binary->op, types.kind(expr.type), *binary->right);
  }
  if (const auto* unary = expr.as<Unary>()) {
    return unary->op == UnaryOp::Not || isFloat(types.kind(expr.type));
  }
  if (const auto* index = expr.as<Index>()) return !index->checked;
  if (const auto* call = expr.as<IntrinsicCall>()) return isPureIntrinsic(call->intrinsic);
  return isConstant(expr) || expr.is<Read>() || expr.is<Field>() || expr.is<Construct>() ||
         expr.is<ArrayLiteral>() || expr.is<Closure>() || expr.is<Cast>();
}

void EffectSummary::add(Expr& expr) {
  if (--budget_ < 0) return;
  if (const LocalId counter = loopParts(expr).counter) defined_.insert(counter);
  if (const auto* labelled = expr.as<Labelled>()) labels_.insert(labelled->label);
  if (const auto* let = expr.as<Let>()) defined_.insert(let->local);
  if (const Expr* place = changedPlace(expr)) {
    const LocalId root = usage_.regionOf(*place).root;
    if (isOuter(root)) changes.insert(root);
  }
  if (const auto* match = expr.as<Match>()) {
    budget_ -= match->arms.size();
    for (std::size_t i = 0; i < match->arms.size() && isKnown(); ++i) {
      forEachBinding(*match->arms[i].pattern, [this](LocalId local) { defined_.insert(local); });
    }
  }
  forEachChild(expr, [this](Expr* child) { add(*child); });
  noteStep(expr);
}

void EffectSummary::noteStep(Expr& expr) {
  const auto notePanic = [&](BinaryOp op, const Expr& left, const Expr& right) {
    if (!mayPanic(op, types_.kind(left.type), right)) return;
    const bool isOverflow = op <= BinaryOp::Mul && (expr.is<Binary>() || left.is<Read>());
    if (isOverflow) overflows.push_back(&expr);
    hasOtherEffects |= !isOverflow;
  };
  if (const auto* read = expr.as<Read>()) {
    if (isOuter(read->local)) ++reads[usage_[read->local].region.root];
  } else if (const auto* binary = expr.as<Binary>()) {
    notePanic(binary->op, *binary->left, *binary->right);
  } else if (const auto* update = expr.as<Update>()) {
    notePanic(update->op, *update->place, *update->value);
  } else if (const auto* jump = expr.as<Break>()) {
    exits |= !labels_.contains(jump->label);
  } else if (const auto* call = expr.as<IntrinsicCall>();
             call && call->intrinsic == Intrinsic::Push) {
    pushes.push_back(&expr);
  } else if (expr.is<Return>()) {
    exits = true;
  } else if (const LoopParts loop = loopParts(expr); loop.body != nullptr && !loop.isEndless) {
    loops = true;
  } else {
    // Whatever is not known to be harmless counts as an effect.
    const bool isStructure = expr.is<Block>() || expr.is<Let>() || expr.is<If>() ||
                             expr.is<Match>() || expr.is<Labelled>() || expr.is<Assign>() ||
                             expr.is<Lend>() || expr.is<Take>();
    hasOtherEffects |= !isStructure && !isPureStep(types_, expr);
  }
}

bool EffectSummary::interferesWith(const EffectSummary& other) const {
  return std::ranges::any_of(changes, [&](LocalId local) { return other.reads.contains(local); }) ||
         std::ranges::any_of(other.changes, [&](LocalId local) { return reads.contains(local); });
}

}  // namespace sprout::ir
