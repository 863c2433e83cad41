#include <algorithm>

#include "codegen/lower/function.h"
#include "codegen/lower/intrinsics.h"
#include "codegen/values/arrays.h"
#include "codegen/values/closures.h"
#include "codegen/values/dyn_values.h"
#include "frontend/base/support/internal_error.h"
#include "frontend/ir/places.h"

namespace sprout::codegen {
namespace {

// A small value that is borrowed where it lies is passed as a copy, as it would be in registers.
Reg addressForCallee(Emitter& e, const Value& argument) {
  if (e.shape(argument.type).isInMemory) return argument.address;
  return inMemory(e, snapshot(e, argument)).address;
}

// Returns `calls + 1`. Now and then the runtime checks that the recursion is not endless.
Reg countLoopedCall(Emitter& e, Reg calls, Span span) {
  constexpr std::uint64_t kInterval = 65536;
  Reg next = e.exact(LLVMAdd, calls, e.i64(1));
  if (!span) return next;
  Reg intoInterval = e.binary(LLVMURem, next, e.i64(kInterval));
  e.when(e.compare(LLVMIntEQ, intoInterval, e.i64(0)), Odds::Unlikely, [&] {
    e.callRuntime("check_looped_recursion",
                  {e.site(span), e.binary(LLVMUDiv, calls, e.i64(kInterval))});
  });
  return next;
}

}  // namespace

// The values are evaluated first, and then the Lends are reached.
template <class Borrows>
std::vector<Value> FunctionLowering::emitOperands(ir::ExprList list, Borrows borrows,
                                                  Temporaries& temporaries) {
  std::vector<Value> operands(list.size());
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list[i]->is<ir::Lend>()) continue;
    operands[i] = borrows(i) ? borrowSteadily(*list[i], temporaries) : emit(*list[i]);
  }
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (const auto* lend = list[i]->as<ir::Lend>()) operands[i] = reach(*lend->place);
  }
  return operands;
}

Regs FunctionLowering::pack(ir::ExprList list, std::span<const Value> operands,
                            const MonoFunction* callee) {
  Regs arguments;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list[i]->is<ir::Lend>()) {
      arguments.add(operands[i].address);
    } else if (callee != nullptr && e_.shape(callee->parameter(i).type).isOpaque) {
      arguments.add(addressForCallee(e_, operands[i]));
    } else {
      addArgument(e_, operands[i], arguments);
    }
  }
  return arguments;
}

Regs FunctionLowering::emitAddresses(ir::ExprList list) {
  Temporaries none;
  const auto never = [](std::size_t /*position*/) { return false; };
  Regs arguments;
  for (const Value& operand : emitOperands(list, never, none)) {
    arguments.add(inMemory(e_, operand).address);
  }
  return arguments;
}

Regs FunctionLowering::emitArguments(const ir::Expr& expr, const MonoFunction& callee,
                                     Temporaries& temporaries) {
  const ir::ExprList list = expr.as<ir::Call>()->arguments;
  if (callee.result() != expr.type && !e_.type(callee.result()).hasParameter)
    internalError("{} is bound to a call of another type", callee.name);
  const auto borrows = [&](std::size_t i) {
    return callee.parameter(i).storage == ir::Storage::Borrowed;
  };
  Regs arguments = pack(list, emitOperands(list, borrows, temporaries), &callee);
  if (callee.takesSite) arguments.add(e_.site(expr.span));
  return arguments;
}

