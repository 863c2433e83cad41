#pragma once

#include <string>

#include "difftest/bisect/bisection.h"
#include "difftest/bisect/scratch_checkout.h"

namespace sprout::difftest {

struct CommitRange {
  std::string repository = ".";
  std::string oldEnd;
  std::string newEnd = "HEAD";
  BuildRecipe recipe;
};

// Prints each step and the answer. Returns whether that is one commit: it is not if the case is
// flaky, or if skipped commits leave a range.
bool bisectCommits(const BisectionPlan& plan, const CommitRange& range, Console& console);

}  // namespace sprout::difftest
