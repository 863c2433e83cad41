#include "codegen/values/convention.h"

#include "codegen/values/closures.h"
#include "frontend/base/support/internal_error.h"

namespace sprout::codegen {

std::unique_ptr<TypeOperations> Convention::enter(Emitter& /*e*/, const MonoFunction& /*function*/,
                                                  Reg /*context*/) {
  return nullptr;
}

Reg Convention::contextFor(Emitter& /*e*/, const MonoFunction& /*callee*/,
                           const ir::Call& /*call*/) {
  return nullptr;
}

Callee Convention::dispatch(Emitter& /*e*/, const ir::Call& /*call*/) {
  internalError("a call in a specialised body has no callee");
}

Value Convention::makeClosure(Emitter& e, const ir::Expr& expr, std::span<const Value> captures) {
  const MonoFunction& code = e.unit.mono.callee(*expr.as<ir::Closure>());
  return codegen::makeClosure(e, expr.type, code, captures, expr.span);
}

std::vector<Value> Convention::capturesOf(Emitter& e, const MonoFunction& code, Reg object) {
  return codegen::capturesOf(e, code, object);
}

bool takesAddresses(const Unit& unit, const MonoFunction& function) {
  return function.isClosure && unit.convention.closuresTakeAddresses();
}

Signature signatureOf(Unit& unit, const MonoFunction& function) {
  Signature signature;
  if (takesAddresses(unit, function))
    return {std::vector(2 + function.body.parameters.size(), Kind::Pointer)};
  if (function.takesContext()) signature.parameters.push_back(Kind::Pointer);
  addResult(unit, function.result(), signature);
  for (const ir::LocalId id : function.body.parameters) {
    const ir::Local& local = function.body.locals[id];
    if (local.storage == ir::Storage::Lent) {
      signature.parameters.push_back(Kind::Pointer);
    } else {
      addKinds(unit.shapes.of(local.type), signature.parameters);
    }
  }
  if (function.takesSite && !function.isClosure) signature.parameters.push_back(Kind::I32);
  return signature;
}

void addResult(Unit& unit, ir::TypeId result, Signature& signature) {
  if (unit.returnsInMemory(result)) {
    signature.parameters.push_back(Kind::Pointer);
  } else {
    addKinds(unit.shapes.of(result), signature.results);
  }
}

}  // namespace sprout::codegen
