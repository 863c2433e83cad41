#include "driver/system/fork.h"

#include <cerrno>
#include <cstring>

#include <sys/wait.h>
#include <unistd.h>

#include "driver/system/failure.h"

namespace sprout::driver {

pid_t startFork(const RenderOptions& style, const std::function<int()>& work) {
  const pid_t child = fork();
  if (child < 0) host::fail("cannot start a process: {}", std::strerror(errno));
  if (child == 0) _exit(runReportingFailures(style, work));
  return child;
}

int waitForFork(pid_t child) {
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace sprout::driver
