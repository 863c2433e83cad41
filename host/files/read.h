#pragma once

// A failure to read is an Error that names the path and the cause.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "host/error.h"

namespace sprout::host {

class ReadError : public Error {
 public:
  ReadError(const std::string& path, std::string cause);

  // Without the path, for callers that word their own message.
  const std::string& cause() const { return cause_; }

 private:
  std::string cause_;
};

// Reads a file, a pipe or a device to its end, or until it has `limit` bytes.
std::string readFile(const std::string& path, std::size_t limit = SIZE_MAX);
std::string readStdin(std::size_t limit);

using ChunkConsumer = std::function<void(std::string_view chunk)>;
// For a file that may not fit in memory.
void readInChunks(const std::string& path, const ChunkConsumer& consume);

}  // namespace sprout::host
