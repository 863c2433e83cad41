#include "host/files/streams.h"

#include <fcntl.h>
#include <unistd.h>

#include "frontend/base/support/file_descriptor.h"

namespace sprout::host {

void reserveClosedStreams() {
  // A new descriptor always gets the lowest free number.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/", O_PATH);
  }
}

void writeStdout(std::string_view bytes) {
  if (!writeAll(STDOUT_FILENO, bytes))
    throw StdoutError(fmt::format("cannot write to stdout: {}", std::strerror(errno)));
}

void writeStderr(std::string_view bytes) { writeAll(STDERR_FILENO, bytes); }

}  // namespace sprout::host
