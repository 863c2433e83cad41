#pragma once

#include "frontend/ir/program.h"

namespace sprout::sema {

// Writes the generic body of a Derived function.
ir::Body deriveBody(ir::Program& program, ir::FunctionId function);

}  // namespace sprout::sema