Value FunctionLowering::invoke(Callee callee, const ir::Expr& call, Reg context,
                               const Regs& arguments, bool wantsAddress) {
  const ir::TypeId result = call.type;
  const Value outcome =
      wantsAddress || e_.unit.returnsInMemory(result) ? newVariable(e_, result) : Value{};
  Regs all;
  if (context != nullptr) all.add(context);
  if (outcome.address != nullptr) all.add(outcome.address);
  for (Reg argument : arguments) all.add(argument);
  const Regs results = e_.call(callee, all);
  e_.unit.markCall(e_.latestCall(), call.span);
  if (result == ir::kNever) e_.unreachable();
  if (outcome.address == nullptr) return valueOf(result, results);
  return e_.shape(result).isInMemory ? outcome : snapshot(e_, outcome);
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Call& call) {
  const MonoFunction* callee = e_.unit.mono.callee(call);
  if (callee == nullptr)
    return e_.unit.mono.isRuntime(call) ? callRuntime(expr, call) : callDispatched(expr, call);
  Temporaries temporaries;
  const Regs arguments = emitArguments(expr, *callee, temporaries);
  Reg context = e_.unit.convention.contextFor(e_, *callee, call);
  Value result = invoke(e_.unit.function(*callee), expr, context, arguments,
                        e_.shape(callee->result()).isOpaque);
  dropAll(temporaries);
  return result;
}

Value FunctionLowering::callDispatched(const ir::Expr& expr, const ir::Call& call) {
  Regs arguments = emitAddresses(call.arguments);
  arguments.add(e_.site(expr.span));
  return invoke(e_.unit.convention.dispatch(e_, call), expr, nullptr, arguments, true);
}

// The symbol is declared as data, so that LLVM knows nothing about it and it may be called with
// several signatures.
Value FunctionLowering::callForeign(const ir::Expr& expr, const ir::Call& call,
                                    std::string_view symbol) {
  Temporaries temporaries;
  const auto never = [](std::size_t /*position*/) { return false; };
  Regs arguments = pack(call.arguments, emitOperands(call.arguments, never, temporaries));
  Signature signature;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ir::TypeKind kind = e_.type(call.arguments[i]->type).kind;
    if (kind == ir::TypeKind::Array) {
      arguments[i] = ArrayView(e_, valueAt(call.arguments[i]->type, arguments[i])).firstElement();
    } else if (e_.kindOf(arguments[i]) < Kind::I32) {
      arguments[i] = e_.resize(arguments[i], Kind::I32, ir::isSigned(kind));
    }
    signature.parameters.push_back(e_.kindOf(arguments[i]));
  }
  addKinds(e_.shape(expr.type), signature.results);

  Module& module = e_.unit.module;
  const std::string name =
      fmt::format("\1{}", symbol);  // LLVM's mark for a name that it must leave alone.
  Reg address = LLVMGetNamedGlobal(module.get(), name.c_str());
  if (address == nullptr)
    address = LLVMAddGlobal(module.get(), module.type(Kind::I8), name.c_str());
  Value result = valueOf(expr.type, e_.call({address, module.type(signature)}, arguments));
  if (expr.type == ir::kNever) e_.unreachable();
  return result;
}

Value FunctionLowering::callRuntime(const ir::Expr& expr, const ir::Call& call) {
  if (function_.partViews.contains(&expr)) return emitView(expr, function_.partViews.at(&expr));
  if (const ir::Function& callee = e_.unit.mono.program.functions[call.function];
      callee.isForeign()) {
    return callForeign(expr, call, e_.unit.mono.program.symbols.text(callee.linkName));
  }
  Temporaries temporaries;
  const auto always = [](std::size_t /*position*/) { return true; };
  std::vector<Value> operands = emitOperands(call.arguments, always, temporaries);
  const std::optional<Value> original = lendCopyInstead(call.arguments, operands);
  Regs arguments = pack(call.arguments, operands);
  for (Reg& argument : arguments) {
    if (e_.kindOf(argument) == Kind::I8) argument = e_.resize(argument, Kind::I32);
  }
  std::vector<Kind> results;
  addKinds(e_.shape(expr.type), results);

  const auto isFloat = [&](ir::TypeId type) { return ir::isFloat(e_.type(type).kind); };
  RuntimeRole role = expr.type == ir::kNever ? RuntimeRole::Ends : RuntimeRole::Ordinary;
  if (isFloat(expr.type) && std::ranges::all_of(call.arguments, isFloat, &ir::Expr::type)) {
    role = RuntimeRole::Calculates;
  }
  const ir::Program& program = e_.unit.mono.program;
  const std::string_view name = program.symbols.text(program.functions[call.function].name);
  Value result = valueOf(expr.type, e_.callRuntime(name, arguments, results, role));
  if (role == RuntimeRole::Ends) e_.unreachable();
  if (original) store(e_, valueAt(original->type, lentToRuntime_), original->address);
  dropAll(temporaries);
  return result;
}

