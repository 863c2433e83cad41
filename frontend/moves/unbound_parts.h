#pragma once

#include <functional>

#include "frontend/ir/builder.h"

namespace sprout::sema {

// Destroys, in order, the parts of a value that a pattern which matches it leaves unbound.
ir::Expr* destroyUnboundParts(ir::Program& program, ir::Builder& build, const ir::Pattern& pattern,
                              ir::LocalId value,
                              const std::function<bool(ir::TypeId)>& needsDestroy);

}  // namespace sprout::sema
