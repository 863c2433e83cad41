#include "codegen/lower/vector_loop.h"

#include <fmt/core.h>

#include "codegen/lower/loop_guard.h"

namespace sprout::codegen {
namespace {

// The guard reads a strip's elements, and they must still be in the nearest cache for the loop.
constexpr std::uint64_t kStripLength = 2048;

}  // namespace

VectorLoop::VectorLoop(const MonoFunction& function, const ir::CountedLoop& loop)
    : function_(function), loop_(loop), plan_(function.vectorPlans.at(loop.body)) {
  HashSet<ir::LocalId> seen{loop.counter};
  forEachNode(*loop.body, [&](const ir::Expr& expr) {
    if (const auto* let = expr.as<ir::Let>()) seen.insert(let->local);
    const auto* read = expr.as<ir::Read>();
    if (read != nullptr && seen.insert(read->local).second) variables_.push_back(read->local);
  });
}

Signature VectorLoop::signature(Emitter& e) const {
  Signature signature{{Kind::I64, Kind::I64}, {Kind::I64}};
  for (const ir::LocalId local : variables_) {
    addKinds(e.shape(function_.body.locals[local].type), signature.parameters);
  }
  for (const ir::Expr* place : plan_.results) addKinds(e.shape(place->type), signature.results);
  return signature;
}

// Small variables are passed as copies, so that the caller can still keep them in registers.
Reg VectorLoop::emitCall(FunctionLowering& caller, Reg start, Reg end) const {
  Emitter& e = caller.e_;
  Regs arguments;
  arguments.add(start);
  arguments.add(end);
  for (const ir::LocalId local : variables_) addArgument(e, caller.locals_[local], arguments);
  const Callee callee =
      e.unit.helper(fmt::format("{}.loop{}", function_.name, loop_.counter.index), signature(e),
                    Inlining::Never, [copy = *this](Emitter& inner) { copy.write(inner); });
  const Regs results = e.call(callee, arguments);
  for (std::size_t i = 0; i < plan_.results.size(); ++i) {
    const ir::Expr& place = *plan_.results[i];
    store(e, valueOf(place.type, {results[i + 1]}), caller.reach(place).address);
  }
  // LLVM needs the counter's least value to remove checks from the loop that goes on.
  return e.intrinsic("llvm.smax", {Kind::I64}, {start, results[0]})[0];
}

void VectorLoop::write(Emitter& e) const {
  allowWideVectors(e);
  FunctionLowering lowering(e, function_, nullptr);
  lowering.chooseStackLocals();
  const Regs parameters = e.parameters();
  std::span<const Reg> rest = std::span<const Reg>(parameters).subspan(2);
  for (const ir::LocalId local : variables_) {
    lowering.locals_[local] = inMemory(e, takeArgument(e, function_.body.locals[local].type, rest));
  }
  const auto leaveAt = [&](Reg counter) {
    Regs results;
    results.add(counter);
    for (const ir::Expr* place : plan_.results) results.add(lowering.emitWord(*place));
    e.leave(results);
  };

  const Cycle strips = e.beginCycle({parameters[0]});
  Reg start = strips.values[0];
  Reg left = e.binary(LLVMSub, parameters[1], start);
  Reg end = e.exact(LLVMAdd, start,
                    e.intrinsic("llvm.umin", {Kind::I64}, {left, e.i64(kStripLength)})[0]);
  const Interval counters{start, e.exact(LLVMSub, end, e.i64(1))};
  e.when(LoopGuard(e, plan_, lowering.locals_).staysInRange(loop_.counter, counters), Odds::Likely,
         [&] {
           lowering.emitFastVersion(plan_, counters, [&] {
             lowering.emitIterations(loop_, start, end, false);
             e.when(e.compare(LLVMIntEQ, end, parameters[1]), Odds::Even, [&] { leaveAt(end); });
             e.repeat(strips, {end});
           });
         });
  leaveAt(start);
}

}  // namespace sprout::codegen
