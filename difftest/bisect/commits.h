#pragma once

#include <string>

#include "difftest/bisect/scratch_checkout.h"
#include "difftest/engines/engine_set.h"
#include "difftest/report/console.h"

namespace sprout::difftest {

struct CommitSearch {
  std::string casePath;  // It stays as it is now, whichever commit is tried.
  std::string repository = ".";
  std::string good;
  std::string bad = "HEAD";
  BuildRecipe recipe;
  EngineChoice engineSet;
};

// Prints each step and the answer. Returns whether that is one commit: it is not if the case is
// flaky, or if commits that do not build leave a range.
bool bisectCommits(const CommitSearch& search, Console& console);

}  // namespace sprout::difftest
