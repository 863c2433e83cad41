#pragma once

// The Language Server Protocol's framing on stdin and stdout: headers, an empty line, a body.

#include <optional>
#include <string>
#include <string_view>

namespace sprout::driver::lsp {

class Transport {
 public:
  // The next body, or nothing at the end of the input. Skips whatever has no usable length.
  std::optional<std::string> receive();
  // Whether `receive` could start at once.
  bool hasInput() const;
  static void send(std::string_view body);

 private:
  bool readMore();
  std::optional<std::string> readLine();

  std::string buffer_;
};

}  // namespace sprout::driver::lsp
