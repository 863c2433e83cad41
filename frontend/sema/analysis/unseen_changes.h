#pragma once

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/ir/program.h"

namespace sprout::sema {

// Warns of the trap of value semantics: a change to a named, Owned local (a `mut self`, a loop
// variable, a copy) that nothing reads afterwards. Takes a body as lowering left it.
void warnOfUnseenChanges(ir::Program& program, const ir::Body& body, Diagnostics& diagnostics);

}  // namespace sprout::sema
