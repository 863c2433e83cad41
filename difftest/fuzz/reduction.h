#pragma once

// Shrinks the fuzzer's findings in the fork server, and has the real commands confirm the result.

#include "difftest/fuzz/screener.h"

namespace sprout::difftest {

// Each list of engines is slower than the one before, and the real commands come last. Each way
// goes on from the best that the real commands have confirmed.
void reduceFinding(const FindingToReduce& finding, Screener& screener,
                   const std::vector<ServerEngines>& attempts, const EngineSet& realEngines);

}  // namespace sprout::difftest
