#pragma once

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Turns an insertion under a key that was just looked up into a store at the position found then:
//
//   m[k] = f(m[k])   becomes   at = m.find(k); m.entries[at].value = f(m.entries[at].value)
//
// That saves a search, and makes the entry an element like any other, which field_moves.h can move.
// Keys with an `Eq` or `Hash` of the program's own are left alone, as those calls may have effects.
//
// This comes before inlining. The body is in normal form and stays so.
void reuseMapLookups(Program& program, Body& body);

}  // namespace sprout::ir
