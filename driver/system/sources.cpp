#include "driver/system/sources.h"

#include <filesystem>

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

Digest digestOf(const FileContents& contents) {
  return contents.text ? digestOf(*contents.text) : Digest();
}

Crate withModulesBesideScript(Crate crate, std::string_view text) {
  std::error_code error;
  if (!text.starts_with("#!") || !std::filesystem::is_symlink(crate.file(), error)) return crate;
  const std::string real = std::filesystem::canonical(crate.file(), error);
  if (!error && crate.package.empty()) crate.path = real;
  return crate;
}

}  // namespace sprout::driver
