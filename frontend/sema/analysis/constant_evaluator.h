#pragma once

#include <functional>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/ir/program.h"

namespace sprout::sema {

// Gives the value of another constant, evaluating it first if need be, or null after an error.
using ConstantLookup = std::function<const ir::Expr*(ir::ConstantId, Span use)>;

// Evaluates a lowered initialiser to the form of Constant::value. Gives null if it has reported a
// panic, or something that a constant may not hold.
const ir::Expr* evaluateConstant(ir::Program& program, const ir::Body& initialiser,
                                 const ConstantLookup& lookup, Diagnostics& diagnostics);

}  // namespace sprout::sema
