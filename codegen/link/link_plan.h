#pragma once

#include <string>
#include <vector>

namespace sprout::codegen {

// The shared libraries that a program loads, in the order in which their symbols are searched.
// Both engines hand these names and folders to the system's loader, so they bind alike. It is
// empty if the program needs only the C and maths libraries.
struct LinkPlan {
  std::vector<std::string> libraries;  // File names in `folders`, or absolute paths.
  std::vector<std::string> folders;
};

}  // namespace sprout::codegen
