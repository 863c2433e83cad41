#include "host/process/interrupt.h"

#include <atomic>
#include <csignal>
#include <cstdio>

#include <poll.h>
#include <sys/eventfd.h>

namespace sprout::host {
namespace {

std::atomic<int> caughtSignal = 0;
std::atomic<int> wakeUp = -1;

void noteSignal(int number) {
  caughtSignal = number;
  eventfd_write(wakeUp, 1);  // NOLINT(bugprone-signal-handler): it is one write().
}

}  // namespace

void catchInterrupts() {
  wakeUp = eventfd(0, EFD_CLOEXEC);
  for (const int number : {SIGINT, SIGTERM, SIGPIPE}) std::signal(number, noteSignal);
  if (std::signal(SIGHUP, noteSignal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // Under nohup.
}

bool wasInterrupted() { return caughtSignal != 0; }

void throwIfInterrupted() {
  if (wasInterrupted()) throw Interrupted();
}

void pauseFor(double seconds) {
  pollfd interrupt = {wakeUp, POLLIN};
  poll(&interrupt, 1, static_cast<int>(seconds * 1000));
}

int interruptDescriptor() { return wakeUp; }

void exitIfInterrupted() {
  if (!wasInterrupted()) return;
  const int number = caughtSignal;
  std::fflush(stdout);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace sprout::host
