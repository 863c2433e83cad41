#pragma once

#include "twin/context.h"

namespace sprout::twin {

// A constant that is no scalar, as a pattern. It is spelled out, since Rust would want its type to
// derive Rust's own `PartialEq`.
Code writeConstantPattern(const Context& context, const sema::Scope& scope, ir::ConstantId constant,
                          ir::TypeId type, Span where);

}  // namespace sprout::twin
