#include "difftest/fuzz/fork.h"

#include <cerrno>
#include <csignal>
#include <cstdio>

#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "difftest/support/error.h"
#include "runtime/abi/abi.h"

namespace sprout::difftest {

pid_t startFork(const std::function<int()>& work) {
  const pid_t child = fork();
  if (child < 0) refuse("cannot start a process");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
      _exit(work());
    } catch (const std::exception& error) {
      dprintf(STDERR_FILENO, "internal error: %s\n", error.what());
      _exit(kFaultStatus);
    }
  }
  return child;
}

ProcessResult waitForFork(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFEXITED(status)) return {Ending::Exited, WEXITSTATUS(status)};
  const int signal = WTERMSIG(status);
  if (signal == SIGPROF) return {Ending::TimedOut};
  return {signal == SIGXFSZ ? Ending::Flooded : Ending::Signalled, signal};
}

void limitProcessorTime(double seconds) {
  constexpr std::int64_t kMillion = 1'000'000;
  const auto microseconds = static_cast<std::int64_t>(seconds * kMillion);
  const itimerval timer{.it_value = {microseconds / kMillion, microseconds % kMillion}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

void Capture::redirect(int stream) const { dup2(file_.number(), stream); }

// Forks share the file's position, so it tells how much they wrote.
Output Capture::take() const {
  std::string bytes(lseek(file_.number(), 0, SEEK_CUR), '\0');
  if (bytes.empty()) return {};
  if (pread(file_.number(), bytes.data(), bytes.size(), 0) < 0) refuse("cannot read an output");
  lseek(file_.number(), 0, SEEK_SET);
  return Output(bytes);
}

}  // namespace sprout::difftest
