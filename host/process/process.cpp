#include "host/process/process.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <memory>
#include <thread>

#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/error.h"
#include "host/process/fork.h"
#include "host/process/interrupt.h"
#include "host/process/spawn.h"
#include "host/process/stopwatch.h"

namespace sprout::host {
namespace {

// A started process and its group. The leader stays unreaped until the group has been killed, so
// that the group's number cannot pass to a stranger in between.
class ProcessGroup {
 public:
  ProcessGroup(pid_t leader, const WatchdogEntry& entry, bool askToEnd)
      : leader_(leader), entry_(entry), askToEnd_(askToEnd) {}
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() {
    if (leader_ == 0) return;
    askToEnd();
    TEMP_FAILURE_RETRY(waitpid(killAll(), nullptr, 0));
  }

  // Returns how the leader ended.
  ProcessResult finish() { return waitForChild(killAll()); }
  // The same for a leader that is still running.
  ProcessResult stop() {
    askToEnd();
    return finish();
  }

 private:
  void askToEnd() const {
    if (!askToEnd_) return;
    kill(-leader_, SIGTERM);
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
  }

  pid_t killAll() {
    kill(-leader_, SIGKILL);
    kill(leader_, SIGKILL);  // It may have moved to another group.
    entry_.forgetGroup();
    return std::exchange(leader_, 0);
  }

  pid_t leader_;
  const WatchdogEntry& entry_;
  bool askToEnd_;
};

// Moves what the pipe holds to `output`. Returns false if that takes it past the limit.
bool drain(const pollfd& pipe, Output& output, const Limits& limits) {
  if ((pipe.revents & POLLIN) == 0) return true;
  const auto buffer = std::make_unique_for_overwrite<std::array<char, 1 << 16>>();
  const ssize_t count = std::max<ssize_t>(read(pipe.fd, buffer->data(), buffer->size()), 0);
  output.append({buffer->data(), static_cast<std::size_t>(count)});
  return output.size() <= limits.outputBytes;
}

// We keep the writing ends open, so the pipes never report an end: only the leader's exit does.
// That saves two wake-ups for each process, and a stray that holds a pipe cannot make us wait.
ProcessResult supervise(pid_t child, const ChildSetup& setup, const Limits& limits) {
  ProcessGroup group(child, setup.group, limits.askToEnd);
  const FileDescriptor exit(syscall(SYS_pidfd_open, child, 0));
  if (!exit.isOpen()) failWithErrno("cannot watch a process");
  std::array<pollfd, 4> watched = {{{setup.out.reader.number(), POLLIN},
                                    {setup.err.reader.number(), POLLIN},
                                    {exit.number(), POLLIN},
                                    {interruptDescriptor(), POLLIN}}};
  const auto& [outReady, errReady, exited, interrupt] = watched;
  const Stopwatch watch;
  Output out;
  Output err;
  std::optional<ProcessResult> ended;
  const auto cutShort = [&](Ending ending) {
    ProcessResult result{ending, 0, Output(out.start()), Output(err.start()), watch.seconds()};
    result.processorSeconds = (ended ? *ended : group.stop()).processorSeconds;
    return result;
  };
  while (true) {
    const double left = std::clamp(limits.seconds - watch.seconds(), 0.0, 3600.0);
    const int ready = poll(watched.data(), watched.size(), std::ceil(left * 1000));
    throwIfInterrupted();
    if (ready < 0) continue;
    if (!drain(outReady, out, limits) || !drain(errReady, err, limits))
      return cutShort(Ending::Flooded);
    if (ended && outReady.revents == 0 && errReady.revents == 0) break;
    if (exited.revents == 0 && watch.seconds() >= limits.seconds) return cutShort(Ending::TimedOut);
    if (exited.revents != 0 && !ended) ended = group.finish();
  }
  ended->out = std::move(out);
  ended->err = std::move(err);
  ended->seconds = watch.seconds();
  return std::move(*ended);
}

bool isLackOfResources(int error) {
  return error == ENOMEM || error == EAGAIN || error == EMFILE || error == ENFILE || error == EIO;
}

}  // namespace

ProcessResult runProcess(const Command& command, const Limits& limits) {
  throwIfInterrupted();
  const ChildSetup setup;
  const auto [child, error] = spawn(command, setup);
  if (error == 0) return supervise(child, setup, limits);
  ProcessGroup(child, setup.group, false).finish();
  if (isLackOfResources(error))
    fail("cannot start {}: {}", command.arguments.front(), std::strerror(error));
  return {Ending::NotStarted, error};
}

ProcessResult runForked(const std::function<int()>& work, const Limits& limits) {
  throwIfInterrupted();
  const ChildSetup setup;
  const pid_t child = startFork([&] {
    setup.group.enterNewGroup();
    if (!setup.connect("/dev/null")) failWithErrno("cannot redirect a fork's streams");
    return work();
  });
  return supervise(child, setup, limits);
}

}  // namespace sprout::host
