#pragma once

// Writes the guard of a versioned loop. It works out the least and greatest value that each planned
// operand takes in any iteration, and gives up, with no effect, at the first thing that is not in
// order.

#include "codegen/values/values.h"

namespace sprout::codegen {

struct Interval {
  Reg low;
  Reg high;
};

class LoopGuard {
 public:
  LoopGuard(Emitter& e, const LoopPlan& plan, const IdVector<ir::LocalId, Value>& locals)
      : e_(e), plan_(plan), locals_(locals), failure_(e.newBlock()) {}

  // Each guard answers one of these, as a condition.
  Reg staysInRange(ir::LocalId counter, Interval values);
  Reg isUnshared();

 private:
  Reg outcome();
  void failIf(Reg condition);
  Value probe(const ir::Expr& place);
  Value probeArray(const ir::Expr& place);
  Interval intervalOf(const ir::Expr& expr);
  Interval intervalOf(const ir::Binary& binary);
  Reg apply(ir::BinaryOp op, Reg left, Reg right);

  Emitter& e_;
  const LoopPlan& plan_;
  const IdVector<ir::LocalId, Value>& locals_;
  BasicBlock failure_;
  ir::LocalId counter_;
  Interval counterValues_{};
  HashMap<const ir::Expr*, Interval> intervals_;
  HashMap<const ir::Expr*, Value> places_;
};

}  // namespace sprout::codegen
