#pragma once

// Converts between byte offsets and the protocol's positions. Those count lines and UTF-16 units
// from 0, and a line ends at LF, CRLF or a lone CR. The compiler counts all three differently.

#include <string_view>
#include <vector>

#include "driver/lsp/protocol.h"

namespace sprout::driver::lsp {

class LineIndex {
 public:
  // The first line starts at `start`. The text must outlive the index.
  explicit LineIndex(std::string_view text, std::size_t start = 0);

  // A position past the end of its line or of the text means that end.
  std::size_t offsetOf(const Json& position) const;
  Json positionOf(std::size_t offset) const;

 private:
  std::string_view text_;
  std::vector<std::size_t> lineStarts_;
};

}  // namespace sprout::driver::lsp
