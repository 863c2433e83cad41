#pragma once

// The operations on a value's bytes. With counting.h, these are all that the rest of the lowering
// knows of how a type is laid out. Nothing here changes a reference count.

#include <span>

#include "codegen/values/unit.h"

namespace sprout::codegen {

// Either in memory at `address`, or in registers.
struct Value {
  ir::TypeId type;
  Reg address = nullptr;
  Regs parts;
  bool isUnshared = false;  // An array that is known to have no other reference.
  bool hasRoom = false;     // It is also known to have room for a push.
};

inline Value valueAt(ir::TypeId type, Reg address) { return {type, address}; }
Value valueOf(ir::TypeId type, ListOf<Reg> parts);
Value zeroValue(Emitter& e, ir::TypeId type);
// Stands in for a value in dead code.
Value poisonValue(Emitter& e, ir::TypeId type);
// Room on the stack, as yet unset.
Value newVariable(Emitter& e, ir::TypeId type);

Reg sizeOf(Emitter& e, ir::TypeId type);
Reg alignmentOf(Emitter& e, ir::TypeId type);

// The one register of a scalar or counted word.
Reg wordOf(Emitter& e, const Value& value);
// The same bytes where no later write can change them: in registers, or in a new variable.
Value snapshot(Emitter& e, const Value& value);
// The value where it lies, or else put into a new variable.
Value inMemory(Emitter& e, const Value& value);
void store(Emitter& e, const Value& value, Reg address);
// The first store into a cell, whose bytes may just have held a value of another type.
void initialise(Emitter& e, const Value& value, Reg address);

// Calls pass a value as its parts, or by its address if it is large.
void addKinds(const Shape& shape, std::vector<Kind>& kinds);
void addArgument(Emitter& e, const Value& value, Regs& arguments);
// Takes one value off the front of `arguments`.
Value takeArgument(Emitter& e, ir::TypeId type, std::span<const Reg>& arguments);

// A field of a tuple, struct or variant. It lies in memory if its owner does, or is boxed.
Value fieldOf(Emitter& e, const Value& owner, std::uint32_t variant, std::size_t index);
// `cell` is storage for a boxed variant that has one. A field without a type is left unset.
Value construct(Emitter& e, ir::TypeId type, std::uint32_t variant, std::span<const Value> fields,
                Reg cell = nullptr);

// Whether a counted word is an address.
Reg isObject(Emitter& e, const Value& counted);
// Jumps by variant. Without `otherwise`, one of the cases must apply.
void dispatchOnVariant(Emitter& e, const Value& value, std::span<const Case> cases,
                       BasicBlock otherwise);
// Runs `body(variant)` for the variant that the value has, if `wanted(variant)`.
void forVariant(Emitter& e, const Value& value, const std::function<bool(std::uint32_t)>& wanted,
                const std::function<void(std::uint32_t)>& body);
// The same for a boxed value that is known to have a cell.
void forCell(Emitter& e, const Value& boxed, const std::function<void(std::uint32_t)>& body);
// Of an enum without fields.
Reg positionOf(Emitter& e, const Value& value);

}  // namespace sprout::codegen
