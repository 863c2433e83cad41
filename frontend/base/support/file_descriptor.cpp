#include "frontend/base/support/file_descriptor.h"

#include <cerrno>

#include <unistd.h>

namespace sprout {

bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (written < 0) return false;
    bytes.remove_prefix(written);
  }
  return true;
}

FileDescriptor& FileDescriptor::operator=(FileDescriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

bool FileDescriptor::close() { return !isOpen() || ::close(std::exchange(number_, -1)) == 0; }

}  // namespace sprout
