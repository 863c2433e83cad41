#pragma once

// Running a function in a copy of this process, which may crash or hang and harm nothing.

#include <functional>

#include <sys/mman.h>
#include <sys/types.h>

#include "difftest/process/process.h"

namespace sprout::difftest {

// The fork exits with the result of `work`, or with 70 if that throws. It dies with its parent.
pid_t startFork(const std::function<int()>& work);
// How it ended, without its outputs.
ProcessResult waitForFork(pid_t child);

// Ends this process as `TimedOut` once it has computed for that long. 0 lifts the limit.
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
