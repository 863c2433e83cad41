#include "codegen/lower/function.h"
#include "codegen/lower/loop_guard.h"

namespace sprout::codegen {

void FunctionLowering::emitIteration(const ir::Expr& body) {
  spares_.inRegion(nullptr, [&] { drop(e_, emit(body)); });
}

const LoopPlan* FunctionLowering::planOf(const ir::Expr& body) const {
  const auto planned = function_.loopPlans.find(&body);
  return planned != function_.loopPlans.end() ? &planned->second : nullptr;
}

// Runs `emitLoop`, without the planned checks, if the arrays are unshared by now.
void FunctionLowering::emitFastVersion(const LoopPlan& plan,
                                       const std::function<void()>& emitLoop) {
  e_.when(LoopGuard(e_, plan, locals_).isUnshared(), Odds::Likely, [&] {
    unshared_.insert(plan.unshared.begin(), plan.unshared.end());
    inRange_.insert(plan.inRange.begin(), plan.inRange.end());
    emitLoop();
    unshared_.clear();
    inRange_.clear();
  });
}

void FunctionLowering::flow(const ir::Loop& loop, Destination& /*destination*/) {
  const Cycle checked = e_.beginCycle({});
  if (const LoopPlan* plan = planOf(*loop.body)) {
    emitFastVersion(*plan, [&] {
      const Cycle fast = e_.beginCycle({});
      emitIteration(*loop.body);
      e_.repeat(fast, {});
    });
  }
  emitIteration(*loop.body);
  e_.repeat(checked, {});
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::CountedLoop& loop) {
  Reg start = emitWord(*loop.start);
  Reg end = emitWord(*loop.end);
  const auto iteration = [&](Reg counter) {
    define(loop.counter, valueOf(ir::kI64, {counter}));
    emitIteration(*loop.body);
  };
  BasicBlock done = e_.newBlock();
  e_.when(e_.compare(loop.inclusive ? LLVMIntSLE : LLVMIntSLT, start, end), Odds::Even, [&] {
    const LoopPlan* plan = planOf(*loop.body);
    if (plan == nullptr) return e_.countFrom(start, end, loop.inclusive, iteration);
    Reg last = loop.inclusive ? end : e_.exact(LLVMSub, end, e_.i64(1));
    Reg staysInRange = LoopGuard(e_, *plan, locals_).staysInRange(loop.counter, {start, last});
    e_.countFrom(start, end, loop.inclusive, [&](Reg counter) {
      e_.when(staysInRange, Odds::Likely, [&] {
        emitFastVersion(*plan, [&] {
          e_.countFrom(counter, end, loop.inclusive, iteration);
          e_.jump(done);
        });
      });
      iteration(counter);
    });
  });
  e_.jump(done);
  e_.enter(done);
  return {expr.type};
}

}  // namespace sprout::codegen
