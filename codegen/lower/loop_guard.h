#pragma once

// Writes the guard of a versioned loop. It works out the least and greatest value that each planned
// operand takes in any iteration, and gives up, with no effect, at the first thing that is not in
// order.

#include <vector>

#include "codegen/lower/element_ranges.h"
#include "codegen/values/values.h"

namespace sprout::codegen {

class LoopGuard {
 public:
  LoopGuard(Emitter& e, const LoopPlan& plan, const IdVector<ir::LocalId, Value>& locals)
      : e_(e), plan_(plan), locals_(locals), failure_(e.newBlock()) {}

  // Each guard answers one of these, as a condition.
  Reg staysInRange(ir::LocalId counter, Interval values);
  // Whether the arrays are unshared, and have room for the iterations with these counters.
  Reg areArraysReady(Interval counters);

 private:
  struct PlaceValues {
    const ir::Expr* place;
    Interval values;
  };

  Reg outcome();
  void failIf(Reg condition);
  Value probe(const ir::Expr& place);
  Value probeArray(const ir::Expr& place);
  void checkUpdate(const ir::Update& update);
  Interval intervalOf(const ir::Expr& expr);
  Interval intervalOfLocal(const ir::Expr& read);
  Interval intervalOfPlace(const ir::Expr& place);
  Interval intervalOfOperation(const ir::Expr& expr);
  Interval constants(KnownRange range) { return {e_.i64(range.low), e_.i64(range.high)}; }
  Interval single(const Value& value);
  Interval hull(Interval a, Interval b);
  Interval within(ir::TypeId type, Interval values);
  Interval apply(ir::BinaryOp op, Interval left, Interval right);
  Reg apply(ir::BinaryOp op, Reg left, Reg right);

  Emitter& e_;
  const LoopPlan& plan_;
  const IdVector<ir::LocalId, Value>& locals_;
  BasicBlock failure_;
  ir::LocalId counter_;
  Interval counterValues_{};
  HashMap<const ir::Expr*, Interval> intervals_;
  HashMap<const ir::Expr*, Value> places_;
  std::vector<PlaceValues> scans_;
  std::vector<PlaceValues> totals_;
};

}  // namespace sprout::codegen
