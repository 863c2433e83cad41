#pragma once

// A *rule case* is a few items that obey one rule of the language, or that are one edit away from
// doing so. The generator has its own model of the rule, and marks with `//~ error` the line at
// which the checker must refuse the case. Nothing else could notice a checker that accepts too
// much.

#include "difftest/generate/model/code.h"
#include "difftest/generate/model/random.h"

namespace sprout::difftest::generate {

Code ruleCase(Random& random);

// One line, with the marker unless it is valid.
Code judged(bool isValid, std::string_view line);

// types.cpp
Code typeAgreementCase(Random& random);
Code boundCase(Random& random);
Code operandCase(Random& random);
// coverage.cpp
Code coverageCase(Random& random);
// places.cpp
Code overlapCase(Random& random);
Code mutabilityCase(Random& random);
Code lateAssignmentCase(Random& random);
Code moveCase(Random& random);

}  // namespace sprout::difftest::generate
