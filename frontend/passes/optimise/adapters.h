#pragma once

// A chain of iterator adapters is a struct that holds closures, next to positions that change. The
// inliner knows only closures in variables that never change, so such a struct is taken apart.

#include "frontend/ir/body.h"
#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Whether it is a small struct of the standard library with a function among its parts.
bool isAdapter(const Program& program, Layouts& layouts, TypeId type);

// Gives each part of such a struct a local of its own, where the struct is built in its Let and is
// never changed as a whole. Returns whether there was one. The body may not be left in normal form.
bool splitAdapters(Program& program, Layouts& layouts, Body& body);

}  // namespace sprout::ir
