#include "codegen/shared/shared_convention.h"

#include <algorithm>

#include "codegen/shared/witnesses.h"
#include "codegen/values/closures.h"

namespace sprout::codegen {
namespace {

constexpr std::uint64_t kDictionaryOffset = kClosureHeaderSize;

Reg lookUpCallee(Emitter& e, ir::Instance callee, const std::function<Reg(ir::InstanceId)>& ask) {
  MonoProgram& mono = e.unit.mono;
  const ir::TypeId tuple = mono.program.types.tuple(callee.arguments);
  return e.on(tuple).ask(e, tuple, [&](ir::TypeId arguments) {
    return ask(mono.collected({callee.function, e.type(arguments).arguments}));
  });
}

std::uint64_t offsetOfCaptures(const ir::Layout& captures) {
  return alignedTo(kDictionaryOffset + bytesOf(Kind::Pointer), captures.alignment);
}

CellSizer closureSizer(Emitter& e) {
  return [&e](ir::TypeId captures) {
    const ir::Layout& layout = e.layout(captures);
    const std::uint64_t alignment =
        std::max<std::uint64_t>(layout.alignment, bytesOf(Kind::Pointer));
    return CellSize{alignedTo(offsetOfCaptures(layout) + layout.size, alignment), alignment};
  };
}

Value capturesIn(Emitter& e, ir::TypeId tuple, Reg object) {
  Reg offset = e.on(tuple).ask(
      e, tuple, [&](ir::TypeId concrete) { return e.i64(offsetOfCaptures(e.layout(concrete))); });
  return valueAt(tuple, e.element(object, offset, 1));
}

ir::TypeId typeOfCaptures(Emitter& e, const MonoFunction& code) {
  std::vector<ir::TypeId> types;
  types.reserve(code.body.captures.size());
  for (const ir::LocalId local : code.body.captures) types.push_back(code.body.locals[local].type);
  return e.unit.mono.program.types.tuple(types);
}

}  // namespace

std::unique_ptr<TypeOperations> SharedConvention::enter(Emitter& e, const MonoFunction& function,
                                                        Reg context) {
  if (!function.isShared()) return nullptr;
  Reg dictionary =
      function.isClosure ? e.load(Kind::Pointer, e.offset(context, kDictionaryOffset)) : context;
  return std::make_unique<WitnessTables>(e, dictionaries_, function, dictionary);
}

Reg SharedConvention::contextFor(Emitter& e, const MonoFunction& callee, const ir::Call& call) {
  return callee.isShared() ? dictionaryFor(e, {call.function, call.typeArguments}) : nullptr;
}

void SharedConvention::writeThunk(Emitter& e, ir::InstanceId instance) {
  MonoProgram& mono = e.unit.mono;
  const MonoFunction& target = mono.codeOf(instance);
  const std::size_t count = target.body.parameters.size();
  const bool returnsInMemory = e.unit.returnsInMemory(target.result());
  Regs arguments;
  if (target.isShared()) arguments.add(dictionaries_.addressOf(instance));
  if (returnsInMemory) arguments.add(e.parameter(0));
  for (std::size_t i = 0; i < count; ++i) {
    if (target.parameter(i).storage == ir::Storage::Lent) {
      arguments.add(e.parameter(1 + i));
    } else {
      addArgument(e, valueAt(target.parameter(i).type, e.parameter(1 + i)), arguments);
    }
  }
  if (target.takesSite) arguments.add(e.parameter(1 + count));
  const Regs results = e.call(e.unit.function(target), arguments);
  if (!returnsInMemory) initialise(e, valueOf(target.result(), results), e.parameter(0));

  const ir::TypeList types = mono.table.instances[instance].arguments;
  for (std::size_t i = 0; i < count; ++i) {
    if (target.parameter(i).storage != ir::Storage::Borrowed) continue;
    const ir::TypeId type = mono.program.types.substitute(target.parameter(i).type, types);
    drop(e, valueAt(type, e.parameter(1 + i)));
  }
  e.leave({});
}

void SharedConvention::writeDestroyer(Emitter& e, const MonoFunction& code) {
  Reg object = e.parameter(0);
  const auto openTypes = enter(e, code, object);
  e.openTypes = openTypes.get();
  const ir::TypeId tuple = typeOfCaptures(e, code);
  writeDestroy(e, true, [&](Reg depth) {
    drop(e, capturesIn(e, tuple, object), depth);
    deallocateFor(e, object, tuple, closureSizer(e));
  });
}

Reg SharedConvention::dictionaryFor(Emitter& e, ir::Instance callee) {
  return lookUpCallee(e, callee, [&](ir::InstanceId id) { return dictionaries_.addressOf(id); });
}

Callee SharedConvention::dispatch(Emitter& e, const ir::Call& call) {
  Signature signature{std::vector(1 + call.arguments.size(), Kind::Pointer)};
  signature.parameters.push_back(Kind::I32);
  Reg thunk = lookUpCallee(e, {call.function, call.typeArguments}, [&](ir::InstanceId id) {
    const std::string name = "thunk." + e.unit.mono.functions[id].name;
    const auto write = [this, id](Emitter& inner) { writeThunk(inner, id); };
    return e.unit.helper(name, signature, Inlining::Allowed, write).function;
  });
  return {thunk, e.module().type(signature)};
}

Value SharedConvention::makeClosure(Emitter& e, const ir::Expr& expr,
                                    std::span<const Value> captures) {
  MonoProgram& mono = e.unit.mono;
  const ir::Closure& closure = *expr.as<ir::Closure>();
  const MonoFunction& code = mono.callee(closure);
  if (!code.isShared()) return Convention::makeClosure(e, expr, captures);
  const ir::TypeId tuple =
      mono.program.types.substitute(typeOfCaptures(e, code), closure.typeArguments);
  const Callee destroyer =
      e.unit.helper("destroy.closure." + code.name, destroySignature(), Inlining::Never,
                    [this, &code](Emitter& inner) { writeDestroyer(inner, code); });

  Reg object = allocateFor(e, tuple, closureSizer(e));
  writeClosureHeader(e, object, e.site(expr.span), e.unit.function(code), destroyer);
  e.store(dictionaryFor(e, {closure.function, closure.typeArguments}),
          e.offset(object, kDictionaryOffset));
  const Value held = capturesIn(e, tuple, object);
  for (std::size_t i = 0; i < captures.size(); ++i) {
    initialise(e, captures[i], fieldOf(e, held, 0, i).address);
  }
  return valueOf(expr.type, {object});
}

std::vector<Value> SharedConvention::capturesOf(Emitter& e, const MonoFunction& code, Reg object) {
  if (!code.isShared()) return Convention::capturesOf(e, code, object);
  const Value held = capturesIn(e, typeOfCaptures(e, code), object);
  std::vector<Value> captures;
  captures.reserve(code.body.captures.size());
  for (std::size_t i = 0; i < code.body.captures.size(); ++i) {
    captures.push_back(fieldOf(e, held, 0, i));
  }
  return captures;
}

}  // namespace sprout::codegen
