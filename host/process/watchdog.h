#pragma once

// A process that is killed with SIGKILL cannot end the process groups that it started. So it keeps
// a watchdog: a small fork that waits for it to die, and then kills the groups listed in a table
// that the two share. The watchdog starts when it is first needed.

#include <atomic>

#include <sys/types.h>

namespace sprout::host {

// One entry of the table. Any thread may hold some.
class WatchdogEntry {
 public:
  WatchdogEntry();
  WatchdogEntry(const WatchdogEntry&) = delete;
  WatchdogEntry& operator=(const WatchdogEntry&) = delete;
  ~WatchdogEntry() { *group_ = 0; }

  // Makes the calling child the leader of a new group, and lists that. The child does this itself,
  // so that there is no moment at which it runs unlisted. It is safe after `vfork`.
  void enterNewGroup() const;
  // Call it before the leader is reaped, after which its number may pass to a stranger.
  void forgetGroup() const;

 private:
  std::atomic<pid_t>* group_ = nullptr;
};

// A fork calls this first, so that it neither uses its parent's watchdog nor keeps that waiting.
void leaveParentsWatchdog();
// A process that ends with `_exit` calls this last, so as to leave no orphan behind.
void stopWatchdog();

}  // namespace sprout::host
