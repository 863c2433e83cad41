#pragma once

#include <vector>

#include "difftest/engines/engine_set.h"
#include "difftest/judge/judge.h"

namespace sprout::difftest {

// One case, put before a panel of engines.
struct CaseResult {
  std::vector<Outcome> outcomes;
  Judgement judgement;
};

// The engines that a case meets: `sprout check` first if the case has markers, then the panel's.
std::vector<const Engine*> enginesFor(const Case& subject, const EngineSet& engineSet);

// Runs each engine once and judges. This is all that a reducer or a bisection step needs.
CaseResult runOnce(const Case& subject, const EngineSet& engineSet);

// The whole procedure: a failure is run again to see if it is flaky, and `xfail` is applied.
CaseResult runCase(const Case& subject, const EngineSet& engineSet);

// Makes the case's expected files hold what the engines agree on, and judges it again. Returns
// whether it changed a file.
bool bless(Case& subject, CaseResult& result);

}  // namespace sprout::difftest
