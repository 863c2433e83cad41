#pragma once

// The plain mode's stand-in for ir::markOwnership, simple enough to trust: every use of a local
// copies it, a Take reads, and each local is dropped as its scope is left.

#include <functional>

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::interp {

// The body must be in normal form and have no marks.
void dropAtScopeEnds(ir::Program& program, ir::Body& body,
                     const std::function<bool(ir::TypeId)>& needsDrop);

}  // namespace sprout::interp
