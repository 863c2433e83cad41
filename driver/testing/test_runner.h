#pragma once

// Runs one `#[test]` function on both engines, and judges it.
//
// The second run sees the files that the first has left, and a later time. So when the two differ,
// the test runs again, natively and then in the interpreter. The engines are blamed only if the
// interpreter repeats itself exactly. If it does not, the test depends on something that changes,
// and it passes if every run does.

#include <functional>
#include <optional>
#include <string>

namespace sprout::driver {

struct TestJob {
  // Each is called in a fork, and returns the test's exit status or ends the process.
  std::function<int()> interpreter;
  std::function<int()> native;
  double seconds;  // For each run.
  // If set, the test must panic, with this in its message.
  std::optional<std::string_view> expectedPanic;
  int passingStatus = 0;
};

// Returns what to show of a failure, or nothing if the test has passed. Throws a host::Error if the
// machine has no room for a process or for its output.
std::optional<std::string> runTest(const TestJob& job);

}  // namespace sprout::driver
