#include "codegen/lower/function.h"

#include <algorithm>

#include "codegen/values/closures.h"
#include "codegen/values/counting.h"
#include "frontend/ir/places.h"

namespace sprout::codegen {

FunctionLowering::FunctionLowering(Emitter& e, const MonoFunction& function, DebugInfo* debugInfo)
    : e_(e),
      function_(function),
      locals_(function.body.locals.size()),
      isOnStack_(function.body.locals.size()),
      labels_(function.body.labelCount),
      spares_(e),
      dropTable_(e, function.body),
      debugInfo_(debugInfo) {}

void FunctionLowering::run() {
  chooseStackLocals();
  bindParameters();
  if (debugInfo_ != nullptr && debugInfo_->describes(function_)) {
    debug_ = std::make_unique<FunctionDebugInfo>(*debugInfo_, e_, function_);
    for (const ir::LocalId local : function_.body.parameters) showToDebugger(local);
    for (const ir::LocalId local : function_.body.captures) showToDebugger(local);
    debug_->moveTo(function_.body.root->span);
  }
  emitTo(*function_.body.root, exit_);
}

void FunctionLowering::chooseStackLocals() {
  forEachNode(*function_.body.root, [&](const ir::Expr& expr) {
    if (const ir::Expr* place = changedPlace(expr)) isOnStack_[ir::localOf(*place).index] = true;
  });
}

void FunctionLowering::bindContext(Reg context) {
  openTypes_ = e_.unit.convention.enter(e_, function_, context);
  e_.openTypes = openTypes_.get();
  if (!function_.isClosure) return;
  if (function_.takesSite) e_.callerSite = capturedSite(e_, context);
  const std::vector<Value> captures = e_.unit.convention.capturesOf(e_, function_, context);
  for (std::size_t i = 0; i < captures.size(); ++i)
    locals_[function_.body.captures[i]] = captures[i];
}

Value FunctionLowering::takeParameter(ir::LocalId local, std::span<const Reg>& rest) {
  const ir::TypeId type = function_.body.locals[local].type;
  const bool isLent = storageOf(local) == ir::Storage::Lent;
  if (!isLent && !takesAddresses(e_.unit, function_)) {
    const Value value = takeArgument(e_, type, rest);
    // The bytes of a borrowed argument are still the caller's.
    const bool needsSlot = storageOf(local) == ir::Storage::Borrowed && isOnStack_[local.index];
    return needsSlot ? snapshot(e_, value) : value;
  }
  const Value value = valueAt(type, std::exchange(rest, rest.subspan(1))[0]);
  return isLent || e_.shape(type).isInMemory ? value : snapshot(e_, value);
}

void FunctionLowering::bindParameters() {
  const ir::Body& body = function_.body;
  Regs received = e_.parameters();
  std::span<const Reg> rest = received;
  const auto takeOne = [&] { return std::exchange(rest, rest.subspan(1))[0]; };
  if (function_.takesContext()) bindContext(takeOne());
  if (takesAddresses(e_.unit, function_) || e_.unit.returnsInMemory(function_.result()))
    resultAddress_ = takeOne();

  // A large argument lies in the frame of its caller, which for a loop would be the same frame.
  const auto isLarge = [&](ir::LocalId local) {
    return storageOf(local) != ir::Storage::Lent && e_.shape(body.locals[local].type).isInMemory;
  };
  if (!function_.tailCalls.empty() && std::ranges::none_of(body.parameters, isLarge)) {
    Regs first(rest);
    if (function_.buildsResultInLoop) {
      firstResult_ = newVariable(e_, function_.result());
      first.add(e_.i64(0));  // Counts the cells that have been built.
      first.add(firstResult_.address);
    }
    iterations_ = e_.beginCycle(first);
    rest = iterations_.values;
    if (function_.buildsResultInLoop) hole_ = rest.back();
  }

  for (const ir::LocalId local : body.parameters) define(local, takeParameter(local, rest));
  if (function_.takesSite && !function_.isClosure) e_.callerSite = takeOne();
}

// A value in memory becomes the local's own slot.
void FunctionLowering::define(ir::LocalId local, const Value& value) {
  const bool isListed = dropTable_.contains(local);
  locals_[local] = isOnStack_[local.index] || isListed ? inMemory(e_, value) : value;
  if (isListed) dropTable_.setAddress(local, locals_[local].address);
}

void FunctionLowering::dropLocals(ir::LocalList locals) {
  for (const ir::LocalId local : dropTable_.dropListed(locals)) {
    if (!function_.stackArrayNames.contains(local)) drop(e_, locals_[local]);
    hideFromDebugger(local);
  }
}

void FunctionLowering::showToDebugger(ir::LocalId local) {
  if (debug_) debug_->declare(local, locals_[local], isOnStack_[local.index]);
}

void FunctionLowering::hideFromDebugger(ir::LocalId local) {
  if (debug_) debug_->forget(local);
}

void FunctionLowering::returnValue(const Value& value) {
  if (resultAddress_ != nullptr) {
    initialise(e_, value, resultAddress_);
    e_.leave({});
  } else if (hole_ != nullptr) {
    initialise(e_, value, hole_);
    e_.leave(snapshot(e_, firstResult_).parts);
  } else {
    e_.leave(value.parts);
  }
}

}  // namespace sprout::codegen
