#pragma once

#include "difftest/engines/panel.h"
#include "difftest/report/console.h"

namespace sprout::difftest {

// Searches --opt-bisect-limit for the step, Sprout's or LLVM's, at which a native engine's result
// parts from its result with no steps at all. Prints the answer, and returns whether there is one.
bool bisectPasses(Case subject, const Panel& panel, Console& console);

}  // namespace sprout::difftest
