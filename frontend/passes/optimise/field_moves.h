#pragma once

#include <functional>

#include "frontend/ir/body.h"
#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Moves a value out of a field, an element or a lent local, where the value goes on to be changed
// and nothing reads the place again before it is overwritten or its local ends. So neither
// `S { items: append(s.items, x), ..s }` nor `let mut row = g[i]; row[j] = x; g[i] = row` copies.
//
// The body is in normal form and stays so. Its locals have their final storage.
void moveDeadFields(Program& program, Layouts& layouts, Body& body,
                    const std::function<bool(const Call&, std::size_t)>& borrowsArgument);

}  // namespace sprout::ir
