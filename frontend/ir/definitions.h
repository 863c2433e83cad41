#pragma once

// The named things of a program, with their types resolved. Lists live in the program's arena.

#include <cstdint>
#include <span>

#include "frontend/base/source/span.h"
#include "frontend/base/support/symbol.h"
#include "frontend/ir/ids.h"
#include "frontend/ir/intrinsic.h"
#include "frontend/ir/types.h"

namespace sprout::ir {

// A crate's root, a `mod`, or a block that holds items (named after its function).
struct Module {
  Symbol name;
  ModuleId parent;  // Unset for a root.
  ModuleId root;
  bool isBlock = false;
  bool isStandard = false;
};

// What all definitions have.
struct Declaration {
  Symbol name;
  Span span;  // Of the name.
  ModuleId module;
  ModuleId visibleIn;  // This module and those inside it may use the name; unset for `pub`.
};

struct TypeParameter {
  Symbol name;
  Span span;
  std::span<const TraitId> bounds;  // With their supertraits.
  bool mayBeMoveOnly = false;       // `?Copy`
};
// All that are in scope, outermost first: a method has its impl's (or `Self`), then its own.
using Generics = std::span<const TypeParameter>;

struct FieldDefinition {
  Symbol name;  // Unset if positional.
  Span span;
  TypeId type;
  ModuleId visibleIn;
};

enum class FieldStyle : std::uint8_t { None, Positional, Named };

struct Variant {
  Symbol name;
  Span span;
  FieldStyle style = FieldStyle::None;
  std::span<const FieldDefinition> fields;
  // The last number written at or before this variant, and how many variants before it that stands.
  // If there is none, its number is its position.
  ConstantId numberBase;
  std::uint32_t numberOffset = 0;
};

// What is registered of an extension type.
struct Extension {
  std::uint64_t size;
  std::uint64_t alignment;
  bool isCopy = true;
  bool isHandle = false;
  FunctionId onDrop;
};

// A struct, which has exactly one variant, or an enum.
struct Data : Declaration {
  bool isEnum = false;
  Generics generics;
  std::span<const Variant> variants;
  const Extension* extension = nullptr;
};

struct Parameter {
  TypeId type;          // Never a Lent type.
  bool isLent = false;  // `&mut`: passed by address.
};

enum class FunctionKind : std::uint8_t {
  Written,    // Has a body in the source; so does a trait's default method.
  Required,   // A trait member without a body.
  Derived,    // A member of a derived impl.
  Closure,    // Lifted out of `parent`, whose generics it has; only a Closure node names it.
  Entry,      // Calls `main` and returns the exit status as an i64.
  Intrinsic,  // Calls of it are lowered to IntrinsicCall nodes.
  Runtime,  // `#[runtime] fn name(…);` is the runtime's C function `sprout_name`; see `isForeign`.
};

struct Function : Declaration {
  FunctionKind kind = FunctionKind::Written;
  Intrinsic intrinsic{};
  TraitId trait;      // Set for a member as its trait declares it. Type argument 0 is `Self`.
  ImplId impl;        // Set for a member of an impl.
  FunctionId parent;  // Set for a closure.
  bool hasReceiver = false;
  bool isTest = false;
  // Standard and derived functions take their caller's position as a hidden argument. They panic
  // there and hand it on to their callees, and their closures capture it.
  bool panicsAtCaller = false;
  // `#[in_bounds]` in the standard library: its author has ruled out a bad index.
  bool skipsBoundsChecks = false;
  // `#[moves_by_hand]` in the standard library: the rules for move-only types are not applied.
  bool movesByHand = false;
  // `#[keeps_receiver]`, likewise: a call only looks at a move-only receiver.
  bool keepsReceiver = false;
  Symbol linkName;  // The C symbol behind a function of an `extern` block.
  Generics generics;
  std::span<const Parameter> parameters;
  TypeId result;

  // A C function of the program's, not of the runtime's: see foreign/c_functions.h.
  bool isForeign() const { return kind == FunctionKind::Runtime && linkName; }
};

struct Expr;

struct Constant : Declaration {
  ImplId impl;  // Set for `Type::NAME`.
  TypeId type;  // If it mentions a parameter of the impl, no ConstantUse names this constant.
  // Once evaluated: a tree of Scalar, Text, Construct, ArrayLiteral and ConstantUse nodes, and of
  // Repeat intrinsics over those.
  const Expr* value = nullptr;
};

struct Trait : Declaration {
  std::span<const TraitId> supertraits;  // Direct and indirect.
  std::span<const FunctionId> members;
};

struct Impl {
  Span span;
  ModuleId module;
  TraitId trait;  // Unset if inherent.
  Generics generics;
  TypeId self;
  // For a trait, parallel to its members, and unset where the default method serves.
  std::span<const FunctionId> members;
};

// A function at type arguments. The list is interned (TypeTable::list).
struct Instance {
  FunctionId function;
  TypeList arguments;

  bool operator==(const Instance& other) const {
    return function == other.function && arguments.data() == other.arguments.data();
  }
  std::size_t hash() const {
    return mixHash(mixHash(1, function.index), reinterpret_cast<std::uintptr_t>(arguments.data()));
  }
};

}  // namespace sprout::ir
