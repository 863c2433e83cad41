#pragma once

// A boundary test is a function of one `bool`, `past`. Given `false` it goes right up to a limit,
// and given `true` one step over. Where that step must panic, the function is a property.

#include "difftest/generate/grammar/grammar.h"
#include "difftest/generate/properties/properties.h"

namespace sprout::difftest::generate {

// Gives the name of a new one.
Code addBoundaryTest(Generator& g);

// Each gives the body of one.
Code overflowBoundary(Generator& g);
Code tightLoop(Generator& g);
Code panicOrder(Generator& g);
Code mustPanic(const Code& setting, const Code& step);

}  // namespace sprout::difftest::generate
