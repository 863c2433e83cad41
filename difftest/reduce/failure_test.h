#pragma once

#include <optional>
#include <string>

#include "difftest/engines/engine_set.h"
#include "difftest/judge/judge.h"

namespace sprout::difftest {

// Tells whether a variant of a case fails as the case does. It works in a copy of the case, without
// the expected output, which holds for no variant.
class FailureTest {
 public:
  // With a `command`, a variant fails if that exits 0, given its path. Otherwise it must earn the
  // same signature, on the fewest engines of the panel that show the failure. Refuses a case that
  // does not fail.
  FailureTest(const Case& original, EngineSet engineSet, std::optional<std::string> command);

  bool stillFails(const std::string& source);
  // Unset for a command.
  const std::optional<Judgement>& failure() const { return failure_; }
  const Case& copy() const { return copy_; }
  const EngineSet& engineSet() const { return engineSet_; }

 private:
  bool runCommand() const;
  void dropNeedlessEngines();

  TemporaryFolder scratch_;
  Case copy_;
  EngineSet engineSet_;
  std::optional<std::string> command_;
  std::optional<Judgement> failure_;
  Limits commandLimits_;
};

}  // namespace sprout::difftest
