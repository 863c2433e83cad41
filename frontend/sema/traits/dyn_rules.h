#pragma once

// Which traits can be `dyn`, and which bounds a `dyn` type fits.

#include <vector>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/ir/program.h"

namespace sprout::sema {

// Reports the first member that forbids `dyn Trait`, which is written at `use`.
void checkDynTrait(const ir::Program& program, ir::TraitId trait, Span use,
                   Diagnostics& diagnostics);

// What a `dyn` type asks of its arguments: the bounds on its trait's parameters and associated
// types.
std::vector<ir::Predicate> demandsOfDyn(const ir::Program& program, ir::TypeId dyn);

// A member that no `dyn` of the trait has, as it is neither in the table nor has a default body.
// If there is one, such a type fits no bound on the trait.
ir::FunctionId memberMissingFromDyn(const ir::Program& program, ir::TraitId trait);

// Whether `self` is a `dyn` with this method in its table. It can then be called even if the type
// fits no bound on the trait.
bool isCalledThroughTable(const ir::Program& program, ir::TypeId self, ir::FunctionId member);

}  // namespace sprout::sema
