#include "driver/system/sources.h"

#include "frontend/base/source/source_map.h"
#include "host/files/read.h"

namespace sprout::driver {

std::string readSource(const std::string& path) {
  return host::readFile(path, kMaxSourceBytes + 1);
}

FileContents tryReadSource(const std::string& path) {
  try {
    return {readSource(path)};
  } catch (const host::ReadError& error) {
    return {.failure = error.cause()};
  }
}

}  // namespace sprout::driver
