#include "host/process/fork.h"

#include <csignal>
#include <cstdio>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/error.h"
#include "host/process/signals.h"
#include "host/process/watchdog.h"
#include "runtime/abi/abi.h"

namespace sprout::host {
namespace {

constexpr std::int64_t kMicrosecondsPerSecond = 1'000'000;

double secondsOf(const timeval& time) {
  return time.tv_sec + static_cast<double>(time.tv_usec) / kMicrosecondsPerSecond;
}

// Nothing may unwind past here, because the destructors above this frame are the parent's.
int statusOf(const std::function<int()>& work) noexcept {
  try {
    return work();
  } catch (const std::exception& error) {
    dprintf(STDERR_FILENO, "internal error: %s\n", error.what());
    return kFaultStatus;
  }
}

}  // namespace

pid_t forkProcess(Lifetime lifetime) {
  allowWaitingForChildren();
  std::fflush(nullptr);  // Or both processes would write what is buffered.
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) failWithErrno("cannot start a process");
  if (child == 0 && lifetime != Lifetime::OutlivesParent) {
    prctl(PR_SET_PDEATHSIG, lifetime == Lifetime::KilledWithParent ? SIGKILL : SIGTERM);
    if (getppid() != parent) raise(SIGKILL);  // It died before we could ask to be told.
  }
  if (child == 0) leaveParentsWatchdog();
  return child;
}

pid_t startFork(const std::function<int()>& work, Lifetime lifetime) {
  const pid_t child = forkProcess(lifetime);
  if (child != 0) return child;
  const int status = statusOf(work);
  stopWatchdog();
  _exit(status);
}

ProcessResult waitForChild(pid_t child) {
  int status = 0;
  rusage usage{};
  if (TEMP_FAILURE_RETRY(wait4(child, &status, 0, &usage)) < 0)
    failWithErrno("cannot wait for a process");
  return {.ending = WIFSIGNALED(status) ? Ending::Signalled : Ending::Exited,
          .code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
          .processorSeconds = secondsOf(usage.ru_utime) + secondsOf(usage.ru_stime)};
}

ProcessResult waitForFork(pid_t child) {
  ProcessResult result = waitForChild(child);
  if (result.ending != Ending::Signalled) return result;
  if (result.code == SIGPROF)
    return {.ending = Ending::TimedOut, .seconds = result.processorSeconds};
  if (result.code == SIGXFSZ) result.ending = Ending::Flooded;
  return result;
}

void limitProcessorTime(double seconds) {
  const auto microseconds = static_cast<std::int64_t>(seconds * kMicrosecondsPerSecond);
  const itimerval timer{
      .it_value = {microseconds / kMicrosecondsPerSecond, microseconds % kMicrosecondsPerSecond}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

MemoryCapture::MemoryCapture() : file_(memfd_create("output", MFD_CLOEXEC)) {
  if (!file_.isOpen()) failWithErrno("cannot make a file in memory");
}

void MemoryCapture::redirect(int stream) const { dup2(file_.number(), stream); }

// Forks share the file's position, so it tells how much they wrote.
Output MemoryCapture::take() const {
  std::string bytes(lseek(file_.number(), 0, SEEK_CUR), '\0');
  if (bytes.empty()) return {};
  if (pread(file_.number(), bytes.data(), bytes.size(), 0) < 0)
    failWithErrno("cannot read back a program's output");
  lseek(file_.number(), 0, SEEK_SET);
  return Output(bytes);
}

}  // namespace sprout::host
