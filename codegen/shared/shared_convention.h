#pragma once

// Calls in a program that shares generics.
//
// A shared body takes its dictionary first. It passes a parameter or result by address if the
// declared type is opaque (values/shapes.h), whatever type stands there in a call.
//
// Where the callee is not known, everything goes by address: the result, then the arguments, which
// the callee owns. The code of all function values works so. A trait's member at an open type is
// reached through a *thunk* in the dictionary, which works so too and takes the caller's site last.

#include "codegen/shared/dictionaries.h"
#include "codegen/values/convention.h"

namespace sprout::codegen {

class SharedConvention : public Convention {
 public:
  SharedConvention(MonoProgram& mono, Module& module) : dictionaries_(mono, module) {}

  std::unique_ptr<TypeOperations> enter(Emitter& e, const MonoFunction& function,
                                        Reg context) override;
  Reg contextFor(Emitter& e, const MonoFunction& callee, const ir::Call& call) override;
  Callee dispatch(Emitter& e, const ir::Call& call) override;

  bool closuresTakeAddresses() const override { return true; }
  // A closure with shared code holds its dictionary, and then its captures as one tuple.
  Value makeClosure(Emitter& e, const ir::Expr& expr, std::span<const Value> captures) override;
  std::vector<Value> capturesOf(Emitter& e, const MonoFunction& code, Reg object) override;

  void finish() override { dictionaries_.finish(); }

 private:
  // For a callee as a Call or Closure names it, perhaps at open types.
  Reg dictionaryFor(Emitter& e, ir::Instance callee);
  void writeThunk(Emitter& e, ir::InstanceId instance);
  void writeDestroyer(Emitter& e, const MonoFunction& code);

  Dictionaries dictionaries_;
};

}  // namespace sprout::codegen
