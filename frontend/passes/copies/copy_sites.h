#pragma once

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// For `--copies`: makes each statement tell the runtime its position, so that the runtime can
// charge what it copies to the statement that is running. Takes a body as lowering left it.
void markCopySites(Program& program, Body& body);

}  // namespace sprout::ir
