#include "driver/lsp/uri.h"

#include <cctype>
#include <charconv>
#include <string_view>

#include <fmt/core.h>

namespace sprout::driver::lsp {

constexpr std::string_view kFileScheme = "file://";

std::string pathOfUri(const std::string& uri) {
  if (!uri.starts_with(kFileScheme)) return uri;
  std::string path;
  for (std::size_t next = uri.find('/', kFileScheme.size()); next < uri.size(); ++next) {
    unsigned char byte = uri[next];
    const bool isEscape =
        byte == '%' && next + 2 < uri.size() &&
        std::from_chars(&uri[next + 1], &uri[next + 3], byte, 16).ptr == &uri[next + 3];
    path += isEscape ? static_cast<char>(byte) : uri[next];
    if (isEscape) next += 2;
  }
  return path;
}

std::string uriOfPath(const std::string& path) {
  if (!path.starts_with('/')) return path;
  std::string uri(kFileScheme);
  for (const unsigned char byte : path) {
    const bool isPlain =
        std::isalnum(byte) != 0 || std::string_view("/-._~").find(byte) != std::string::npos;
    uri += isPlain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

}  // namespace sprout::driver::lsp
