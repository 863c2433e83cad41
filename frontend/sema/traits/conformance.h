#pragma once

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/ir/program.h"
#include "frontend/sema/traits/solver.h"

namespace sprout::sema {

// Checks that an impl gives what its trait asks for: the required members, each with the trait's
// signature and no more bounds, the supertraits, and the bounds on its arguments and types.
void checkConformance(ir::Program& program, TraitSolver& solver, const ir::Impl& impl,
                      Diagnostics& diagnostics);

}  // namespace sprout::sema
