#pragma once

#include <string>

#include "host/process/output.h"

namespace sprout::host {

// `Flooded` means that it wrote more than its limit allows.
enum class Ending { Exited, Signalled, TimedOut, Flooded, NotStarted };

struct ProcessResult {
  Ending ending = Ending::Exited;
  int code = 0;  // The exit status, the signal, or the errno that kept it from starting.
  Output out;
  Output err;
  double seconds = 0;
  double processorSeconds = 0;  // With that of the children that it waited for.

  bool exitedWith(int status) const { return ending == Ending::Exited && code == status; }
  bool succeeded() const { return exitedWith(0); }
  bool endedLike(const ProcessResult& other) const {
    return ending == other.ending && code == other.code;
  }
};

// "exited with status 1", "was killed by SIGSEGV".
std::string describeEnding(const ProcessResult& result);

}  // namespace sprout::host
