#pragma once

// Working with bounds as they are written. Whether one holds is for the trait solver to say.

#include <string>
#include <vector>

#include "frontend/base/support/small_vector.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// That a trait without parameters holds for a type.
inline Predicate predicateOn(const TypeTable& types, TypeId self, TraitId trait) {
  return {{trait, types.list({&self, 1})}};
}

// A trait's arguments as one type, which is `Self` if there are no others.
inline TypeId headerOf(const TypeTable& types, TraitRef trait) {
  return trait.arguments.size() == 1 ? trait.self() : types.tuple(trait.arguments);
}

// The same statement about the types that `change(TypeId)` gives.
template <class Change>
Predicate mapTypes(const TypeTable& types, Predicate predicate, const Change& change) {
  SmallVector<TypeId> arguments;
  for (const TypeId argument : predicate.arguments) arguments.add(change(argument));
  predicate.arguments = types.list(arguments);
  if (predicate.associated) predicate.value = change(predicate.value);
  return predicate;
}

Predicate substitute(const TypeTable& types, const Predicate& predicate, TypeList arguments);
Predicate substituteAsWritten(const TypeTable& types, const Predicate& predicate,
                              TypeList arguments);

// The predicates, followed by all that their supertraits add, each once and as written.
std::vector<Predicate> withSuperBounds(const Program& program, Predicates predicates);

// Whether such a type has bounds wherever it stands, as an associated type has its trait's.
constexpr bool hasOwnBounds(TypeKind kind) {
  return kind == TypeKind::Projection || kind == TypeKind::Opaque || kind == TypeKind::Dyn;
}
// Those bounds, without supertraits.
std::vector<Predicate> ownBounds(const Program& program, TypeId type);

// Whether a written bound gives an abstract type the trait, with any arguments.
bool hasBound(const Program& program, TypeId type, TraitId trait);
// The first trait that a type parameter is written with. Unset if there is none.
TraitId firstBound(const Program& program, TypeId parameter);

// `Mul<f64>`, or `Iterator<Item = u8>` for an associated type. Default arguments are left out.
std::string boundName(const Program& program, const Predicate& predicate);
// All that is written after the colon of one type parameter, at `arguments`: `Show + Mul<f64>`.
std::string boundsText(const Program& program, Generics generics, std::size_t parameter,
                       TypeList arguments);

}  // namespace sprout::ir
