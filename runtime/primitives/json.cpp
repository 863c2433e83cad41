#include "runtime/primitives/json.h"

#include <algorithm>
#include <charconv>

#include "runtime/primitives/format.h"
#include "runtime/process/report.h"

namespace sprout::runtime {
namespace {

// The letters that may follow a backslash, and what each stands for.
constexpr std::string_view kEscapeLetters = "\"\\/bfnrt";
constexpr std::string_view kEscapedBytes = "\"\\/\b\f\n\r\t";

bool isJsonSpace(char byte) { return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t'; }
bool isDecimalDigit(char byte) { return byte >= '0' && byte <= '9'; }

// Each `take` steps past its piece and returns true, or stops where the text is at fault.
class JsonScanner {
 public:
  explicit JsonScanner(std::string_view text, std::size_t start = 0)
      : at_(text.data() + start), end_(text.data() + text.size()) {}

  const char* position() const { return at_; }
  bool isAtEnd() const { return at_ == end_; }
  std::string_view problem() const { return problem_; }

  bool takeDocument() {
    return takeValue(0) && (isAtEnd() || fail("expected the end of the text"));
  }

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
    at_ = std::find_if(at_, end_, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; });
    return {start, at_};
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

  bool takeString() {
    if (!take('"')) return fail("expected a string");
    std::uint32_t character = 0;
    for (takePlainRun(); !take('"'); takePlainRun()) {
      if (isAtEnd()) return fail("expected `\"`");
      if (!take('\\')) return fail("control character in a string");
      if (!takeEscape(character)) return false;
    }
    return true;
  }

  bool take(char byte) {
    if (peek() != byte) return false;
    ++at_;
    return true;
  }

 private:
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

  bool takeKey() {
    skipSpace();
    if (!takeString()) return false;
    skipSpace();
    return take(':') || fail("expected `:`");
  }

  bool takeContainer(int depth, char close) {
    if (depth == kMaxJsonDepth) return fail("nesting deeper than 1000");
    ++at_;
    skipSpace();
    if (take(close)) return true;
    do {
      if ((close == '}' && !takeKey()) || !takeValue(depth + 1)) return false;
    } while (take(','));
    return take(close) || fail(close == '}' ? "expected `,` or `}`" : "expected `,` or `]`");
  }

  bool takeBareValue(int depth) {
    const char first = peek();
    if (first == '"') return takeString();
    if (first == '[') return takeContainer(depth, ']');
    if (first == '{') return takeContainer(depth, '}');
    if (first == '-' || isDecimalDigit(first)) return takeNumber();
    return takeWord("true") || takeWord("false") || takeWord("null") || fail("expected a value");
  }

  bool takeValue(int depth) {
    skipSpace();
    if (!takeBareValue(depth)) return false;
    skipSpace();
    return true;
  }

  const char* at_;
  const char* end_;
  std::string_view problem_;
};

void appendJsonEscape(Text*& out, char byte) {
  if (byte == 0x7F) return push(out, byte);
  push(out, '\\');
  const std::size_t found = kEscapedBytes.find(byte);
  if (found != std::string_view::npos) return push(out, kEscapeLetters[found]);
  append(out, byte < 0x10 ? "u000" : "u00");
  sprout_write_digits(&out, byte, 16, false);
}

void startIndentedLine(Text*& out, std::int64_t depth) {
  push(out, '\n');
  std::fill_n(roomFor<char>(out, 2 * depth), 2 * depth, ' ');
  out->length += 2 * depth;
}

}  // namespace

Text* sprout_json_check(const Text* text) {
  JsonScanner scanner(view(text));
  Text* message = emptyArray();
  if (scanner.takeDocument()) return message;
  const std::string_view before(view(text).data(), scanner.position());
  const Decimal line(std::ranges::count(before, '\n') + 1);
  const Decimal column(countCharacters(between(before, before.rfind('\n') + 1, before.size())) + 1);
  for (const auto piece : Pieces{scanner.problem(), " at line ", line, " column ", column}) {
    append(message, piece);
  }
  return message;
}

bool sprout_json_is_number(const Text* text) {
  JsonScanner scanner(view(text));
  return scanner.takeNumber() && scanner.isAtEnd();
}

std::uint32_t sprout_json_next(const Text* text, std::int64_t* at) {
  const char* next = view(text).data() + *at;
  while (isJsonSpace(*next) || *next == ',' || *next == ':') ++next;
  const unsigned char first = *next;
  switch (first) {
    case '[':
    case ']':
    case '{':
    case '}': next += 1; break;
    case 'n':
    case 't': next += 4; break;
    case 'f': next += 5; break;
    default: break;
  }
  *at = next - view(text).data();
  return first;
}

Text* sprout_json_read_string(const Text* text, std::int64_t* at) {
  JsonScanner scanner(view(text), *at + 1);
  Text* result = makeText(scanner.takePlainRun());
  for (std::uint32_t character = 0; scanner.take('\\');) {
    scanner.takeEscape(character);
    appendChar(result, character);
    append(result, scanner.takePlainRun());
  }
  *at = scanner.position() + 1 - view(text).data();
  return result;
}

Text* sprout_json_read_number(const Text* text, std::int64_t* at) {
  JsonScanner scanner(view(text), *at);
  const char* start = scanner.position();
  scanner.takeNumber();
  *at += scanner.position() - start;
  return makeText({start, scanner.position()});
}

void sprout_json_write_string(Text** out, const Text* text) {
  appendQuoted(*out, view(text), '"', [out](char byte) { appendJsonEscape(*out, byte); });
}

Text* sprout_json_indent(const Text* compact) {
  const std::string_view text = view(compact);
  const auto opens = [](char byte) { return byte == '[' || byte == '{'; };
  const auto closes = [](char byte) { return byte == ']' || byte == '}'; };
  Text* out = emptyArray();
  std::int64_t depth = 0;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    const char first = text[at];
    end = at + 1;
    if (first == '"') {
      JsonScanner scanner(text, at);
      scanner.takeString();
      end = scanner.position() - text.data();
    }
    if (closes(first) && !opens(text[at - 1])) startIndentedLine(out, --depth);
    append(out, between(text, at, end));
    if (opens(first) && !closes(text[end])) startIndentedLine(out, ++depth);
    if (first == ',') startIndentedLine(out, depth);
    if (first == ':') push(out, ' ');
  }
  return out;
}

}  // namespace sprout::runtime
