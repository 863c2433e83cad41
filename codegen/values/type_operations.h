#pragma once

// The operations whose code depends on how a type is laid out. There are two implementations:
// FixedLayouts knows every size and offset while compiling, and WitnessTables (codegen/shared/)
// reads them at run time, for the open types of a body that several instances share.
// `Emitter::on(type)` picks the one that serves a type, so nothing else needs to tell them apart.

#include <functional>
#include <span>

#include "codegen/llvm/builder.h"
#include "frontend/ir/ids.h"

namespace sprout::codegen {

class Emitter;
struct CellSize;
struct Value;

// Gives a constant, an i64 or an address, for a type without parameters.
using TypeQuery = std::function<Reg(ir::TypeId)>;

class TypeOperations {
 public:
  virtual ~TypeOperations() = default;

  // The answer for the type that `type` stands for in the running code.
  virtual Reg ask(Emitter& e, ir::TypeId type, const TypeQuery& query) = 0;
  // Room for a value in the running function's frame.
  virtual Reg newSlot(Emitter& e, ir::TypeId type) = 0;

  // `start` is the address of the value, or of its cell if it is boxed.
  virtual Reg fieldAddress(Emitter& e, ir::TypeId type, Reg start, std::uint32_t variant,
                           std::size_t index) = 0;
  virtual Reg elementAddress(Emitter& e, ir::TypeId element, Reg first, Reg index) = 0;

  // These take an enum that has several variants. The value that is set must be new.
  virtual void setVariant(Emitter& e, Value& value, std::uint32_t variant) = 0;
  virtual void dispatchOnVariant(Emitter& e, const Value& value, std::span<const Case> cases,
                                 BasicBlock otherwise) = 0;

  // These take a value that is not trivial.
  virtual void retain(Emitter& e, const Value& value) = 0;
  virtual void drop(Emitter& e, const Value& value, Reg depth) = 0;

  virtual Reg allocate(Emitter& e, CellSize size) = 0;
  virtual void deallocate(Emitter& e, Reg cell, CellSize size) = 0;
};

// Its members are defined by topic, in values.cpp, arrays.cpp and counting.cpp.
class FixedLayouts : public TypeOperations {
 public:
  Reg ask(Emitter& /*e*/, ir::TypeId type, const TypeQuery& query) override { return query(type); }
  Reg newSlot(Emitter& e, ir::TypeId type) override;
  Reg fieldAddress(Emitter& e, ir::TypeId type, Reg start, std::uint32_t variant,
                   std::size_t index) override;
  Reg elementAddress(Emitter& e, ir::TypeId element, Reg first, Reg index) override;
  void setVariant(Emitter& e, Value& value, std::uint32_t variant) override;
  void dispatchOnVariant(Emitter& e, const Value& value, std::span<const Case> cases,
                         BasicBlock otherwise) override;
  void retain(Emitter& e, const Value& value) override;
  void drop(Emitter& e, const Value& value, Reg depth) override;
  Reg allocate(Emitter& e, CellSize size) override;
  void deallocate(Emitter& e, Reg cell, CellSize size) override;
};

}  // namespace sprout::codegen
