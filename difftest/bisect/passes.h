#pragma once

#include "difftest/engines/engine_set.h"
#include "difftest/report/console.h"

namespace sprout::difftest {

// Searches --opt-bisect-limit for the step, Sprout's or LLVM's, at which a native engine's result
// parts from its result with no steps at all. Prints the answer, and returns whether there is one.
bool bisectPasses(Case subject, const EngineSet& engineSet, Console& console);

}  // namespace sprout::difftest
