#include "codegen/lower/loop_guard.h"

#include "codegen/lower/arithmetic.h"
#include "codegen/values/arrays.h"
#include "codegen/values/counting.h"
#include "frontend/ir/places.h"

namespace sprout::codegen {

Reg LoopGuard::staysInRange(ir::LocalId counter, Interval values) {
  counter_ = counter;
  counterValues_ = values;
  for (const ir::Expr* expr : plan_.inRange) {
    if (expr->is<ir::Index>()) {
      probe(*expr);
    } else {
      intervalOf(*expr);
    }
  }
  return outcome();
}

Reg LoopGuard::isUnshared() {
  for (const ir::Expr* array : plan_.unshared) failIf(e_.invert(isUnique(e_, probeArray(*array))));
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

Interval LoopGuard::intervalOf(const ir::Expr& expr) {
  if (const auto known = intervals_.find(&expr); known != intervals_.end()) return known->second;
  const ir::LocalId local = expr.is<ir::Read>() ? ir::localOf(expr) : ir::LocalId();
  if (local && local == counter_) return counterValues_;
  if (plan_.definitions.contains(local)) return intervalOf(*plan_.definitions.at(local));
  Interval interval{};
  if (const auto* binary = expr.as<ir::Binary>()) {
    interval = intervalOf(*binary);
  } else if (const auto* scalar = expr.as<ir::Scalar>()) {
    interval.low = interval.high = e_.i64(scalar->bits);
  } else if (const auto* length = expr.as<ir::IntrinsicCall>()) {
    interval.low = interval.high = ArrayView(e_, probeArray(*length->arguments[0])).length();
  } else {
    interval.low = interval.high = wordOf(e_, probe(expr));
  }
  intervals_.emplace(&expr, interval);
  return interval;
}

Interval LoopGuard::intervalOf(const ir::Binary& binary) {
  const Interval left = intervalOf(*binary.left);
  Interval right = intervalOf(*binary.right);
  const bool isFixed = left.low == left.high && right.low == right.high;
  if (binary.op == ir::BinaryOp::Sub) std::swap(right.low, right.high);
  if (binary.op == ir::BinaryOp::Mul && !isFixed) {
    failIf(e_.compare(LLVMIntSLT, e_.binary(LLVMOr, left.low, right.low), e_.i64(0)));
  }
  Reg low = apply(binary.op, left.low, right.low);
  return {low, isFixed ? low : apply(binary.op, left.high, right.high)};
}

Reg LoopGuard::apply(ir::BinaryOp op, Reg left, Reg right) {
  if (op == ir::BinaryOp::Div) return e_.binary(LLVMSDiv, left, right);
  const Regs result = withOverflow(e_, op, valueOf(ir::kI64, {left}), valueOf(ir::kI64, {right}));
  failIf(result[1]);
  return result[0];
}

}  // namespace sprout::codegen
