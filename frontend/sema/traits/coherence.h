#pragma once

#include <span>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/base/support/bit_set.h"
#include "frontend/ir/program.h"
#include "frontend/sema/traits/solver.h"

namespace sprout::sema {

// Checks written impls, inherent ones too, against the rules of traits: where they may stand, that
// they match their trait and its supertraits, and that they overlap no earlier impl.
void checkImpls(ir::Program& program, TraitSolver& solver, std::span<const ir::ImplId> impls,
                Diagnostics& diagnostics);

// The positions of the type parameters that `type` mentions.
enum class InProjections : std::uint8_t { Count, Skip };
BitSet parametersIn(const ir::TypeTable& types, ir::TypeId type,
                    InProjections projections = InProjections::Count);

}  // namespace sprout::sema
