#pragma once

// One signature may cover several bugs: any wrong number is a mismatch in stdout. A campaign tells
// them apart by what is left of their programs after reducing, which these functions sum up as a
// sorted list of *features*. `areSimilar` in report/report.h compares two such lists.

#include <string>

#include "difftest/support/text.h"

namespace sprout::difftest {

// For any language: one feature, which stands for the text apart from its layout.
Words textFeatures(const std::string& source);

// For our generator's programs, whose names and numbers differ from seed to seed: the operators,
// keywords and library functions that they use.
Words sproutFeatures(const std::string& source);

}  // namespace sprout::difftest
