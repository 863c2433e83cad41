#pragma once

#include "frontend/resolve/items.h"

namespace sprout::sema {

// The root module's `main`, if it has one that a program can start at. Reports a `main` of the
// wrong shape, but not a missing one.
ir::FunctionId findMain(Items& items, ir::ModuleId root);

// Makes the function that calls `main` and turns its result into an exit status.
ir::FunctionId makeEntry(ir::Program& program, ir::FunctionId main);

}  // namespace sprout::sema
