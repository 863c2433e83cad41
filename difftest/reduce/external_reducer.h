#pragma once

// Programs in other languages are reduced by C-Vise, or by the config's `reduce` command. Either is
// given a test script, which calls `difftest reproduce --candidate`.

#include <functional>
#include <string>

#include "difftest/reduce/failure_test.h"

namespace sprout::difftest {

struct ExternalReduction {
  const Case& subject;  // It must stay as it is until the reducer has ended.
  const EngineSet& engineSet;
  FailureCriterion criterion;
  unsigned jobs = 1;
  double seconds = Limits::kNoTimeLimit;
};

bool hasExternalReducer(const Language& language);

// Gives `keep` the reducer's result. When the time is up, and before it throws Interrupted, it
// gives the last candidate that passed the test, if one has.
void reduceExternally(const ExternalReduction& job,
                      const std::function<void(const std::string&)>& keep);

}  // namespace sprout::difftest
