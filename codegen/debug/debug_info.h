#pragma once

// DWARF for `-g`: lines, functions and locals. Standard functions get none, so a debugger steps
// over them.

#include <memory>

#include "codegen/values/values.h"

namespace sprout::codegen {

class DebugTypes;

class DebugInfo {
 public:
  DebugInfo(MonoProgram& mono, Module& module, bool optimises);
  ~DebugInfo();

  // Completes the module's description.
  void finish(MonoProgram& mono, Module& module);
  bool describes(const MonoFunction& function) const;

 private:
  friend class FunctionDebugInfo;
  const ir::Function& definitionOf(const MonoFunction& function) const;

  std::unique_ptr<DebugTypes> types_;
};

// Describes one function while it is lowered.
class FunctionDebugInfo {
 public:
  FunctionDebugInfo(DebugInfo& info, Emitter& e, const MonoFunction& function);

  // While one lasts, instructions come from its expression. It does nothing without debug info.
  class Visit {
   public:
    Visit(FunctionDebugInfo* info, const ir::Expr& expr) : info_(info) {
      if (info != nullptr) enter(expr);
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() {
      if (info_ != nullptr) leave();
    }

   private:
    void enter(const ir::Expr& expr);
    void leave();

    FunctionDebugInfo* info_;
    Span outerOperation_;
    LLVMMetadataRef outerScope_ = nullptr;
  };

  void moveTo(Span span);
  // A local is in scope from here to the end of its block. One that cannot change, and so may have
  // no place in memory, is shown from a copy.
  void declare(ir::LocalId local, const Value& value, bool mayChange);
  // Its value has been moved or dropped, and must not be shown any more.
  void forget(ir::LocalId local);

 private:
  DebugTypes& types_;
  Emitter& e_;
  const MonoFunction& function_;
  LLVMMetadataRef scope_ = nullptr;
  Span operation_;                   // Of the expression that goes on once its operand is done.
  HashMap<ir::LocalId, Reg> shown_;  // The bytes to clear, for values that do not last for ever.
};

}  // namespace sprout::codegen
