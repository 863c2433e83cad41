#include "codegen/lower/loop_guard.h"

#include <algorithm>

#include "codegen/lower/arithmetic.h"
#include "codegen/values/arrays.h"
#include "codegen/values/counting.h"
#include "frontend/ir/places.h"
#include "frontend/ir/same_place.h"

namespace sprout::codegen {

Reg LoopGuard::staysInRange(ir::LocalId counter, Interval values) {
  counter_ = counter;
  counterValues_ = values;
  for (const ir::Expr* expr : plan_.inRange) {
    if (expr->is<ir::Index>()) {
      probe(*expr);
    } else if (const auto* update = expr->as<ir::Update>()) {
      checkUpdate(*update);
    } else {
      intervalOfOperation(*expr);
    }
  }
  return outcome();
}

Reg LoopGuard::areArraysReady(Interval counters) {
  for (const ir::Expr* array : plan_.unshared) failIf(e_.invert(isUnique(e_, probeArray(*array))));
  for (const FilledArray& filled : plan_.filled) {
    Reg room = ArrayView(e_, probe(*filled.places.front())).room();
    failIf(e_.compare(LLVMIntULE, e_.binary(LLVMUDiv, room, e_.i64(filled.mostPushes)),
                      e_.binary(LLVMSub, counters.high, counters.low)));
  }
  return outcome();
}

Reg LoopGuard::outcome() {
  Merge merge;
  e_.jump(merge, {e_.constant(Kind::I1, 1)});
  e_.enter(failure_);
  e_.jump(merge, {e_.constant(Kind::I1, 0)});
  const Regs holds = e_.enter(merge);
  return holds.empty() ? e_.poison(Kind::I1) : holds[0];
}

void LoopGuard::failIf(Reg condition) {
  BasicBlock next = e_.newBlock();
  e_.branch(condition, failure_, next, Odds::Unlikely);
  e_.enter(next);
}

// Where the index varies, this gives the first of the places.
Value LoopGuard::probe(const ir::Expr& place) {
  if (const auto* read = place.as<ir::Read>()) return locals_[read->local];
  if (const auto known = places_.find(&place); known != places_.end()) return known->second;
  Value value;
  if (const auto* field = place.as<ir::Field>()) {
    value = fieldOf(e_, probe(*field->base), 0, field->index);
  } else {
    const ir::Index& step = *place.as<ir::Index>();
    const ArrayView array(e_, probeArray(*step.base));
    const Interval index = intervalOf(*step.index);
    Reg length = array.length();
    failIf(e_.compare(LLVMIntUGE, index.high, length));
    if (index.low != index.high) failIf(e_.compare(LLVMIntSLT, index.low, e_.i64(0)));
    value = array.element(index.low);
  }
  places_.emplace(&place, value);
  return value;
}

// An element that the loop would never look at may be vacant.
Value LoopGuard::probeArray(const ir::Expr& place) {
  Value array = snapshot(e_, probe(place));
  if (ir::hasIndex(place)) failIf(e_.invert(isObject(e_, array)));
  return array;
}

// A total strays no further than if each of its updates went one way in every iteration.
void LoopGuard::checkUpdate(const ir::Update& update) {
  using enum ir::BinaryOp;
  const ir::Expr& place = *update.place;
  const Interval value = intervalOf(*update.value);
  if (ir::hasIndex(place)) {
    within(place.type, apply(update.op, intervalOf(place), value));
    return;
  }
  auto total = std::ranges::find_if(
      totals_, [&](const PlaceValues& other) { return ir::isSame(place, *other.place); });
  if (total == totals_.end()) total = totals_.insert(total, {&place, single(probe(place))});
  Reg iterations = apply(Add, apply(Sub, counterValues_.high, counterValues_.low), e_.i64(1));
  const Interval step = hull(value, constants({0, 0}));
  const Interval change{apply(Mul, step.low, iterations), apply(Mul, step.high, iterations)};
  total->values = within(place.type, apply(update.op, total->values, change));
}

Interval LoopGuard::intervalOf(const ir::Expr& expr) {
  if (plan_.knownRanges.contains(&expr)) return constants(plan_.knownRanges.at(&expr));
  if (const auto* scalar = expr.as<ir::Scalar>()) {
    return single(
        valueOf(expr.type, {e_.constant(e_.shape(expr.type).parts[0].kind, scalar->bits)}));
  }
  if (expr.is<ir::Read>()) return intervalOfLocal(expr);
  return ir::isPlace(expr) ? intervalOfPlace(expr) : intervalOfOperation(expr);
}

Interval LoopGuard::intervalOfLocal(const ir::Expr& read) {
  const ir::LocalId local = ir::localOf(read);
  if (local == counter_) return counterValues_;
  if (plan_.innerCounters.contains(local)) return constants(plan_.innerCounters.at(local));
  if (plan_.definitions.contains(local)) return intervalOf(*plan_.definitions.at(local));
  return single(probe(read));
}

Interval LoopGuard::intervalOfPlace(const ir::Expr& place) {
  if (!plan_.scanned.contains(&place)) return single(probe(place));
  for (const auto& [other, values] : scans_) {
    if (ir::isSame(place, *other)) return values;
  }
  const Value first = probe(place);
  const Interval index = intervalOf(*place.as<ir::Index>()->index);
  Reg count = e_.exact(LLVMAdd, e_.exact(LLVMSub, index.high, index.low), e_.i64(1));
  const Interval values = rangeOfElements(e_, first, count);
  failIf(e_.compare(LLVMIntSGT, values.low, values.high));
  scans_.push_back({&place, values});
  return values;
}

Interval LoopGuard::intervalOfOperation(const ir::Expr& expr) {
  if (const auto known = intervals_.find(&expr); known != intervals_.end()) return known->second;
  Interval values{};
  if (const auto* binary = expr.as<ir::Binary>()) {
    const Interval left = intervalOf(*binary->left);
    values = within(expr.type, apply(binary->op, left, intervalOf(*binary->right)));
  } else if (const auto* negation = expr.as<ir::Unary>()) {
    values = within(expr.type,
                    apply(ir::BinaryOp::Sub, constants({0, 0}), intervalOf(*negation->operand)));
  } else if (const auto* cast = expr.as<ir::Cast>()) {
    values = within(expr.type, intervalOf(*cast->operand));
  } else if (const auto* choice = expr.as<ir::If>()) {
    const Interval then = intervalOf(*choice->then);
    values = hull(then, intervalOf(*choice->otherwise));
  } else if (const auto* block = expr.as<ir::Block>()) {
    values = intervalOf(*block->result);
  } else {
    const ir::Expr& measured = *expr.as<ir::IntrinsicCall>()->arguments[0];
    values.low = values.high = ArrayView(e_, probeArray(measured)).length();
  }
  intervals_.emplace(&expr, values);
  return values;
}

// Intervals are of i64s, so the upper half of the u64s fails the guard.
Interval LoopGuard::single(const Value& value) {
  const ir::TypeKind kind = e_.type(value.type).kind;
  Reg number = e_.resize(wordOf(e_, value), Kind::I64, ir::isSigned(kind));
  if (kind == ir::TypeKind::U64) failIf(e_.compare(LLVMIntSLT, number, e_.i64(0)));
  return {number, number};
}

Interval LoopGuard::hull(Interval a, Interval b) {
  return {e_.select(e_.compare(LLVMIntSLT, a.low, b.low), a.low, b.low),
          e_.select(e_.compare(LLVMIntSGT, a.high, b.high), a.high, b.high)};
}

Interval LoopGuard::within(ir::TypeId type, Interval values) {
  const ir::TypeKind kind = e_.type(type).kind;
  if (kind == ir::TypeKind::I64) return values;
  const std::uint64_t greatest = std::min<std::uint64_t>(ir::greatestValue(kind), INT64_MAX);
  failIf(e_.compare(LLVMIntSLT, values.low, e_.i64(ir::isSigned(kind) ? ~greatest : 0)));
  failIf(e_.compare(LLVMIntSGT, values.high, e_.i64(greatest)));
  return values;
}

// A divisor or a shift is a constant above 0.
Interval LoopGuard::apply(ir::BinaryOp op, Interval left, Interval right) {
  using enum ir::BinaryOp;
  if (op >= WrappingAdd) op = op == WrappingAdd ? Add : op == WrappingSub ? Sub : Mul;
  if (op == Mul && left.low == left.high) std::swap(left, right);
  if (op == Sub) std::swap(right.low, right.high);
  Reg low = apply(op, left.low, right.low);
  if (left.low == left.high && right.low == right.high) return {low, low};
  Reg high = apply(op, left.high, right.high);
  if (op != Mul) return {low, high};
  const Interval ends = hull({low, low}, {high, high});
  if (right.low == right.high) return ends;
  Reg first = apply(op, left.low, right.high);
  Reg second = apply(op, left.high, right.low);
  return hull(ends, hull({first, first}, {second, second}));
}

Reg LoopGuard::apply(ir::BinaryOp op, Reg left, Reg right) {
  if (op == ir::BinaryOp::Div) return e_.binary(LLVMSDiv, left, right);
  if (op == ir::BinaryOp::ShiftRight) return e_.binary(LLVMAShr, left, right);
  const Regs result = withOverflow(e_, op, valueOf(ir::kI64, {left}), valueOf(ir::kI64, {right}));
  failIf(result[1]);
  return result[0];
}

}  // namespace sprout::codegen
