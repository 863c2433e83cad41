#include "runtime/primitives/descriptors.h"

#include <cerrno>

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/memory/heap_control.h"

namespace sprout::runtime {

ssize_t readSome(int descriptor, char* into, std::size_t size) {
  returnSpareMemory();
  for (;;) {
    const ssize_t count = read(descriptor, into, size);
    if (count >= 0 || (errno != EINTR && errno != EAGAIN)) return count;
    pollfd readable{.fd = descriptor, .events = POLLIN};
    poll(&readable, 1, -1);
  }
}

ssize_t appendSome(int descriptor, Text*& text) {
  char* room = roomFor<char>(text, text->length == text->capacity ? 4096 : 1);
  const ssize_t count = readSome(descriptor, room, text->capacity - text->length);
  if (count > 0) text->length += count;
  return count;
}

bool appendRestOf(int descriptor, Text*& text) {
  struct stat status{};
  if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
    roomFor<char>(text, status.st_size + 1);
  }
  for (;;) {
    if (const ssize_t count = appendSome(descriptor, text); count <= 0) return count == 0;
  }
}

}  // namespace sprout::runtime
