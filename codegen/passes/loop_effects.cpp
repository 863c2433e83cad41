#include "codegen/passes/loop_effects.h"

#include <algorithm>

#include "codegen/passes/call_graph.h"

namespace sprout::codegen {
namespace {

constexpr std::uint64_t kMostUnrolledIterations = 4;

bool isOneOrMinusOne(const ir::Expr& expr) {
  const auto* scalar = expr.as<ir::Scalar>();
  return scalar != nullptr && (scalar->bits == 1 || scalar->bits == UINT64_MAX);
}

}  // namespace

std::optional<KnownRange> shortRangeOf(const ir::Expr& loop) {
  const auto* counted = loop.as<ir::CountedLoop>();
  if (counted == nullptr || !counted->start->is<ir::Scalar>() || !counted->end->is<ir::Scalar>()) {
    return std::nullopt;
  }
  const std::uint64_t first = counted->start->as<ir::Scalar>()->bits;
  const std::uint64_t last = counted->end->as<ir::Scalar>()->bits - (counted->inclusive ? 0 : 1);
  const KnownRange range{static_cast<std::int64_t>(first), static_cast<std::int64_t>(last)};
  if (range.low > range.high || last - first >= kMostUnrolledIterations) return std::nullopt;
  return range;
}

LoopEffects::LoopEffects(MonoProgram& mono, const MonoFunction& function, const ir::Expr& body,
                         ir::LocalId counter)
    : mono_(mono), function_(function) {
  if (const auto setup = function.loopSetups.find(&body); setup != function.loopSetups.end()) {
    filled_ = setup->second.filled;
  }
  if (counter) {
    defined_.insert(counter);
    variations_.emplace(counter, Variation::ByOne);
  }
  visit(body);
  if (isPlain_) followDefinitions();
}

bool LoopEffects::anyOverlaps(std::span<const ir::FieldPath> paths, const ir::Expr& place) {
  const ir::FieldPath path(place);
  return std::ranges::any_of(paths, [&](const auto& other) { return path.overlaps(other); });
}

void LoopEffects::visit(const ir::Expr& expr) {
  const bool wasPlain = isPlain_;
  visitNode(expr);
  if (endsProgram(expr)) isPlain_ = wasPlain;
}

void LoopEffects::visitNode(const ir::Expr& expr) {
  if (ir::isPlace(expr)) {
    if (!mono_.isTrivial(expr.type)) shared_.emplace_back(expr);
    return visitIndices(expr);
  }
  noteDefinitions(expr);
  if (expr.is<ir::Call>() || expr.is<ir::ValueCall>() || expr.is<ir::DynCall>()) isPlain_ = false;
  const auto* call = expr.as<ir::IntrinsicCall>();
  const ir::Expr* handled = call != nullptr ? noteIntrinsic(*call) : changedPlace(expr);
  if (call == nullptr && handled != nullptr) {
    noteChange(*handled, ir::hasIndex(*handled) && mono_.isTrivial(handled->type));
  }
  ir::forEachChild(expr, [&](const ir::Expr* child) {
    if (child != handled) visit(*child);
  });
}

void LoopEffects::visitIndices(const ir::Expr& place) {
  ir::forEachIndex(place, [&](const ir::Expr* index) { visit(*index); });
}

void LoopEffects::noteDefinitions(const ir::Expr& expr) {
  if (const auto* let = expr.as<ir::Let>()) {
    defined_.insert(let->local);
    lets_.push_back(let);
  } else if (const auto* match = expr.as<ir::Match>()) {
    for (const ir::Arm& arm : match->arms) {
      ir::forEachBinding(*arm.pattern, [&](ir::LocalId local) { defined_.insert(local); });
    }
  } else if (const ir::LocalId counter = ir::loopParts(expr).counter) {
    defined_.insert(counter);
    if (const std::optional<KnownRange> range = shortRangeOf(expr)) {
      innerCounters_.emplace(counter, *range);
      variations_.emplace(counter, Variation::WithCounter);
    }
  }
}

// Gives the operand that needs no further visit, if any.
const ir::Expr* LoopEffects::noteIntrinsic(const ir::IntrinsicCall& call) {
  if (call.intrinsic == ir::Intrinsic::Push) {
    isPlain_ &= hasRoom(*call.arguments[0]->as<ir::Lend>()->place);
  }
  if (call.intrinsic == ir::Intrinsic::Length && ir::isPlace(*call.arguments[0])) {
    visitIndices(*call.arguments[0]);
    return call.arguments[0];
  }
  if (call.intrinsic == ir::Intrinsic::SwapElements && mono_.isTrivial(call.typeArguments[0])) {
    const ir::Expr& array = *call.arguments[0]->as<ir::Lend>()->place;
    noteChange(array, true);
    noteWrittenArray(array);
    return call.arguments[0];
  }
  return nullptr;
}

bool LoopEffects::hasRoom(const ir::Expr& place) const {
  return std::ranges::any_of(
      filled_, [&](const FilledArray& array) { return std::ranges::count(array.places, &place); });
}

void LoopEffects::noteChange(const ir::Expr& place, bool isOfElements) {
  (isOfElements ? written_ : replaced_).emplace_back(place);
  if (isOfElements) noteArraysAround(place);
  visitIndices(place);
}

void LoopEffects::noteArraysAround(const ir::Expr& place) {
  if (const auto* field = place.as<ir::Field>()) noteArraysAround(*field->base);
  if (const auto* index = place.as<ir::Index>()) {
    noteArraysAround(*index->base);
    noteWrittenArray(*index->base);
  }
}

void LoopEffects::noteWrittenArray(const ir::Expr& array) {
  if (!function_.unsharedArrays.contains(&array)) writtenArrays_.push_back(&array);
}

void LoopEffects::followDefinitions() {
  for (const ir::Let* let : lets_) {
    if (anyOverlaps(replaced_, {let->value->type, {}, ir::Read{let->local}})) continue;
    definitions_.emplace(let->local, let->value);
    variations_.emplace(let->local, variationOf(*let->value));
  }
}

bool LoopEffects::canBeGuarded(const ir::Expr& array) const {
  return isFixedPlace(array) && !anyOverlaps(shared_, array);
}

LoopPlan LoopEffects::basicPlan() const {
  LoopPlan plan{.filled = filled_, .definitions = definitions_, .innerCounters = innerCounters_};
  for (const ir::Expr* array : writtenArrays_) {
    if (canBeGuarded(*array)) plan.unshared.push_back(array);
  }
  return plan;
}

bool LoopEffects::unsharesNothing() const {
  return std::ranges::all_of(writtenArrays_,
                             [&](const ir::Expr* array) { return canBeGuarded(*array); });
}

bool LoopEffects::isFixedPlace(const ir::Expr& place) const {
  const ir::LocalId local = ir::localOf(place);
  return local && !defines(local) && !anyOverlaps(replaced_, place) && hasFixedSteps(place);
}

bool LoopEffects::hasFixedSteps(const ir::Expr& place) const {
  if (const auto* field = place.as<ir::Field>()) {
    const ir::Representation owner = mono_.layouts.of(field->base->type).representation;
    return owner != ir::Representation::Boxed && hasFixedSteps(*field->base);
  }
  const auto* index = place.as<ir::Index>();
  return index == nullptr ||
         (variationOf(*index->index) == Variation::Fixed && hasFixedSteps(*index->base));
}

Variation LoopEffects::variationOf(const ir::Expr& expr) const {
  if (expr.type != ir::kI64) return Variation::Unknown;
  if (const auto* read = expr.as<ir::Read>()) {
    if (const auto known = variations_.find(read->local); known != variations_.end()) {
      return known->second;
    }
  }
  if (const auto* binary = expr.as<ir::Binary>()) return variationOf(*binary);
  const auto* call = expr.as<ir::IntrinsicCall>();
  const bool isLength = call != nullptr && call->intrinsic == ir::Intrinsic::Length;
  const bool isFixed =
      isLength ? isFixedPlace(*call->arguments[0])
               : expr.is<ir::Scalar>() || (isFixedPlace(expr) && !writesElementsOf(expr));
  return isFixed ? Variation::Fixed : Variation::Unknown;
}

// `rev` and `step_by` count with the wrapping operators. A guard fails where those do wrap.
Variation LoopEffects::variationOf(const ir::Binary& binary) const {
  using enum ir::BinaryOp;
  const Variation left = variationOf(*binary.left);
  const Variation right = variationOf(*binary.right);
  const Variation worst = std::max(left, right);
  const Variation scaled = worst == Variation::ByOne ? Variation::WithCounter : worst;
  switch (binary.op) {
    case Add:
    case Sub:
    case WrappingAdd:
    case WrappingSub: return left == right ? scaled : worst;
    case Mul:
    case WrappingMul: return isOneOrMinusOne(*binary.right) ? left : scaled;
    case Div: {
      const auto* divisor = binary.right->as<ir::Scalar>();
      const bool isPositive = divisor != nullptr && static_cast<std::int64_t>(divisor->bits) > 0;
      return isPositive ? scaled : Variation::Unknown;
    }
    default: return Variation::Unknown;
  }
}

}  // namespace sprout::codegen
