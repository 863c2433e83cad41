#pragma once

#include "frontend/ir/program.h"

namespace sprout::sema {

// The pattern that matches just the value of a constant, which has `type` where it is used. Null if
// it would have over 65,536 parts.
ir::Pattern* patternForConstant(ir::Program& program, const ir::Expr& value, ir::TypeId type,
                                Span span);

}  // namespace sprout::sema
