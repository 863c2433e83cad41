#pragma once

// Runs one process to its end. It leads a process group of its own, which is killed when the leader
// ends or passes a limit, so nothing that it forked lives on or holds up the run. These functions
// may be called from many threads, and throw Interrupted on Ctrl-C.

#include <cstdint>
#include <string>

#include "difftest/process/output.h"
#include "difftest/support/text.h"

namespace sprout::difftest {

struct Command {
  Words arguments;     // The first is looked up in PATH. No shell is involved.
  std::string folder;  // Empty: the current one.
  Words environment;   // Changes to ours: `NAME=value` sets, a bare `NAME` removes, the last wins.
  std::string input;   // The path of its stdin, from `folder`. Empty: no input.
};

struct Limits {
  static constexpr double kNoTimeLimit = 1e9;

  double seconds = kNoTimeLimit;
  std::uint64_t outputBytes = std::uint64_t{2} << 30;  // For each stream.
  // Send SIGTERM a moment before SIGKILL: for a tool that starts process groups of its own.
  bool askToEnd = false;
};

enum class Ending { Exited, Signalled, TimedOut, Flooded, NotStarted };

struct ProcessResult {
  Ending ending = Ending::Exited;
  int code = 0;  // The exit status, the signal, or the errno that kept it from starting.
  Output out;
  Output err;
  double seconds = 0;

  void setEnding(int waitStatus);

  bool exitedWith(int status) const { return ending == Ending::Exited && code == status; }
  bool succeeded() const { return exitedWith(0); }
  bool endedLike(const ProcessResult& other) const {
    return ending == other.ending && code == other.code;
  }
};

ProcessResult runProcess(const Command& command, const Limits& limits = {});

// "exited with status 1", "was killed by SIGSEGV".
std::string describeEnding(const ProcessResult& result);

}  // namespace sprout::difftest
