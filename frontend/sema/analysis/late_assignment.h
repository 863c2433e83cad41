#pragma once

// The rules for `let x;`, which is lowered as a Let of zero bytes: each use must come after an
// assignment on every path, and unless the variable is `mut`, no path may assign it twice.

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/base/support/bit_set.h"
#include "frontend/ir/program.h"

namespace sprout::sema {

// Whether the Let only makes room for a value.
bool isWithoutValue(const ir::Let& let);

// `assignedOnce` holds the indices of those locals that are not `mut`.
void checkLateAssignments(const ir::Program& program, const ir::Body& body,
                          const BitSet& assignedOnce, Diagnostics& diagnostics);

// The indices of the locals that may have no value when the body's root has run.
BitSet unassignedAtEnd(const ir::Body& body);

}  // namespace sprout::sema
