#include "host/process/result.h"

#include <cstring>

#include <fmt/core.h>

namespace sprout::host {

std::string describeEnding(const ProcessResult& result) {
  switch (result.ending) {
    case Ending::Exited: return fmt::format("exited with status {}", result.code);
    case Ending::Signalled:
      if (const char* name = sigabbrev_np(result.code))
        return fmt::format("was killed by SIG{}", name);
      return fmt::format("was killed by signal {}", result.code);
    case Ending::TimedOut: return fmt::format("did not end within {:.1f} s", result.seconds);
    case Ending::Flooded: return "flooded its output";
    case Ending::NotStarted: return fmt::format("could not start: {}", std::strerror(result.code));
  }
  __builtin_unreachable();
}

}  // namespace sprout::host
