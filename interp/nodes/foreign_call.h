#pragma once

#include <span>

#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"
#include "interp/nodes/factory.h"

namespace sprout::interp {

// A call, through libffi, of the C function at `address`. A lent argument is the place's address.
Value callForeign(NodeFactory& nodes, const ir::Program& program, ir::Layouts& layouts,
                  const ir::Function& callee, void* address, std::span<const WordSource> arguments);

}  // namespace sprout::interp
