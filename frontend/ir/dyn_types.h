#pragma once

// A `dyn Trait` is one counted word. It points to a cell that holds a value of some type with the
// trait, and a number that leads to that type's *method table*. A copy shares the cell until a
// `&mut self` method unshares it.
//
// Lowered bodies know nothing of this. They convert by calling ToDyn, and call a method of a `dyn`
// as they would that of any type. Program::bind turns both into small functions around a MakeDyn or
// a DynCall node, which sema/traits/dyn_functions.h writes once the types are known.
//
// The type's arguments are those of its trait, without `Self`, and then the values of its
// `openAssociatedTypes`.

#include <cstdint>
#include <vector>

#include "frontend/ir/program.h"

namespace sprout::ir {

// The associated types of a trait and its supertraits to which no supertrait bound gives a value,
// in terms of the trait's own parameters.
std::vector<Predicate> openAssociatedTypes(const Program& program, TraitId trait);

// What must hold of `self` for it to become this `dyn` type: the trait, and then each binding.
std::vector<Predicate> dynBounds(const Program& program, TypeId dyn, TypeId self);

// Whether `Self` is a `dyn` of this trait, or of one that has it as a supertrait.
bool isBuiltIntoDyn(const Program& program, TraitRef trait);

// Whether a type in the trait's declaration mentions `Self` other than by way of an associated
// type that the `dyn` type fixes.
bool mentionsSelf(const Program& program, TraitId trait, TypeId type);

// Why a trait's member cannot be called through a table.
enum class DynObstacle : std::uint8_t {
  None,
  Constant,
  NoReceiver,
  Generic,
  Bounded,
  MentionsSelf
};
DynObstacle dynObstacleOf(const Program& program, FunctionId member);

// Whether the member stays out of the table: it says `where Self: Sized`, or it is a default method
// of the standard library that has an obstacle.
bool isExemptFromDyn(const Program& program, FunctionId member);

inline bool isDispatched(const Program& program, FunctionId member) {
  return dynObstacleOf(program, member) == DynObstacle::None && !isExemptFromDyn(program, member);
}

// The methods in the table of a `dyn` type, by slot, with `self` for `Self`.
std::vector<Instance> methodTableOf(const Program& program, TypeId dyn, TypeId self);

// A trait at its own parameters, and all that its supertraits add.
std::vector<Predicate> traitWithSuperBounds(const Program& program, TraitId trait);

}  // namespace sprout::ir
