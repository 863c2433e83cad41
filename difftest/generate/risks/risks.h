#pragma once

// A risk is a function of one `bool`, `past`. Given `false` it goes right up to an edge, and given
// `true` one step over. Where that step must panic, the function is a law.

#include "difftest/generate/generator.h"

namespace sprout::difftest::generate {

// Gives the name of a new one.
Code addRisk(Generator& g);

// Each gives the body of one.
Code overflowRisk(Generator& g);
Code tightLoop(Generator& g);
Code tangle(Generator& g);
Code mustPanic(const Code& setting, const Code& step);

}  // namespace sprout::difftest::generate
