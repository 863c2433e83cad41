#pragma once

#include "difftest/judge/run_case.h"

namespace sprout::difftest {

// Makes the case's expected files hold what its engines have agreed on, if a second attempt gives
// the same, and judges it again. A case that still fails gets a note that says why. Returns whether
// a file changed.
bool bless(Case& subject, const EngineSet& engineSet, CaseResult& result);

}  // namespace sprout::difftest
