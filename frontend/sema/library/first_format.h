#pragma once

// Reading format 1, whose traits had neither parameters nor associated types. The operator traits
// have since gained both, with defaults that give the old meaning.

#include <vector>

#include "frontend/sema/library/libraries.h"

namespace sprout::sema {

// Adds what `self: trait` means today.
void addFirstFormatBound(const ir::Program& program, ir::TypeId self, ir::TraitId trait,
                         std::vector<ir::Predicate>& out);

// Fills in what traits and impls did not store.
void upgradeDefinitions(ir::Program& program, const DefinitionLists& definitions);

// Gives a call of a trait's member the trait's default arguments.
void upgradeCall(const ir::Program& program, ir::Call& call);

}  // namespace sprout::sema
