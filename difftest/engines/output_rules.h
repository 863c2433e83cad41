#pragma once

#include "difftest/engines/runner.h"

namespace sprout::difftest {

// Tries the `crash` and `unsupported` patterns on the outcome's stderr, and returns whether one
// matched.
bool matchStderr(const EngineRules& rules, Outcome& outcome);

// Rewrites the outcome's stdout and stderr, line by line.
void normalizeStreams(const EngineRules& rules, Outcome& outcome);

}  // namespace sprout::difftest
