#pragma once

// `--trace` makes a program report each expression's value to stderr as it is computed, so that
// `difftest explain` can find the first on which two engines differ. It is done in the shared IR,
// and neither engine knows of it. Each line has these fields, between tabs:
//
//   trace  FILE  FIRST-BYTE  END-BYTE  INSTANCE  VALUE

#include <cstdint>

#include "frontend/ir/program.h"

namespace sprout::ir {
class Builder;
}

namespace sprout::sema {

class TraitSolver;

// Tracing only scalars hides fewer faults: it copies nothing that is counted, and leaves literals
// where an optimisation looks for them.
enum class Tracing : std::uint8_t { Off, All, Scalars };

// `value`, and a report of it. It stands at `span` in `function`.
ir::Expr* traced(ir::Program& program, ir::Builder& build, const ir::Function& function, Span span,
                 ir::Expr* value);

// Every type has the trait `Traced`, through an impl for just that type which this makes.
ir::ImplId makeTracedImpl(ir::Program& program, TraitSolver& solver, ir::TypeId type);

}  // namespace sprout::sema
