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
  // Of a root in library format 1: its private fields keep no trait from other packages.
  bool derivesForAll = false;
};

// What all definitions have.
struct Declaration {
  Symbol name;
  Span span;  // Of the name.
  ModuleId module;
  ModuleId visibleIn;  // This module and those inside it may use the name; unset for `pub`.
};

// A trait with its type arguments, of which `Self` is the first. The list is interned.
struct TraitRef {
  TraitId trait;
  TypeList arguments;

  TypeId self() const { return arguments.front(); }
  bool operator==(const TraitRef& other) const {
    return trait == other.trait && arguments.data() == other.arguments.data();
  }
  std::size_t hash() const {
    return mixHash(mixHash(1, trait.index), reinterpret_cast<std::uintptr_t>(arguments.data()));
  }
};

// One statement about types: that the trait holds, or that one of its associated types is `value`.
// `I: Iterator<Item = u8>` is two of these.
struct Predicate : TraitRef {
  AssociatedTypeId associated;
  TypeId value;

  bool operator==(const Predicate&) const = default;
};
using Predicates = std::span<const Predicate>;

struct TypeParameter {
  Symbol name;
  Span span;
  EnvironmentId environment;   // That of its whole list; unset if nothing there has a bound.
  bool mayBeMoveOnly = false;  // `?Copy`
  bool isImplicit = false;     // It stands for the `impl Trait` at `span`.
  TypeId defaultType;          // Only a trait's may have one.
};
// All that are in scope, outermost first: a method has its impl's or its trait's, then its own.
using Generics = std::span<const TypeParameter>;

// What a generic definition may assume of its type parameters, and so asks of its users.
struct Environment {
  std::span<TypeParameter> generics;
  Predicates predicates;  // As written: neither normalised nor with those of supertraits.
};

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
  bool isDefault = false;  // `#[default]`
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
  TraitId trait;      // Set for a member as its trait declares it.
  ImplId impl;        // Set for a member of an impl.
  FunctionId parent;  // Set for a closure.
  bool hasReceiver = false;
  bool isTest = false;
  // An associated constant whose value may depend on type arguments. It is used by a Call, but its
  // body is evaluated while compiling: see Program::constantOf.
  bool isConstant = false;
  // Standard and derived functions take their caller's position as a hidden argument. They panic
  // there and hand it on to their callees, and their closures capture it.
  bool panicsAtCaller = false;
  // `#[in_bounds]` in the standard library: its author has ruled out a bad index.
  bool skipsBoundsChecks = false;
  // `#[moves_by_hand]` in the standard library: the rules for move-only types are not applied.
  bool movesByHand = false;
  // `#[keeps_receiver]`, likewise: a call only looks at a move-only receiver.
  bool keepsReceiver = false;
  // Only a DynCall calls it, so no pass may change which parameters it borrows.
  bool isInMethodTable = false;
  Symbol linkName;  // The C symbol behind a function of an `extern` block.
  Span bodySpan;    // Of the written body, if it is known.
  Generics generics;
  std::span<const Parameter> parameters;
  // Not of `self`. A pattern that is no name is `_`. Empty if they are not known.
  std::span<const Symbol> parameterNames;
  TypeId result;
  TypeId declaredResult;  // If it has an `impl Trait`: the result as callers see it.

  // Unset for `self`, and if it is not known.
  Symbol parameterName(std::size_t position) const {
    position -= hasReceiver ? 1 : 0;
    return position < parameterNames.size() ? parameterNames[position] : Symbol();
  }
  // A C function of the program's, not of the runtime's: see foreign/c_functions.h.
  bool isForeign() const { return kind == FunctionKind::Runtime && linkName; }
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

struct Expr;

struct Constant : Declaration {
  ImplId impl;  // Set for `Type::NAME`.
  TypeId type;  // If it mentions a parameter of the impl, no ConstantUse names this constant.
  // Once evaluated: a tree of Scalar, Text, Construct, ArrayLiteral and ConstantUse nodes, and of
  // Repeat intrinsics over those.
  const Expr* value = nullptr;
  Instance origin;  // Set if it is an instance of a function that `isConstant`.
};

// A trait's `type Name;`. The `impl Trait` in a result is one too, and belongs to its function.
struct AssociatedType : Declaration {
  TraitId trait;
  FunctionId function;
  Predicates bounds;
  TypeId value;  // The trait's default, or the type that the function hides. May be unset.
};

struct Trait : Declaration {
  Generics generics;                     // `Self`, then those that are written.
  Predicates superBounds;                // Its direct supertraits, with their arguments.
  std::span<const TraitId> supertraits;  // Direct and indirect.
  std::span<const FunctionId> members;
  std::span<const AssociatedTypeId> associatedTypes;
};

struct Impl {
  Span span;
  ModuleId module;
  TraitId trait;  // Unset if inherent.
  Generics generics;
  TypeId self;
  TypeList arguments;  // Of the trait, with `self` first.
  // For a trait, parallel to its members, and unset where the default method serves.
  std::span<const FunctionId> members;
  TypeList associatedTypes;  // Parallel to the trait's.
  bool isDerived = false;    // Written without members, to ask for the derived ones.

  TraitRef traitRef() const { return {trait, arguments}; }
};

// An impl at the type arguments that make it fit. The list is interned.
struct ImplChoice {
  ImplId impl;
  TypeList arguments;
};

}  // namespace sprout::ir
