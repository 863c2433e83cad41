#include "driver/lsp/uri.h"

#include <cctype>
#include <charconv>
#include <filesystem>
#include <string_view>

#include <fmt/core.h>
#include <strings.h>

namespace sprout::driver::lsp {

std::string pathOfUri(const std::string& uri) {
  constexpr std::string_view kScheme = "file:/";
  if (strncasecmp(uri.c_str(), kScheme.data(), kScheme.size()) != 0) return uri;
  // The host, which is mostly empty, may be left out together with its `//`.
  const bool hasHost = uri[kScheme.size()] == '/';
  const std::size_t start = hasHost ? uri.find('/', kScheme.size() + 1) : kScheme.size() - 1;
  std::string path;
  for (std::size_t next = start; next < uri.size(); ++next) {
    unsigned char byte = uri[next];
    const bool isEscape =
        byte == '%' && next + 2 < uri.size() &&
        std::from_chars(&uri[next + 1], &uri[next + 3], byte, 16).ptr == &uri[next + 3];
    path += isEscape ? static_cast<char>(byte) : uri[next];
    if (isEscape) next += 2;
  }
  return std::filesystem::path(path).lexically_normal();
}

std::string uriOfPath(const std::string& path) {
  if (!path.starts_with('/')) return path;
  std::string uri = "file://";
  for (const unsigned char byte : path) {
    const bool isPlain =
        std::isalnum(byte) != 0 || std::string_view("/-._~").find(byte) != std::string::npos;
    uri += isPlain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

}  // namespace sprout::driver::lsp
