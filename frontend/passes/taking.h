#pragma once

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Keeps the language's promise that `place = f(place)` copies nothing: the value's one use of the
// place becomes a Take, if nothing can see the hole that this leaves. A whole Owned local needs
// none, as its last use moves it. Takes a body as lowering left it.
void takeAssignedPlaces(Program& program, Body& body);

}  // namespace sprout::ir
