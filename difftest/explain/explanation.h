#pragma once

#include <string>

#include "difftest/engines/engine_set.h"

namespace sprout::difftest {

struct Explanation {
  bool namesExpression = false;
  std::string text;
};

// Runs a case with `--trace` on two engines that differ on it, and says where the traces do.
Explanation explainDifference(const Case& subject, const Engine& reference, const Engine& other,
                              const RunSettings& settings);

}  // namespace sprout::difftest
