#pragma once

#include <span>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Reports, once for each cycle, the recursive definitions that are errors: a struct that contains
// itself through structs and tuples alone, and a type whose arguments grow around a cycle.
void checkRecursion(Program& program, std::span<const DataId> definitions,
                    Diagnostics& diagnostics);

}  // namespace sprout::ir
