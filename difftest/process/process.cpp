#include "difftest/process/process.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <thread>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "difftest/process/interrupt.h"
#include "difftest/support/error.h"
#include "difftest/support/stopwatch.h"

namespace sprout::difftest {
namespace {

struct Pipe {
  Descriptor reader;
  Descriptor writer;

  Pipe() {
    std::array<int, 2> ends = {-1, -1};
    const bool made = pipe2(ends.data(), O_CLOEXEC) == 0;
    reader = Descriptor(made ? ends[0] : -1, "cannot make a pipe");
    writer = Descriptor(ends[1], "cannot make a pipe");
  }
};

// A started process and its group. The leader stays unreaped until the group has been killed, so
// that the group's number cannot pass to a stranger in between.
class ProcessGroup {
 public:
  ProcessGroup(pid_t leader, bool askToEnd) : leader_(leader), askToEnd_(askToEnd) {}
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() {
    if (askToEnd_ && leader_ != 0) {
      kill(-leader_, SIGTERM);
      std::this_thread::sleep_for(std::chrono::milliseconds(300));
    }
    finish();
  }

  // Returns the leader's wait status.
  int finish() {
    if (leader_ != 0) {
      kill(-leader_, SIGKILL);
      kill(leader_, SIGKILL);  // It may have moved to another group.
      waitpid(std::exchange(leader_, 0), &status_, 0);
    }
    return status_;
  }

 private:
  pid_t leader_;
  bool askToEnd_;
  int status_ = 0;
};

std::string_view variableName(std::string_view entry) { return entry.substr(0, entry.find('=')); }

std::vector<char*> changedEnvironment(const Words& changes) {
  std::vector<char*> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.push_back(*entry);
  for (const std::string& change : changes) {
    const std::string_view name = variableName(change);
    std::erase_if(entries, [&](const char* entry) { return variableName(entry) == name; });
    if (name != change) entries.push_back(const_cast<char*>(change.c_str()));
  }
  entries.push_back(nullptr);
  return entries;
}

// Returns 0 or an errno.
int spawn(pid_t& child, const Command& command, const Pipe& out, const Pipe& err) {
  std::vector<char*> arguments;
  for (const std::string& word : command.arguments)
    arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  const std::vector<char*> environment = changedEnvironment(command.environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!command.folder.empty())
    posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  const char* input = command.input.empty() ? "/dev/null" : command.input.c_str();
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input, O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, out.writer.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.writer.number(), STDERR_FILENO);

  // Signals that we were told to ignore must not change what a program does.
  sigset_t everySignal;
  sigfillset(&everySignal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &everySignal);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  const int error = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments.data(),
                                 environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

// Moves what the pipe holds to `output`. False if that makes a flood.
bool drain(const pollfd& pipe, Output& output, const Limits& limits) {
  if ((pipe.revents & POLLIN) == 0) return true;
  std::array<char, 1 << 16> buffer;
  const ssize_t count = std::max<ssize_t>(read(pipe.fd, buffer.data(), buffer.size()), 0);
  return output.append({buffer.data(), static_cast<std::size_t>(count)}) &&
         output.size() <= limits.outputBytes;
}

// We keep the writing ends open, so the pipes never report an end: only the leader's exit does.
// That saves two wake-ups for each process, and a stray that holds a pipe cannot make us wait.
ProcessResult supervise(pid_t child, const Pipe& out, const Pipe& err, const Limits& limits) {
  ProcessGroup group(child, limits.askToEnd);
  const Descriptor exit(syscall(SYS_pidfd_open, child, 0), "cannot watch a process");
  std::array<pollfd, 4> watched = {{{out.reader.number(), POLLIN},
                                    {err.reader.number(), POLLIN},
                                    {exit.number(), POLLIN},
                                    {interruptDescriptor(), POLLIN}}};
  const auto& [outReady, errReady, exited, interrupt] = watched;
  const Stopwatch watch;
  ProcessResult result;
  bool running = true;
  while (true) {
    const double left = std::clamp(limits.seconds - watch.seconds(), 0.0, 3600.0);
    const int ready = poll(watched.data(), watched.size(), std::ceil(left * 1000));
    throwIfInterrupted();
    if (ready < 0) continue;
    result.seconds = watch.seconds();
    if (!drain(outReady, result.out, limits) || !drain(errReady, result.err, limits)) {
      return {Ending::Flooded, 0, Output(result.out.start()), Output(result.err.start()),
              result.seconds};
    }
    if (!running && outReady.revents == 0 && errReady.revents == 0) break;
    if (exited.revents != 0) {
      group.finish();
      running = false;
    } else if (result.seconds >= limits.seconds) {
      return {Ending::TimedOut, 0, Output(result.out.start()), Output(result.err.start()),
              result.seconds};
    }
  }
  result.setEnding(group.finish());
  return result;
}

}  // namespace

void ProcessResult::setEnding(int waitStatus) {
  ending = WIFSIGNALED(waitStatus) ? Ending::Signalled : Ending::Exited;
  code = WIFSIGNALED(waitStatus) ? WTERMSIG(waitStatus) : WEXITSTATUS(waitStatus);
}

ProcessResult runProcess(const Command& command, const Limits& limits) {
  throwIfInterrupted();
  const Pipe out;
  const Pipe err;
  pid_t child = 0;
  if (const int error = spawn(child, command, out, err)) return {Ending::NotStarted, error};
  return supervise(child, out, err, limits);
}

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

}  // namespace sprout::difftest
