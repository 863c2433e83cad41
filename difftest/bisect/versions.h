#pragma once

#include "difftest/bisect/bisection.h"

namespace sprout::difftest {

// Searches prebuilt toolchains, given oldest first. Prints each step and the answer, and returns
// whether that is one toolchain.
bool bisectVersions(const BisectionPlan& plan, const Words& versions, Console& console);

}  // namespace sprout::difftest
