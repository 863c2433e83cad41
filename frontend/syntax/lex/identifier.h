#pragma once

#include <string>

namespace sprout::syntax {

// Whether a name from outside the source is one that a program can write.
bool isIdentifier(const std::string& name);

}  // namespace sprout::syntax
