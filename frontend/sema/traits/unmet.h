#pragma once

// The wording of errors about bounds that do not hold.

#include <string>
#include <string_view>

#include "frontend/sema/traits/solver.h"

namespace sprout::sema {

// How to say that a type parameter, or an associated type of one, must have the trait.
std::string adviceToAddBound(std::string_view type, std::string_view trait);

// "`u8` does not implement `Neg`", or "the `Item` of `Lines` is `String`".
std::string describeLack(const ir::Program& program, const ir::Predicate& lack);

// Adds why `goal` fails, and what to do about it.
void explainLack(Diagnostic& error, const ir::Program& program, TraitSolver& solver,
                 const ir::Predicate& goal);

// Reports that `user`, such as a function or an operator, needs what does not hold.
void reportUnmet(Diagnostics& diagnostics, const ir::Program& program, TraitSolver& solver,
                 const ir::Predicate& goal, Span span, std::string_view user);

}  // namespace sprout::sema
