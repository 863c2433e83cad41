#pragma once

#include <functional>

#include "frontend/ir/body.h"
#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Turns a read of a field, or of a lent local, into a Take if the value goes on to be changed and
// the place is not read again before it is overwritten or its local ends. So
// `S { items: append(s.items, x), ..s }` copies nothing.
//
// The body is in normal form and stays so. Its locals have their final storage.
void moveDeadFields(Program& program, Layouts& layouts, Body& body,
                    const std::function<bool(const Call&, std::size_t)>& borrowsArgument);

}  // namespace sprout::ir
