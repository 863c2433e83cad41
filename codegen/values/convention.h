#pragma once

// How functions and closures are entered and called. A function takes, in order: its *context* if
// it has one, the address for a large result, its parameters, and its caller's site.
//
// This class serves a program in which each instance has code of its own, so that only a closure
// has a context: its object. codegen/shared/ overrides it for `--generics shared`.

#include <memory>

#include "codegen/values/values.h"

namespace sprout::codegen {

class Convention {
 public:
  virtual ~Convention() = default;

  // Called as a function that has a context begins. Gives the operations on the function's open
  // types, if it has any, which must last until it has been written.
  virtual std::unique_ptr<TypeOperations> enter(Emitter& e, const MonoFunction& function,
                                                Reg context);
  // The context that a direct call passes, or null.
  virtual Reg contextFor(Emitter& e, const MonoFunction& callee, const ir::Call& call);
  // The code for a call whose callee differs between the instances of the caller. It takes the
  // addresses of the result and of each argument, and then the site.
  virtual Callee dispatch(Emitter& e, const ir::Call& call);

  // Whether a closure takes its result and all its arguments by address.
  virtual bool closuresTakeAddresses() const { return false; }
  // Consumes the captures.
  virtual Value makeClosure(Emitter& e, const ir::Expr& expr, std::span<const Value> captures);
  virtual std::vector<Value> capturesOf(Emitter& e, const MonoFunction& code, Reg object);

  // Called once all functions have been written.
  virtual void finish() {}
};

bool takesAddresses(const Unit& unit, const MonoFunction& function);
Signature signatureOf(Unit& unit, const MonoFunction& function);
void addResult(Unit& unit, ir::TypeId result, Signature& signature);

}  // namespace sprout::codegen
