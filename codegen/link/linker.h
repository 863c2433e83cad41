#pragma once

#include <span>
#include <string>

#include "codegen/link/link_plan.h"

namespace sprout::codegen {

// What a program needs beyond the plain runtime.
struct RuntimeChoice {
  bool hasThreads = false;
  bool hasRegex = false;
};

// Links objects with the runtime and the C library, using lld in this process, and gives the
// bytes of the executable. Throws a BuildError if that fails.
std::string linkExecutable(std::span<const std::string> objects, RuntimeChoice choice,
                           const LinkPlan& plan);

}  // namespace sprout::codegen
