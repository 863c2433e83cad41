#pragma once

// Running a function in a copy of this process, which may crash or hang and harm nothing.

#include <functional>

#include <sys/mman.h>

#include "difftest/process/process.h"

namespace sprout::difftest {

// The fork exits with the result of `work`, or with 70 if that throws. Gives `wait`'s status.
int runInFork(const std::function<int()>& work);
// Without the outputs.
ProcessResult resultOfWait(int waitStatus);

// Ends this process as `TimedOut` once it has computed for that long. Forks do not inherit it.
void limitProcessorTime(double seconds);

// A file in memory that forks write one of their streams to.
class Capture {
 public:
  void redirect(int stream) const;
  // Also makes it ready for the next fork.
  Output take() const;

 private:
  Descriptor file_{memfd_create("output", MFD_CLOEXEC), "a file in memory"};
};

}  // namespace sprout::difftest
