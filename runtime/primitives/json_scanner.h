#pragma once

// The tokens of JSON.

#include <charconv>
#include <cstdint>
#include <string_view>

namespace sprout::runtime {

// The letters that may follow a backslash, and what each stands for.
inline constexpr std::string_view kEscapeLetters = "\"\\/bfnrt";
inline constexpr std::string_view kEscapedBytes = "\"\\/\b\f\n\r\t";

inline bool isJsonSpace(char byte) {
  return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}
inline bool isDecimalDigit(char byte) { return byte >= '0' && byte <= '9'; }
inline bool standsForItself(unsigned char byte) {
  return byte >= ' ' && byte != '"' && byte != '\\';
}

// Each `take` steps past its piece and returns true, or stops where the text is at fault.
class JsonScanner {
 public:
  explicit JsonScanner(std::string_view text, std::size_t start = 0)
      : at_(text.data() + start), end_(text.data() + text.size()) {}

  const char* position() const { return at_; }
  bool isAtEnd() const { return at_ == end_; }
  std::string_view problem() const { return problem_; }

  bool takeNumber() {
    take('-');
    if (!take('0') && !takeDigits()) return false;
    if (take('.') && !takeDigits()) return false;
    if (!take('e') && !take('E')) return true;
    if (!take('+')) take('-');
    return takeDigits();
  }

  // Steps over the bytes of a string that stand for themselves.
  std::string_view takePlainRun() {
    const char* start = at_;
    const char* next = start;
    while (next != end_ && standsForItself(*next)) ++next;
    at_ = next;
    return {start, next};
  }

  // Reads what follows a backslash.
  bool takeEscape(std::uint32_t& character) {
    if (take('u')) return takeUnicodeEscape(character);
    const std::size_t found = kEscapeLetters.find(peek());
    if (found == std::string_view::npos) return fail("invalid escape");
    character = static_cast<unsigned char>(kEscapedBytes[found]);
    ++at_;
    return true;
  }

  bool takeString(bool& hasEscapes) {
    if (!take('"')) return fail("expected a string");
    std::uint32_t character = 0;
    for (takePlainRun(); !take('"'); takePlainRun()) {
      if (isAtEnd()) return fail("expected `\"`");
      if (!take('\\')) return fail("control character in a string");
      if (!takeEscape(character)) return false;
      hasEscapes = true;
    }
    return true;
  }

  bool take(char byte) {
    if (peek() != byte) return false;
    ++at_;
    return true;
  }

  char peek() const { return isAtEnd() ? '\0' : *at_; }

  bool fail(std::string_view problem) {
    problem_ = problem;
    return false;
  }

  void skipSpace() {
    while (isJsonSpace(peek())) ++at_;
  }

  bool takeWord(std::string_view word) {
    if (!std::string_view(at_, end_).starts_with(word)) return false;
    at_ += word.size();
    return true;
  }

 private:
  bool takeDigits() {
    if (!isDecimalDigit(peek())) return fail("expected a digit");
    while (isDecimalDigit(peek())) ++at_;
    return true;
  }

  bool takeCodeUnit(std::uint32_t& unit) {
    if (end_ - at_ < 4 || std::from_chars(at_, at_ + 4, unit, 16).ptr != at_ + 4) {
      return fail("expected four hexadecimal digits");
    }
    at_ += 4;
    return true;
  }

  bool takeUnicodeEscape(std::uint32_t& character) {
    if (!takeCodeUnit(character)) return false;
    if (character < 0xD800 || character > 0xDFFF) return true;
    std::uint32_t low = 0;
    if (character > 0xDBFF || !takeWord("\\u") || !takeCodeUnit(low) || low >> 10 != 0xDC00 >> 10) {
      return fail("lone surrogate");
    }
    character = 0x10000 + ((character & 0x3FF) << 10 | (low & 0x3FF));
    return true;
  }

  const char* at_;
  const char* end_;
  std::string_view problem_;
};

}  // namespace sprout::runtime
