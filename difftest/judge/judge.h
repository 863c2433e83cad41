#pragma once

// Turns what the engines did into a verdict. The gravest thing found decides: a crash, a timeout,
// a leak, exhausted memory, a mismatch, and last a result that is agreed but not the expected one.
//
// In a mismatch the engines are grouped by result. At fault are those that differ from the expected
// output, or without one all but the largest group. A tie goes to the group of the earlier engine.

#include "difftest/judge/comparison.h"

namespace sprout::difftest {

// The first outcome of an engine is the reference; that of `sprout check` may come before it.
// It starts no process, and knows nothing of `flaky`, `xfail` and `skip`: see run_case.h.
Judgement judge(const Case& subject, Outcomes outcomes);

}  // namespace sprout::difftest
