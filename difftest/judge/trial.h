#pragma once

#include <vector>

#include "difftest/engines/panel.h"
#include "difftest/judge/judge.h"

namespace sprout::difftest {

// One case, put before a panel of engines.
struct Trial {
  std::vector<Outcome> outcomes;
  Judgement judgement;
};

// The engines that a case meets: `sprout check` first if the case has markers, then the panel's.
std::vector<const Engine*> enginesFor(const Case& subject, const Panel& panel);

// Runs each engine once and judges. This is all that a reducer or a bisection step needs.
Trial runOnce(const Case& subject, const Panel& panel);

// The whole procedure: a failure is run again to see if it is flaky, and `xfail` is applied.
Trial runTrial(const Case& subject, const Panel& panel);

// Makes the case's expected files hold what the engines agree on, and judges it again. Returns
// whether it changed a file.
bool bless(Case& subject, Trial& trial);

}  // namespace sprout::difftest
