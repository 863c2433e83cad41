#pragma once

// Random edits that know the program's types, so that many of them give a valid program. They bring
// together what the generator writes only apart: a jump inside an assignment, a change inside a
// guard, one statement dozens of times, or an expression from another program.

#include <string>

#include "difftest/generate/model/random.h"
#include "difftest/mutate/outline.h"

namespace sprout::difftest {

// `donor` may be the program itself.
std::string withTypedEdits(const Outline& program, const Outline& donor, Random& random);

}  // namespace sprout::difftest
