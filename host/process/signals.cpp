#include "host/process/signals.h"

#include <csignal>

namespace sprout::host {

void allowWaitingForChildren() { std::signal(SIGCHLD, SIG_DFL); }

void restoreDefaultSignals() {
  const struct sigaction byDefault{};
  for (int number = 1; number < NSIG; ++number) sigaction(number, &byDefault, nullptr);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

}  // namespace sprout::host
