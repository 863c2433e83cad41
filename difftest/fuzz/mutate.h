#pragma once

// Programs that people wrote have shapes that the generator never makes. Small changes to them give
// new programs of those shapes, though not all are valid and not all end.

#include <string>
#include <vector>

#include "difftest/generate/model/random.h"
#include "difftest/support/text.h"

namespace sprout::difftest {

// The cases below `roots` that are short, valid, and depend on nothing but their own text.
std::vector<std::string> loadMutableCases(const Words& roots);

// Changes a few numbers, operators, names, types or statements.
std::string mutate(std::string source, Random& random);

}  // namespace sprout::difftest
