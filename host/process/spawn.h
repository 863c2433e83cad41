#pragma once

#include <sys/types.h>

#include "host/process/channel.h"
#include "host/process/process.h"
#include "host/process/watchdog.h"

namespace sprout::host {

// What a supervised child is connected to.
struct ChildSetup {
  WatchdogEntry group;
  Pipe out;
  Pipe err;

  // The child calls this to take over the pipes and the file `input`. It returns false, with errno
  // set, if it cannot. It is safe after `vfork`.
  bool connect(const char* input) const;
};

struct Spawned {
  pid_t child;
  int error;  // The errno that kept the program from starting, or 0. The child has then exited.
};

Spawned spawn(const Command& command, const ChildSetup& setup);

}  // namespace sprout::host
