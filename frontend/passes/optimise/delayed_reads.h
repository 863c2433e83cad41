#pragma once

#include <functional>

#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Turns `f(s.xs, s.xs.len())` into `let n = s.xs.len(); f(s.xs, n)`, so that the read which the
// callee keeps comes last and can become a move. The body is in normal form and stays so.
void delayReads(Program& program, Layouts& layouts, Body& body,
                const std::function<bool(const Call&, std::size_t)>& borrowsArgument);

}  // namespace sprout::ir