// LLVM keeps a variable in memory for good once its address is passed. So the runtime is lent a
// copy of the first such word, as it seldom takes more. Gives the place to which the copy must go
// back.
std::optional<Value> FunctionLowering::lendCopyInstead(ir::ExprList list,
                                                       std::span<Value> operands) {
  if (!e_.unit.optimises() || !function_.calls.loopsOften) return std::nullopt;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const auto* lend = list[i]->as<ir::Lend>();
    if (lend == nullptr || ir::hasIndex(*lend->place) ||
        storageOf(ir::localOf(*lend->place)) != ir::Storage::Owned ||
        e_.layout(lend->place->type).size != sizeof(std::uint64_t)) {
      continue;
    }
    if (lentToRuntime_ == nullptr) lentToRuntime_ = e_.stackSlot(Kind::I64);
    store(e_, operands[i], lentToRuntime_);
    return std::exchange(operands[i], valueAt(operands[i].type, lentToRuntime_));
  }
  return std::nullopt;
}

// If the program has only a few closures of this type, the call picks among direct calls of them,
// which LLVM can inline.
Value FunctionLowering::invokeClosure(const ir::Expr& expr, Reg closure, const Regs& arguments) {
  constexpr std::size_t kMaxDirectTargets = 3;
  if (e_.unit.convention.closuresTakeAddresses()) {
    const Signature addresses{std::vector(2 + arguments.size(), Kind::Pointer)};
    return invoke(codeOf(e_, closure, addresses), expr, closure, arguments, true);
  }
  Signature signature{{Kind::Pointer}};
  addResult(e_.unit, expr.type, signature);
  for (Reg argument : arguments) signature.parameters.push_back(e_.kindOf(argument));
  const Callee unknown = codeOf(e_, closure, signature);
  const std::vector<const MonoFunction*>& targets =
      e_.unit.mono.closures[expr.as<ir::ValueCall>()->callee->type];
  if (!function_.callsClosuresDirectly || targets.empty() || targets.size() > kMaxDirectTargets ||
      e_.shape(expr.type).isInMemory) {
    return invoke(unknown, expr, closure, arguments);
  }
  Merge merge;
  for (const MonoFunction* target : targets) {
    const Callee known = e_.unit.function(*target);
    Reg isTarget = target == targets.back()
                       ? e_.constant(Kind::I1, 1)
                       : e_.compare(LLVMIntEQ, unknown.function, known.function);
    e_.when(isTarget, Odds::Even,
            [&] { e_.jump(merge, invoke(known, expr, closure, arguments).parts); });
  }
  return valueOf(expr.type, e_.enter(merge));
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::ValueCall& call) {
  Temporaries temporaries;
  Reg closure = wordOf(e_, borrow(*call.callee, temporaries));
  const auto never = [](std::size_t /*position*/) { return false; };
  const Regs arguments =
      e_.unit.convention.closuresTakeAddresses()
          ? emitAddresses(call.arguments)
          : pack(call.arguments, emitOperands(call.arguments, never, temporaries));
  Value result = invokeClosure(expr, closure, arguments);
  dropAll(temporaries);
  return result;
}

