#pragma once

#include <string>
#include <string_view>

namespace sprout::syntax {

// Whether a name from outside the source is one that a program can write.
bool isIdentifier(const std::string& name);

// The name as it must be written: with `r#` if it is a keyword.
std::string asIdentifier(std::string_view name);

}  // namespace sprout::syntax
