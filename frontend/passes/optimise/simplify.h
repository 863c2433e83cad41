#pragma once

// Tidies a body without changing what it does: folds constants (a panic stays for run time), puts
// copies, constants and single-use values where they are used, takes apart tuples that are only
// taken apart, decides branches on known values, and removes dead code and needless labels.
// It never makes a value live longer where that could turn a change in place into a copy.

#include "frontend/ir/body.h"
#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// The body has no type parameters and no ownership marks, and borrows only what it is given. It
// comes out in normal form.
void simplify(Program& program, Layouts& layouts, Body& body);

// The same without the return to normal form, for a pass that has more to do. This one accepts a
// body that uses a local after the end of its Block, if that Block is a statement.
void simplifyLoosely(Program& program, Layouts& layouts, Body& body);

}  // namespace sprout::ir
