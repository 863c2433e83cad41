#include "codegen/lower/function.h"
#include "codegen/lower/loop_guard.h"
#include "codegen/lower/vector_loop.h"
#include "codegen/values/arrays.h"

namespace sprout::codegen {
namespace {

// A loop may panic long before its end, so it must not run out of memory for what it never makes.
constexpr std::uint64_t kMostBytesReserved = std::uint64_t{64} << 20;
// With fewer iterations, calling a vector loop and running its guard costs more than it saves.
constexpr std::uint64_t kLeastVectorIterations = 64;

}  // namespace

void FunctionLowering::emitIteration(const ir::Expr& body) {
  spares_.inRegion(nullptr, [&] { drop(e_, emit(body)); });
}

void FunctionLowering::emitIteration(const ir::CountedLoop& loop, Reg counter) {
  define(loop.counter, valueOf(ir::kI64, {counter}));
  emitIteration(*loop.body);
}

void FunctionLowering::emitIterations(const ir::CountedLoop& loop, Reg start, Reg end,
                                      bool inclusive) {
  const auto iteration = [&](Reg counter) { emitIteration(loop, counter); };
  if (!function_.unrolledLoops.contains(loop.body) || !knownInteger(start) || !knownInteger(end)) {
    return e_.countFrom(start, end, inclusive, iteration);
  }
  const std::int64_t count = *knownInteger(end) - *knownInteger(start) + (inclusive ? 1 : 0);
  for (std::int64_t i = 0; i < count; ++i) iteration(e_.i64(*knownInteger(start) + i));
}

const LoopPlan* FunctionLowering::planOf(const ir::Expr& body) const {
  const auto planned = function_.loopPlans.find(&body);
  return planned != function_.loopPlans.end() ? &planned->second : nullptr;
}

// Runs `emitLoop`, without the planned checks, if the arrays are ready by now.
void FunctionLowering::emitFastVersion(const LoopPlan& plan, Interval counters,
                                       const std::function<void()>& emitLoop) {
  e_.when(LoopGuard(e_, plan, locals_).areArraysReady(counters), Odds::Likely, [&] {
    unshared_.insert(plan.unshared.begin(), plan.unshared.end());
    inRange_.insert(plan.inRange.begin(), plan.inRange.end());
    for (const FilledArray& array : plan.filled) {
      hasRoom_.insert(array.places.begin(), array.places.end());
    }
    emitLoop();
    unshared_.clear();
    inRange_.clear();
    hasRoom_.clear();
  });
}

void FunctionLowering::flow(const ir::Loop& loop, Destination& /*destination*/) {
  const Cycle checked = e_.beginCycle({});
  if (const LoopPlan* plan = planOf(*loop.body)) {
    emitFastVersion(*plan, {}, [&] {
      const Cycle fast = e_.beginCycle({});
      emitIteration(*loop.body);
      e_.repeat(fast, {});
    });
  }
  emitIteration(*loop.body);
  e_.repeat(checked, {});
}

void FunctionLowering::emitSetup(const ir::Expr& body, Interval counters) {
  const auto setup = function_.loopSetups.find(&body);
  if (setup == function_.loopSetups.end()) return;
  for (const ir::Expr* array : setup->second.unshared)
    ArrayView(e_, reachLastStep(*array)).unshare();
  for (const FilledArray& filled : setup->second.filled) {
    const ir::Expr& array = *filled.places.front();
    const std::uint64_t bytes = e_.layout(e_.type(array.type).element()).size * filled.mostPushes;
    Reg later = e_.intrinsic("llvm.umin", {Kind::I64},
                             {e_.binary(LLVMSub, counters.high, counters.low),
                              e_.i64(kMostBytesReserved / (bytes + 1))})[0];
    Reg iterations = e_.exact(LLVMAdd, later, e_.i64(1));
    ArrayView(e_, reachLastStep(array))
        .reserve(e_.exact(LLVMMul, iterations, e_.i64(filled.mostPushes)));
  }
}

// Gives the counter from which the loop must go on, unless it has jumped to `done`.
Reg FunctionLowering::emitVectorVersion(const ir::CountedLoop& loop, Reg start, Reg end,
                                        BasicBlock done) {
  if (!function_.vectorPlans.contains(loop.body)) return start;
  Reg isLong =
      e_.compare(LLVMIntUGE, e_.binary(LLVMSub, end, start), e_.i64(kLeastVectorIterations));
  return e_.unless(isLong, start, [&] {
    return e_.unless(hasWideVectors(e_), start, [&] {
      Reg next = VectorLoop(function_, loop).emitCall(*this, start, end);
      if (!loop.inclusive) {
        e_.when(e_.compare(LLVMIntSGE, next, end), Odds::Likely, [&] { e_.jump(done); });
      }
      return next;
    });
  });
}

// The loop has at least one iteration.
void FunctionLowering::emitVersions(const ir::CountedLoop& loop, Reg start, Reg end,
                                    BasicBlock done) {
  Reg last = loop.inclusive ? end : e_.exact(LLVMSub, end, e_.i64(1));
  emitSetup(*loop.body, {start, last});
  start = emitVectorVersion(loop, start, end, done);
  const LoopPlan* plan = planOf(*loop.body);
  if (plan == nullptr) return emitIterations(loop, start, end, loop.inclusive);

  Reg staysInRange = LoopGuard(e_, *plan, locals_).staysInRange(loop.counter, {start, last});
  const auto tryFastVersion = [&](Reg counter) {
    e_.when(staysInRange, Odds::Likely, [&] {
      emitFastVersion(*plan, {counter, last}, [&] {
        emitIterations(loop, counter, end, loop.inclusive);
        e_.jump(done);
      });
    });
  };
  // Only an iteration that unshares an array is likely to change the guard's answer.
  if (plan->unshared.empty()) {
    tryFastVersion(start);
    return emitIterations(loop, start, end, loop.inclusive);
  }
  e_.countFrom(start, end, loop.inclusive, [&](Reg counter) {
    tryFastVersion(counter);
    emitIteration(loop, counter);
  });
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::CountedLoop& loop) {
  Reg start = emitWord(*loop.start);
  Reg end = emitWord(*loop.end);
  BasicBlock done = e_.newBlock();
  e_.when(e_.compare(loop.inclusive ? LLVMIntSLE : LLVMIntSLT, start, end), Odds::Even,
          [&] { emitVersions(loop, start, end, done); });
  e_.jump(done);
  e_.enter(done);
  return {expr.type};
}

}  // namespace sprout::codegen
