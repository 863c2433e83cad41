#pragma once

// Runs a case on a set of engines and judges it.
//
// One *attempt* runs each engine once. A failure is steady if the next attempt has the same
// signature, whatever its bytes, and `flaky` otherwise.

#include <vector>

#include "difftest/engines/engine_set.h"
#include "difftest/judge/judge.h"

namespace sprout::difftest {

struct CaseResult {
  std::vector<Outcome> outcomes;  // Also of unsupported engines, but not of skipped ones.
  Judgement judgement;
};

// The engines that run a case: `sprout check` first if it has markers, then all that it does not
// skip.
std::vector<const Engine*> enginesFor(const Case& subject, const EngineSet& engineSet);

// One attempt. A known failure keeps its own verdict, so that it can be reduced and bisected.
CaseResult runOnce(const Case& subject, const EngineSet& engineSet);

// The whole procedure: up to `attempts` attempts, at least two for a failure, and then `xfail`.
CaseResult runCase(const Case& subject, const EngineSet& engineSet, unsigned attempts = 1);

// Whether the program satisfies the language's `valid` command, if there is one.
bool isValid(const Case& subject, const EngineSet& engineSet);

}  // namespace sprout::difftest
