#pragma once

// Characters in source text. utfcpp encodes and decodes them, as it does in the rest of the
// project; utf8proc only supplies the Unicode tables of width and category.

#include <cstddef>
#include <string>
#include <string_view>

namespace sprout {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct Character {
  char32_t value;      // U+FFFD if not valid.
  std::size_t length;  // In bytes; 1 if not valid.
  bool valid;
};

// `text` must not be empty.
Character firstCharacter(std::string_view text);
void appendCharacter(std::string& text, char32_t character);

// The columns that a terminal gives it.
int displayWidth(char32_t character);
bool isLetterOrDigit(char32_t character);
// A space, a control character or another that leaves no mark.
bool isInvisible(char32_t character);

constexpr bool isAscii(char byte) { return (byte & 0x80) == 0; }
constexpr bool isContinuationByte(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace sprout
