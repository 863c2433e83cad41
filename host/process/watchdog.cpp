#include "host/process/watchdog.h"

#include <array>
#include <csignal>
#include <cstdlib>
#include <mutex>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/process/channel.h"
#include "host/process/shared_memory.h"

namespace sprout::host {
namespace {

constexpr std::size_t kMostGroups = 4096;
// An entry is 0 while it is free, and this while its holder has no group.
constexpr pid_t kReserved = -1;

struct Watchdog {
  Watchdog() {
    process = fork();
    if (process < 0) failWithErrno("cannot start a process");
    if (process == 0) watch();
    // In a group of its own, it survives a signal to the whole of ours.
    setpgid(process, process);
    lifeline.reader.close();
  }

  // The parent may have other threads, so this makes only system calls.
  [[noreturn]] void watch() const {
    prctl(PR_SET_NAME, "watchdog");
    dup2(lifeline.reader.number(), STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);
    char byte = 0;
    TEMP_FAILURE_RETRY(read(STDIN_FILENO, &byte, 1));
    for (const pid_t group : *groups) {
      if (group > 0) kill(-group, SIGKILL);
    }
    _exit(0);
  }

  SharedMemory<std::array<std::atomic<pid_t>, kMostGroups>> groups;
  Pipe lifeline;  // Nothing is written to it. The system closes it when we die.
  pid_t process = 0;
};

std::mutex watchdogMutex;
Watchdog* watchdog = nullptr;

Watchdog& runningWatchdog() {
  const std::scoped_lock lock(watchdogMutex);
  [[maybe_unused]] static const int stopsAtExit = std::atexit(stopWatchdog);
  if (watchdog == nullptr) watchdog = new Watchdog;
  return *watchdog;
}

}  // namespace

WatchdogEntry::WatchdogEntry() {
  for (std::atomic<pid_t>& group : *runningWatchdog().groups) {
    if (pid_t free = 0; group.compare_exchange_strong(free, kReserved)) {
      group_ = &group;
      return;
    }
  }
  fail("cannot run more than {} processes at once", kMostGroups);
}

void WatchdogEntry::enterNewGroup() const {
  setpgid(0, 0);
  *group_ = getpid();
}

void WatchdogEntry::forgetGroup() const { *group_ = kReserved; }

// The table stays mapped, because the fork may still have to enter its group there.
void leaveParentsWatchdog() {
  if (watchdog != nullptr) std::exchange(watchdog, nullptr)->lifeline.writer.close();
}

void stopWatchdog() {
  if (watchdog == nullptr) return;
  const pid_t process = watchdog->process;
  delete std::exchange(watchdog, nullptr);
  TEMP_FAILURE_RETRY(waitpid(process, nullptr, 0));
}

}  // namespace sprout::host
