#include "runtime/process/output.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include <poll.h>
#include <unistd.h>

#include "runtime/process/report.h"
#include "runtime/process/short_bytes.h"

// The C++ ABI's way to run, in the C library, the exit handlers that have not yet run.
void runExitHandlers(void* library) asm("__cxa_finalize");

namespace sprout::runtime {
namespace {

char outputBuffer[64 * 1024];
std::size_t outputLength = 0;
// The cause of a failed write to stdout that has not yet been acted on, or 0.
int outputError = 0;
int lostOutputStatus = kFatalStatus;
bool flushesEachLine = false;
bool hasCalledC = false;
volatile bool isFailing = false;

[[noreturn]] void dieOfClosedPipe() {
  withoutPipeSignal([] { return std::fflush(nullptr); });  // For the files that are open.
  std::signal(SIGPIPE, SIG_DFL);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  sigprocmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(SIGPIPE);
  _exit(128 + SIGPIPE);  // The first process of a container survives the signal.
}

// Returning makes the write fail with a cause.
void onWriteSignal(int signal) {
  if (signal == SIGPIPE && !isWriting && !isFailing) dieOfClosedPipe();
}

// Ignoring the signal would do as well, but children would inherit that. They do not inherit a
// handler. A signal that the parent had us ignore stays ignored.
void handleWriteSignal(int signal) {
  if (std::signal(signal, onWriteSignal) == SIG_IGN) std::signal(signal, SIG_IGN);
}

// C's stream remembers that a write has failed, but not why. `errno` usually still tells.
int causeOfFailureInC() {
  for (const int cause : {EPIPE, ENOSPC, EDQUOT, EFBIG, EBADF, EAGAIN}) {
    if (errno == cause) return cause;
  }
  return write(STDOUT_FILENO, "", 0) < 0 ? errno : EIO;
}

void flushStreamOfC() {
  withoutPipeSignal([] { return std::fflush(stdout); });
  if (std::ferror(stdout) != 0 && outputError == 0) outputError = causeOfFailureInC();
  std::clearerr(stdout);
}

// C's buffer goes first, as it holds only what is older than ours. After a failure our bytes stay,
// so a program that goes on printing soon fills the buffer and ends.
void tryToFlush() {
  if (hasCalledC) flushStreamOfC();
  if (outputError != 0) return;
  if (writeFully(STDOUT_FILENO, {outputBuffer, outputLength})) {
    outputLength = 0;
  } else {
    outputError = errno;
  }
}

void endIfOutputIsLost() {
  if (outputError != 0) _exit(finishOutput(0));
}

// C's exit handlers and destructors may write too, so the last check must come after them all.
void finishOutputOfC(int status, void* /*context*/) {
  isFailing = status != 0;
  runExitHandlers(nullptr);
  const int finalStatus = finishOutput(status);
  if (finalStatus == status) return;
  std::fflush(nullptr);
  _exit(finalStatus);
}

}  // namespace

bool writeFully(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written =
        withoutPipeSignal([&] { return write(descriptor, bytes.data(), bytes.size()); });
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable{.fd = descriptor, .events = POLLOUT};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      break;
    }
  }
  return bytes.empty();
}

void startOutput() {
  handleWriteSignal(SIGPIPE);
  handleWriteSignal(SIGXFSZ);
  flushesEachLine = isatty(STDOUT_FILENO) != 0;
  isFailing = false;
}

int finishOutput(int status) {
  isFailing = status != 0;
  tryToFlush();
  outputLength = 0;
  const int cause = std::exchange(outputError, 0);
  if (cause == 0) return status;
  if (cause == EPIPE && status == 0) dieOfClosedPipe();
  if (cause != EPIPE) report({"fatal: ", std::strerror(cause)});
  return status == 0 ? lostOutputStatus : status;
}

void setLostOutputStatus(int status) { lostOutputStatus = status; }

void writeOutput(std::string_view bytes) {
  if (bytes.size() > sizeof outputBuffer - outputLength) [[unlikely]] {
    flushOutput();
    if (bytes.size() >= sizeof outputBuffer) {
      if (!writeFully(STDOUT_FILENO, bytes)) outputError = errno;
      return endIfOutputIsLost();
    }
  }
  copyBytes(outputBuffer + outputLength, bytes.data(), bytes.size());
  outputLength += bytes.size();
  if (flushesEachLine && bytes.find('\n') != std::string_view::npos) flushOutput();
}

void writeError(std::string_view bytes) {
  tryToFlush();
  // There is nowhere left to report any other failure.
  if (!writeFully(STDERR_FILENO, bytes) && errno == EPIPE && !isFailing) dieOfClosedPipe();
}

void flushOutput() {
  tryToFlush();
  endIfOutputIsLost();
}

void noteFailure() { isFailing = true; }

void yieldOutputToC() {
  if (!std::exchange(hasCalledC, true)) on_exit(finishOutputOfC, nullptr);
  if (outputLength != 0 || ferror_unlocked(stdout) != 0) flushOutput();
}

}  // namespace sprout::runtime
