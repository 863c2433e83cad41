#include "codegen/lower/function.h"
#include "codegen/lower/loop_guard.h"

namespace sprout::codegen {

void FunctionLowering::emitRound(const ir::Expr& body) {
  spares_.inRegion(nullptr, [&] { drop(e_, emit(body)); });
}

// If the loop has a plan, guards `emitLoop`, which is told to leave out the planned checks. The
// position is then where the guard fails.
void FunctionLowering::emitFastVersion(const ir::Expr& body, ir::LocalId counter, Interval values,
                                       const std::function<void()>& emitLoop) {
  const auto planned = function_.loopPlans.find(&body);
  if (planned == function_.loopPlans.end()) return;
  const LoopPlan& plan = planned->second;
  BasicBlock failure = e_.newBlock();
  LoopGuard(e_, plan, locals_, counter, values, failure).write();
  unshared_.insert(plan.unshared.begin(), plan.unshared.end());
  inRange_.insert(plan.inRange.begin(), plan.inRange.end());
  emitLoop();
  unshared_.clear();
  inRange_.clear();
  e_.enter(failure);
}

void FunctionLowering::flow(const ir::Loop& loop, Destination& /*destination*/) {
  const Cycle checked = e_.beginCycle({});
  emitFastVersion(*loop.body, {}, {}, [&] {
    const Cycle fast = e_.beginCycle({});
    emitRound(*loop.body);
    e_.repeat(fast, {});
  });
  emitRound(*loop.body);
  e_.repeat(checked, {});
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::CountedLoop& loop) {
  Reg start = emitWord(*loop.start);
  Reg end = emitWord(*loop.end);
  const auto round = [&](Reg counter) {
    define(loop.counter, valueOf(ir::kI64, {counter}));
    emitRound(*loop.body);
  };
  BasicBlock done = e_.newBlock();
  e_.when(e_.compare(loop.inclusive ? LLVMIntSLE : LLVMIntSLT, start, end), Odds::Even, [&] {
    Reg last = loop.inclusive ? end : e_.exact(LLVMSub, end, e_.i64(1));
    e_.countFrom(start, end, loop.inclusive, [&](Reg counter) {
      emitFastVersion(*loop.body, loop.counter, {counter, last}, [&] {
        e_.countFrom(counter, end, loop.inclusive, round);
        e_.jump(done);
      });
      round(counter);
    });
  });
  e_.jump(done);
  e_.enter(done);
  return {expr.type};
}

}  // namespace sprout::codegen
