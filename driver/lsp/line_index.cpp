#include "driver/lsp/line_index.h"

#include <algorithm>

#include "frontend/base/source/utf8.h"

namespace sprout::driver::lsp {
namespace {

// Those that the character starting with this byte takes.
int utf16Units(char byte) {
  if (isContinuationByte(byte)) return 0;
  return static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1;
}

}  // namespace

LineIndex::LineIndex(std::string_view text, std::size_t start) : text_(text), lineStarts_{start} {
  for (std::size_t next = start; next < text.size(); ++next) {
    if (text[next] == '\n' || (text[next] == '\r' && !text.substr(next).starts_with("\r\n")))
      lineStarts_.push_back(next + 1);
  }
}

std::size_t LineIndex::offsetOf(const Json& position) const {
  const std::size_t line = std::max(position.at("line").get<std::int64_t>(), std::int64_t{0});
  if (line >= lineStarts_.size()) return text_.size();
  std::size_t offset = lineStarts_[line];
  const std::size_t lineEnd = std::min(text_.find_first_of("\r\n", offset), text_.size());
  for (std::int64_t units = position.at("character"); offset < lineEnd; ++offset) {
    if (units <= 0 && !isContinuationByte(text_[offset])) break;
    units -= utf16Units(text_[offset]);
  }
  return offset;
}

Json LineIndex::positionOf(std::size_t offset) const {
  offset = std::max(offset, lineStarts_.front());
  const auto line = std::ranges::upper_bound(lineStarts_, offset) - 1;
  std::size_t units = 0;
  for (const char byte : text_.substr(*line, offset - *line)) units += utf16Units(byte);
  return {{"line", line - lineStarts_.begin()}, {"character", units}};
}

}  // namespace sprout::driver::lsp