// Likewise if only a few types are behind the `dyn` type.
Value FunctionLowering::invokeMethod(const ir::Expr& expr, Reg cell, const Regs& arguments) {
  constexpr std::size_t kMaxDirectCases = 4;
  const ir::DynCall& call = *expr.as<ir::DynCall>();
  const ir::TypeId type = call.arguments.front()->type;
  const std::size_t cases = e_.unit.mono.dynCases[type].size();
  const bool isDirect = function_.callsClosuresDirectly && cases <= kMaxDirectCases &&
                        !e_.shape(expr.type).isInMemory;
  if (!isDirect && cases != 0) return invoke(methodOf(e_, call, cell), expr, nullptr, arguments);
  const std::vector<MonoFunction*> targets = e_.unit.mono.targetsOf(call);
  Merge merge;
  forDynCase(e_, type, cell, [&](std::size_t position) {
    const Callee known = e_.unit.function(*targets[position]);
    e_.jump(merge, invoke(known, expr, nullptr, arguments).parts);
  });
  return valueOf(expr.type, e_.enter(merge));
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::DynCall& call) {
  Temporaries temporaries;
  const auto borrows = [&](std::size_t i) { return call.passing[i] == 'r'; };
  const std::vector<Value> operands = emitOperands(call.arguments, borrows, temporaries);
  Regs arguments = pack(call.arguments, operands);
  arguments.add(e_.site(expr.span));
  Value result = invokeMethod(expr, wordOf(e_, operands.front()), arguments);
  dropAll(temporaries);
  return result;
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::IntrinsicCall& call) {
  if (function_.partViews.contains(&expr)) return emitView(expr, function_.partViews.at(&expr));
  if (function_.stackArrays.contains(&expr)) return emitStackArray(expr);
  Temporaries temporaries;
  const auto borrows = [&](std::size_t i) { return ir::describe(call.intrinsic).borrows(i); };
  Value result = applyIntrinsic(e_, expr, emitOperands(call.arguments, borrows, temporaries));
  dropAll(temporaries);
  return result;
}

// Compiles a self call in tail position, also inside a constructor, as a jump to the function's
// start. Returns false if `expr` is no such call.
bool FunctionLowering::emitTailCall(const ir::Expr& expr) {
  if (iterations_.head == nullptr) return false;
  // The next iteration would overwrite the copy that `borrowSteadily` makes of such an argument.
  const auto needsRoom = [&](const ir::Expr* argument) {
    return e_.shape(argument->type).isInMemory && mayMove(*argument);
  };
  const auto isTailCall = [&](const ir::Expr* part) {
    return function_.tailCalls.contains(part) &&
           std::ranges::none_of(part->as<ir::Call>()->arguments, needsRoom);
  };
  const auto* record = expr.as<ir::Construct>();
  if (record != nullptr ? std::ranges::none_of(record->fields, isTailCall) : !isTailCall(&expr)) {
    return false;
  }

  Temporaries none;
  Regs next;
  Reg nextHole = hole_;
  if (record == nullptr) {
    next = emitArguments(expr, function_, none);
  } else {
    std::vector<Value> fields(record->fields.size());
    const std::size_t open =
        std::ranges::find_if(record->fields, isTailCall) - record->fields.begin();
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (i == open) next = emitArguments(*record->fields[i], function_, none);
      if (i != open) fields[i] = emit(*record->fields[i]);
    }
    Reg cell = spares_.obtain(cellSizeOf(e_.shape(expr.type), record->variant));
    const Value built = construct(e_, expr.type, record->variant, fields, cell);
    initialise(e_, built, hole_);
    nextHole = fieldOf(e_, built, record->variant, open).address;
  }
  if (nextHole != nullptr) {
    Reg cells = iterations_.values[next.size()];
    next.add(record != nullptr ? countLoopedCall(e_, cells, expr.span) : cells);
    next.add(nextHole);
  }
  releaseOnWayTo(exit_);
  e_.repeat(iterations_, next);
  return true;
}

}  // namespace sprout::codegen
