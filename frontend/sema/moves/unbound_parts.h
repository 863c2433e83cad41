#pragma once

#include <functional>

#include "frontend/ir/builder.h"

namespace sprout::sema {

// Destroys, in order, the parts of a value that a pattern which matches it leaves unbound.
//
// Those depend on the alternatives that were chosen. `way` counts from 0 through the ways in which
// the pattern matches this value, as a guard would meet them. If it is unset, the first is meant.
ir::Expr* destroyUnboundParts(ir::Program& program, ir::Builder& build, const ir::Pattern& pattern,
                              ir::LocalId value, ir::LocalId way,
                              const std::function<bool(ir::TypeId)>& needsDestroy);

// Whether a `|` may let the pattern match one value in several ways.
bool hasAlternatives(const ir::Pattern& pattern);

// `counter += 1`, for a guard that counts the ways.
ir::Expr* countOneMore(ir::Builder& build, ir::LocalId counter);

}  // namespace sprout::sema
