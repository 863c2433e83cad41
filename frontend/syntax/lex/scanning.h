#pragma once

// Where a piece of source text ends. Each function takes the piece's first character, in text that
// ends with a NUL byte and holds no other, and returns null if the piece never closes.

#include <array>
#include <string_view>

namespace sprout::syntax {

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isNameStart(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

inline constexpr auto kNameCharacters = [] {
  std::array<bool, 256> table{};
  for (unsigned char c = 0; c < 127; ++c) table[c] = isNameStart(c) || isDigit(c);
  return table;
}();

constexpr bool isNameCharacter(char c) { return kNameCharacters[static_cast<unsigned char>(c)]; }

constexpr const char* endOfName(const char* next) {
  while (isNameCharacter(*next)) ++next;
  return next;
}

// Stops before the line end.
const char* endOfLine(const char* next);
const char* endOfBlockComment(const char* next);
// With its suffix, valid or not.
const char* endOfNumber(const char* next);
const char* endOfString(const char* next);
// These two take what follows the `r`.
bool startsRawString(const char* next);
const char* endOfRawString(const char* next);
// Null unless the quotes hold exactly one character, or an escape.
const char* endOfCharacter(const char* next);
// From `{` to its `}`, past comments and literals.
const char* endOfBlock(const char* next);

}  // namespace sprout::syntax
