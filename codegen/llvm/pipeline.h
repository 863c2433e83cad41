#pragma once

#include <string>

namespace sprout::codegen {

// LLVM's passes for a level from 1 to 3, in the syntax of `opt -passes`.
std::string pipeline(unsigned level);

}  // namespace sprout::codegen
