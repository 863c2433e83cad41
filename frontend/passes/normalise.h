#pragma once

// Normal form moves the awkward cases of evaluation order into temporaries, so that an engine never
// has a half-evaluated operand to clean up and never sees an operand change under it.
//
// 1. Between a Break or Return and its target stand only: a Block's statements and result; the
//    branches of an If; the guard and body of an Arm; the body of a Labelled or a loop;
//    and the value of a Let, Break or Return. So a jump never abandons an operand.
// 2. If an operand is a place, no later operand of its node changes that place's local (by Assign,
//    Update, Take or a Lend inside it), though one may move it. Nor, if it is a borrowed operand,
//    does any Lend of the same node.
// 3. In the place of a Lend or Take every index is a Scalar or a Read, of a local that no later
//    argument changes. So it is in the place of an Assign or Update, except that the first index
//    may be any expression that does not mention the place's own local.
// 4. The subject of a Match is a Lend or a *view*: a place, or a tuple Construct of views, which is
//    never built and which no pattern binds as a whole. No guard changes a local that it mentions,
//    nor does the index in one view change the local of another.

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Takes time in proportion to the body. Running it again, after inlining say, is allowed.
void normalise(Program& program, Body& body);

}  // namespace sprout::ir
