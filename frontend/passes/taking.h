#pragma once

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// In `place = value`, turns the value's one use of the place into a Take, if nothing can see the
// hole that this leaves. A whole Owned local needs none, as its last use moves it.
void takeAssignedPlace(Program& program, const Body& body, Assign& assign);

}  // namespace sprout::ir
