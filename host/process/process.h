#pragma once

// Runs one process to its end, within limits, and captures its output. It leads a process group of
// its own. The group is killed when the leader ends, when it passes a limit, and when we die, so
// nothing that it forked lives on. It starts with every signal at its default.
//
// Both functions throw Interrupted on Ctrl-C (see interrupt.h), and an Error when the machine has
// no room for another process or for its output.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "host/process/result.h"

namespace sprout::host {

struct Command {
  std::vector<std::string> arguments;  // The first is looked up in PATH. No shell is involved.
  std::string folder;                  // Empty for the current one.
  // Changes to our environment: `NAME=value` sets, a bare `NAME` removes, and the last one wins.
  std::vector<std::string> environment;
  std::string input;  // The path of its stdin, from `folder`. Empty for no input.
};

struct Limits {
  static constexpr double kNoTimeLimit = 1e9;

  double seconds = kNoTimeLimit;
  std::uint64_t outputBytes = std::uint64_t{2} << 30;  // For each stream.
  // Sends SIGTERM a moment before SIGKILL, for a tool that starts process groups of its own.
  bool askToEnd = false;
};

// It may be called from many threads.
ProcessResult runProcess(const Command& command, const Limits& limits = {});

// Runs `work` in a fork with no input, which exits with its result (see fork.h).
ProcessResult runForked(const std::function<int()>& work, const Limits& limits = {});

}  // namespace sprout::host
