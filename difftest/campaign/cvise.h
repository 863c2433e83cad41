#pragma once

// Programs in other languages are reduced by C-Vise, with a test script that we write.

#include <functional>
#include <string>

#include "difftest/judge/run_case.h"

namespace sprout::difftest {

struct CviseJob {
  std::string file;  // The bare name that each candidate has.
  std::string source;
  std::string test;  // Shell text that succeeds if `file`, in the current folder, still fails.
  unsigned jobs = 1;
  double seconds = Limits::kNoTimeLimit;
};

// The test that holds a signature fixed.
std::string sameFailureTest(const Case& subject, const EngineSet& engineSet,
                            const std::string& signature);
// The test that is a user's shell command, run here and given the candidate's path.
std::string commandTest(const Case& subject, const std::string& command);

// Gives `keep` the best program so far, also when the time is up or before it throws Interrupted.
void reduceWithCvise(const CviseJob& job, const std::function<void(const std::string&)>& keep);

}  // namespace sprout::difftest
