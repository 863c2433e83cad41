#pragma once

// Type parameters and their bounds. Parameters are declared first, so that types can name them, and
// their bounds are resolved later, in whatever order lets `T::Item` be found.

#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

bool hasBounds(const syntax::Generics& written);

// Gives the parameters a new environment, with predicates that are in terms of their positions.
void openEnvironment(ir::Program& program, std::span<ir::TypeParameter> generics,
                     ir::Predicates predicates);

// The parameters of `outer` and then the written ones. They get an environment if any has bounds,
// which holds those of `outer` at first.
ir::Generics declareGenerics(Items& items, const syntax::Generics& written, ir::Generics outer);

// Adds the written bounds to the environment of the scope's generics.
void resolveBounds(Items& items, const syntax::Generics& written, const Scope& scope);

// Works out what a bound on the trait needs to know: its parameters, its supertraits and the
// defaults of both kinds. Asking again does nothing.
void resolveTraitHeader(Items& items, ir::TraitId id);

// Works out the rest: the bounds on its parameters and associated types.
void resolveTraitBounds(Items& items, ir::TraitId id);

}  // namespace sprout::sema
