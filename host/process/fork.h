#pragma once

// Runs a function in a copy of this process, where it may crash, hang or call `exit` and harm
// nothing. Fork only while this process has a single thread. `runForked` in process.h adds a time
// limit and captures the output.

#include <functional>

#include <sys/types.h>

#include "host/process/result.h"

namespace sprout::host {

// What happens to a fork when its parent dies.
enum class Lifetime { KilledWithParent, InterruptedWithParent, OutlivesParent };

// Like `fork`, it returns 0 in the child, but it throws an Error when it fails.
pid_t forkProcess(Lifetime lifetime);

// The fork exits with the result of `work`, or with 70 if that throws.
pid_t startFork(const std::function<int()>& work, Lifetime lifetime = Lifetime::KilledWithParent);

// How a child ended, without its output.
ProcessResult waitForChild(pid_t child);
// The same, but SIGPROF counts as `TimedOut` and SIGXFSZ as `Flooded`: those signals enforce the
// limits that a fork sets for itself.
ProcessResult waitForFork(pid_t child);

// Ends this process as `TimedOut` once it has computed for that long. 0 lifts the limit.
void limitProcessorTime(double seconds);

// A file in memory that forks write one of their streams to.
class MemoryCapture {
 public:
  MemoryCapture();

  void redirect(int stream) const;
  // Also makes it ready for the next fork.
  Output take() const;

 private:
  FileDescriptor file_;
};

}  // namespace sprout::host
