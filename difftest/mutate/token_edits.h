#pragma once

// Random edits that know nothing of types. Many give a program that is not valid or does not end.

#include <string>

#include "difftest/generate/model/random.h"

namespace sprout::difftest {

// Changes a few numbers, operators, names, types or statements.
std::string withTokenEdits(std::string source, Random& random);

// Whether the program may touch files or C, or run differently each time.
bool reachesOutside(const std::string& source);

}  // namespace sprout::difftest
