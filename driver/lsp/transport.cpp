#include "driver/lsp/transport.h"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "frontend/base/source/source_map.h"
#include "host/files/streams.h"

namespace sprout::driver::lsp {
namespace {

// Room for the largest source file, even with many escapes.
constexpr std::size_t kLongestBody = 4 * kMaxSourceBytes;

// The header may follow the remains of a message that was longer than it said.
std::optional<std::size_t> contentLength(std::string line) {
  constexpr std::string_view kHeader = "content-length:";
  std::ranges::transform(line, line.begin(), [](unsigned char c) { return std::tolower(c); });
  const std::size_t header = line.rfind(kHeader);
  if (header == std::string::npos) return std::nullopt;
  const std::size_t digits =
      std::min(line.find_first_not_of(' ', header + kHeader.size()), line.size());
  std::size_t length = 0;
  const auto result = std::from_chars(&line[digits], &line[line.size()], length);
  return result.ec == std::errc() && length <= kLongestBody ? std::optional(length) : std::nullopt;
}

}  // namespace

std::optional<std::string> Transport::receive() {
  std::optional<std::size_t> length;
  while (true) {
    const std::optional<std::string> line = readLine();
    if (!line) return std::nullopt;
    if (length && (line->empty() || *line == "\r")) break;
    if (const auto stated = contentLength(*line)) length = stated;
  }
  while (buffer_.size() < *length) {
    if (!readMore()) return std::nullopt;
  }
  std::string body = buffer_.substr(0, *length);
  buffer_.erase(0, *length);
  return body;
}

bool Transport::hasInput() const {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return buffer_.find_first_not_of("\r\n") != std::string::npos ||
         (poll(&input, 1, 0) > 0 && (input.revents & POLLIN) != 0);
}

void Transport::send(std::string_view body) {
  host::writeStdout(fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body));
}

bool Transport::readMore() {
  char bytes[1 << 16];
  const ssize_t count = TEMP_FAILURE_RETRY(read(STDIN_FILENO, bytes, sizeof bytes));
  if (count > 0) buffer_.append(bytes, count);
  return count > 0;
}

std::optional<std::string> Transport::readLine() {
  std::size_t end = 0;
  for (std::size_t searched = 0; (end = buffer_.find('\n', searched)) == std::string::npos;) {
    searched = buffer_.size();
    if (!readMore()) return std::nullopt;
  }
  std::string line = buffer_.substr(0, end);
  buffer_.erase(0, end + 1);
  return line;
}

}  // namespace sprout::driver::lsp
