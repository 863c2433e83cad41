#pragma once

#include <span>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Warns of what repeated_copies.h finds in these functions, and shows the form that copies nothing.
void warnOfRepeatedCopies(Program& program, Layouts& layouts, std::span<const FunctionId> functions,
                          FunctionId main, Diagnostics& diagnostics);

}  // namespace sprout::ir
