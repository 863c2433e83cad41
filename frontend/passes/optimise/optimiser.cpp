#include "frontend/passes/optimise/optimiser.h"

#include "frontend/ir/clone.h"
#include "frontend/passes/normal_body.h"
#include "frontend/passes/optimise/field_moves.h"
#include "frontend/passes/optimise/fusion.h"
#include "frontend/passes/optimise/map_lookups.h"
#include "frontend/passes/optimise/partial_copies.h"
#include "frontend/passes/ownership.h"

namespace sprout::ir {

Optimiser::Optimiser(Program& program, Layouts& layouts, Binder bind, InlineLimits limits)
    : program_(program),
      layouts_(layouts),
      bind_(std::move(bind)),
      limits_(limits),
      borrowing_(program, layouts, [this](const Call& call) { return calleeOf(call); }) {}

Body Optimiser::finish(Instance instance) {
  const Body& prepared = prepare(instance).body;
  Body body = cloneBody(program_, prepared, {});
  const Function& function = program_.functions[instance.function];
  if (function.kind != FunctionKind::Closure && !function.isInMethodTable) {
    borrowing_.mark(prepared, body);
  }
  borrowLocals(program_, layouts_, body);
  const OwnershipRules rules{
      .needsDrop = [this](TypeId type) { return !layouts_.of(type).isTrivial; },
      .borrowsArgument = std::bind_front(&Optimiser::borrowsArgument, this)};
  moveDeadFields(program_, layouts_, body, rules.borrowsArgument);
  markOwnership(program_, body, rules);
  return body;
}

bool Optimiser::borrowsArgument(const Call& call, std::size_t position) {
  const Expr& argument = *call.arguments[position];
  if (argument.is<Lend>() || layouts_.of(argument.type).isTrivial) return false;
  const Body* callee = calleeOf(call);
  return callee == nullptr || borrowing_.borrows(*callee, position);
}

const Body* Optimiser::calleeOf(const Call& call) {
  const Instance callee = bind_({call.function, call.typeArguments});
  const bool isRuntime = program_.functions[callee.function].kind == FunctionKind::Runtime;
  return isRuntime ? nullptr : &prepare(callee).body;
}

Optimiser::Prepared& Optimiser::prepare(Instance instance) {
  std::unique_ptr<Prepared>& entry = prepared_[instance];
  if (entry) return *entry;
  entry = std::make_unique<Prepared>();
  Prepared& prepared = *entry;
  const Program::Scratch scratch(program_);
  prepared.body = cloneBody(program_, normalBody(program_, instance.function), instance.arguments);
  reuseMapLookups(program_, prepared.body);
  narrowCopies(program_, layouts_, prepared.body);
  inlineCalls(program_, layouts_, prepared.body,
              [this](const CallSite& site) { return choose(site); });
  fuseLoops(program_, layouts_, prepared.body, Overflows::PanicAtOnce);
  prepared.body = lastingCopy(program_, prepared.body);
  prepared.size = countNodes(*prepared.body.root);
  return prepared;
}

const Body* Optimiser::choose(const CallSite& site) {
  const Instance callee = bind_(site.callee);
  if (program_.functions[callee.function].kind == FunctionKind::Runtime) return nullptr;
  std::size_t& writtenSize = writtenSizes_.grownTo(callee.function);
  if (writtenSize == 0) writtenSize = countNodes(*program_.requireBody(callee.function).body.root);
  // Simplifying seldom halves a body, so a large one is not worth preparing to find out.
  const std::size_t limit = limits_.at(site);
  if (writtenSize > 2 * limit) return nullptr;
  Prepared& prepared = prepare(callee);
  prepared.isRecursive |= prepared.size == 0;
  return !prepared.isRecursive && prepared.size <= limit ? &prepared.body : nullptr;
}

}  // namespace sprout::ir
