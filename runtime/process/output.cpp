#include "runtime/process/output.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

#include <poll.h>
#include <unistd.h>

#include "runtime/process/report.h"
#include "runtime/process/short_bytes.h"

namespace sprout::runtime {
namespace {

char outputBuffer[64 * 1024];
std::size_t outputLength = 0;
bool flushesEachLine = false;
bool hasCalledC = false;

void writeUnbuffered(std::string_view bytes) {
  if (writeFully(STDOUT_FILENO, bytes)) return;
  if (errno == EPIPE) _exit(0);
  exitWith(kFatalStatus, {"fatal: ", std::strerror(errno)});
}

}  // namespace

bool writeFully(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable{.fd = descriptor, .events = POLLOUT};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

void startOutput() {
  // Writes then fail with a cause, which `writeUnbuffered` can act on.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  flushesEachLine = isatty(STDOUT_FILENO) != 0;
}

void writeOutput(std::string_view bytes) {
  if (bytes.size() > sizeof outputBuffer - outputLength) [[unlikely]] {
    sprout_flush();
    if (bytes.size() >= sizeof outputBuffer) return writeUnbuffered(bytes);
  }
  copyBytes(outputBuffer + outputLength, bytes.data(), bytes.size());
  outputLength += bytes.size();
  if (flushesEachLine && bytes.find('\n') != std::string_view::npos) sprout_flush();
}

void writeError(std::string_view bytes) {
  sprout_flush();
  writeFully(STDERR_FILENO, bytes);  // There is nowhere left to report a failure.
}

void sprout_flush() {
  if (hasCalledC) std::fflush(stdout);
  writeUnbuffered({outputBuffer, std::exchange(outputLength, 0)});
}

void sprout_before_calling_c() {
  if (outputLength != 0) sprout_flush();
  hasCalledC = true;
}

}  // namespace sprout::runtime
