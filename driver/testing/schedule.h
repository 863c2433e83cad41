#pragma once

// Runs tests side by side, each worker in a process of its own, and hands on their results in
// order.

#include <cstdint>
#include <functional>
#include <string>

namespace sprout::driver {

struct TestResult {
  enum class Verdict : std::uint8_t { Passed, Failed, Ignored };

  Verdict verdict;
  double seconds = 0;
  std::string failure;
};

// `run` is called in a worker, and `receive` here. A host::Error in `run` is thrown here.
void runInParallel(std::size_t count, unsigned jobs,
                   const std::function<TestResult(std::size_t index)>& run,
                   const std::function<void(TestResult)>& receive);

}  // namespace sprout::driver
