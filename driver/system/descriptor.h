#pragma once

#include <string_view>

#include <unistd.h>

namespace sprout::driver {

// Owns a file descriptor, or the -1 of a failed call.
class OpenFile {
 public:
  explicit OpenFile(int descriptor) : descriptor_(descriptor) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  operator int() const { return descriptor_; }

 private:
  int descriptor_;
};

bool writeAll(int descriptor, std::string_view bytes);

}  // namespace sprout::driver
