#pragma once

#include "difftest/report/console.h"

namespace sprout::difftest {

// Searches an engine's `limit` for the first optimisation step that changes its result from the one
// with no steps at all. Prints the answer, and returns whether there is one.
bool bisectPasses(Case subject, const EngineSet& engineSet, Console& console);

}  // namespace sprout::difftest
