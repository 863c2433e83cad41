#pragma once

#include <functional>

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"
#include "frontend/layout/layout.h"

namespace sprout::ir {

// Turns the last use of a field of an Owned local into a Take, where other fields are still needed
// and the value goes on to be changed. So `S { items: append(s.items, x), ..s }` copies nothing.
//
// The body is in normal form and stays so. Its locals have their final storage.
void moveDeadFields(Program& program, Layouts& layouts, Body& body,
                    const std::function<bool(const Call&, std::size_t)>& borrowsArgument);

}  // namespace sprout::ir
