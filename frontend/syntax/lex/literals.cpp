#include "frontend/syntax/lex/literals.h"

#include <algorithm>
#include <string>

#include "frontend/base/source/utf8.h"
#include "frontend/syntax/lex/scanning.h"

namespace sprout::syntax {
namespace {

constexpr std::string_view kSuffixes[] = {
    "",
#define SPROUT_NUMBER(Kind, name, bits) name,
#include "frontend/base/scalars.def"
};

// 16 if it is no digit.
unsigned digitValue(char c) {
  if (isDigit(c)) return c - '0';
  const char lower = c | 0x20;
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

class NumberDecoder {
 public:
  NumberDecoder(Span span, std::string_view text, Diagnostics& diagnostics)
      : span_(span), text_(text), diagnostics_(diagnostics) {}

  Literal decode(Arena& arena) {
    const unsigned base = readBase();
    const std::string_view whole = readDigits(base == 16 ? 16 : 10);
    const bool hasFloatPart = base == 10 && readFloatPart();
    const std::string_view number = text_.substr(0, next_);
    const NumberSuffix suffix = readSuffix();
    const bool hasFloatSuffix = suffix == NumberSuffix::F32 || suffix == NumberSuffix::F64;
    if (!hasFloatPart && !hasFloatSuffix) return integer(whole, base, suffix);

    if (base != 10) {
      report("a float is written in decimal");
    } else if (!hasFloatSuffix && suffix != NumberSuffix::None) {
      report("a float cannot have an integer suffix");
    }
    std::string digits(malformed_ ? "0" : number);
    std::erase(digits, '_');
    return FloatLiteral{arena.text(digits), hasFloatSuffix ? suffix : NumberSuffix::None};
  }

 private:
  bool eatOneOf(std::string_view characters) {
    if (next_ == text_.size() || characters.find(text_[next_]) == std::string::npos) return false;
    ++next_;
    return true;
  }

  unsigned readBase() {
    if (text_.size() < 2 || text_[0] != '0') return 10;
    const unsigned base = text_[1] == 'x' ? 16 : text_[1] == 'o' ? 8 : text_[1] == 'b' ? 2 : 10;
    if (base != 10) next_ = 2;
    return base;
  }

  std::string_view readDigits(unsigned base) {
    const std::size_t begin = next_;
    while (next_ < text_.size() && (text_[next_] == '_' || digitValue(text_[next_]) < base))
      ++next_;
    return text_.substr(begin, next_ - begin);
  }

  bool readFloatPart() {
    const std::size_t begin = next_;
    if (eatOneOf(".")) readDigits(10);
    if (eatOneOf("eE")) {
      eatOneOf("+-");
      requireDigit(readDigits(10), "its exponent has no digits");
    }
    return next_ != begin;
  }

  NumberSuffix readSuffix() {
    const std::string_view suffix = text_.substr(next_);
    const auto* found = std::ranges::find(kSuffixes, suffix);
    if (found != std::end(kSuffixes)) return static_cast<NumberSuffix>(found - kSuffixes);
    if (suffix == "usize" || suffix == "isize") {
      report(fmt::format("there is no `{}`: lengths and indices are `i64`", suffix));
    } else {
      report(fmt::format("the suffix `{}` is not a number type", suffix));
    }
    return NumberSuffix::None;
  }

  IntegerLiteral integer(std::string_view digits, unsigned base, NumberSuffix suffix) {
    requireDigit(digits, "it has no digits");
    IntegerLiteral literal{0, false, suffix};
    for (const char digit : digits) {
      if (digit == '_') continue;
      if (digitValue(digit) >= base)
        report(fmt::format("`{}` is no digit in base {}", digit, base));
      literal.overflowed |= __builtin_mul_overflow(literal.magnitude, base, &literal.magnitude);
      literal.overflowed |=
          __builtin_add_overflow(literal.magnitude, digitValue(digit), &literal.magnitude);
    }
    return malformed_ ? IntegerLiteral{0, false, suffix} : literal;
  }

  void requireDigit(std::string_view digits, std::string_view problem) {
    if (digits.find_first_not_of('_') == std::string::npos) report(problem);
  }

  void report(std::string_view problem) {
    if (std::exchange(malformed_, true)) return;
    diagnostics_.report(Diag::MalformedLiteral, span_, "invalid number: {}", problem);
  }

  Span span_;
  std::string_view text_;
  Diagnostics& diagnostics_;
  std::size_t next_ = 0;
  bool malformed_ = false;
};

class Unescaper {
 public:
  Unescaper(std::string_view text, SourceOffset start, bool isBytes, Diagnostics& diagnostics)
      : text_(text), start_(start), isBytes_(isBytes), diagnostics_(diagnostics) {}

  QuotedText unescape(bool isRaw, Arena& arena) {
    std::vector<SourceOffset> origins;
    while (next_ < text_.size()) {
      begin_ = next_;
      const char c = text_[next_++];
      if (c == '\\' && !isRaw) {
        escape();
      } else if (c != '\r') {
        value_ += c;
      } else if (!eat('\n')) {
        report("a carriage return must be written `\\r`");
      } else {
        value_ += '\n';
      }
      origins.resize(value_.size(), start_ + begin_);
    }
    origins.push_back(start_ + text_.size());
    return {arena.text(value_), start_, std::move(origins)};
  }

 private:
  char peek() const { return next_ < text_.size() ? text_[next_] : '\0'; }
  bool eat(char c) {
    if (peek() != c) return false;
    ++next_;
    return true;
  }

  void escape() {
    constexpr std::string_view kLetters = "nrt0\\'\"";
    constexpr std::string_view kMeanings{"\n\r\t\0\\'\"", kLetters.size()};
    if (const std::size_t found = kLetters.find(peek()); found != std::string::npos) {
      ++next_;
      value_ += kMeanings[found];
    } else if (peek() == '\n' || peek() == '\r') {
      next_ = std::min(text_.find_first_not_of(" \t\r\n", next_), text_.size());
    } else if (eat('x')) {
      byteEscape();
    } else if (eat('u')) {
      unicodeEscape();
    } else {
      if (next_ < text_.size()) next_ += firstCharacter(text_.substr(next_)).length;
      report(fmt::format("unknown escape `{}`", text_.substr(begin_, next_ - begin_)))
          .help("for a backslash, write `\\\\` or use a raw string, `r\"…\"`");
    }
  }

  void byteEscape() {
    unsigned byte = 0;
    for (int count = 0; count < 2; ++count) {
      if (digitValue(peek()) == 16) {
        report("the escape `\\x` takes two hexadecimal digits");
        return;
      }
      byte = byte * 16 + digitValue(text_[next_++]);
    }
    if (byte > 0x7F && !isBytes_) {
      report("the escape `\\x` goes only up to `\\x7f`").help("write `\\u{{{:x}}}`", byte);
      return;
    }
    value_ += static_cast<char>(byte);
  }

  void unicodeEscape() {
    char32_t code = 0;
    int digits = 0;
    const bool opened = eat('{');
    for (; digitValue(peek()) < 16 || (digits > 0 && peek() == '_'); ++next_) {
      if (peek() == '_') continue;
      code = code * 16 + digitValue(peek());
      ++digits;
    }
    if (!opened || !eat('}') || digits == 0 || digits > 6) {
      report("the escape `\\u` takes one to six hexadecimal digits in braces, as in `\\u{1F331}`");
    } else if (isBytes_) {
      report("a byte literal cannot hold a `\\u` escape");
    } else if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) {
      report("this escape is not a Unicode scalar value")
          .note("those go up to 10FFFF and leave out the surrogates, D800 to DFFF");
    } else {
      appendCharacter(value_, code);
    }
  }

  // Puts a stand-in in the place of the escape.
  Diagnostic& report(std::string_view problem) {
    value_ += '?';
    const Span span{static_cast<SourceOffset>(start_ + begin_),
                    static_cast<SourceOffset>(start_ + next_)};
    return diagnostics_.report(Diag::MalformedLiteral, span, "{}", problem);
  }

  std::string_view text_;
  SourceOffset start_;
  bool isBytes_;
  Diagnostics& diagnostics_;
  std::string value_;
  std::size_t begin_ = 0;  // Of the current escape.
  std::size_t next_ = 0;
};

Literal decodeCharacter(const Token& token, std::string_view text, Arena& arena,
                        Diagnostics& diagnostics) {
  const std::size_t errorsBefore = diagnostics.errorCount();
  const std::string_view value = decodeQuoted(token, text, arena, diagnostics).value;
  const bool isByte = token.kind == TokenKind::Byte;
  const Character first = value.empty() ? Character{} : firstCharacter(value);
  if (diagnostics.errorCount() == errorsBefore) {
    if (value.empty()) {
      diagnostics.report(Diag::MalformedLiteral, token.span, "empty character literal");
    } else if (value.size() > (isByte ? 1 : first.length)) {
      diagnostics.report(Diag::MalformedLiteral, token.span, "single quotes hold one character")
          .help("a string is written in double quotes");
      return isByte ? Literal(ByteStringLiteral{value}) : StringLiteral{value};
    } else if (text.ends_with("'''")) {
      diagnostics.report(Diag::MalformedLiteral, token.span, "a single quote is written `'\\''`");
    }
  }
  if (isByte) return ByteLiteral{static_cast<std::uint8_t>(value.empty() ? 0 : value.front())};
  return CharLiteral{first.value};
}

}  // namespace

QuotedText decodeQuoted(const Token& token, std::string_view text, Arena& arena,
                        Diagnostics& diagnostics) {
  const std::size_t quote = text.find_first_of("\"'");
  const std::string_view prefix = text.substr(0, quote);
  const std::size_t closingSize = 1 + std::ranges::count(prefix, '#');
  const std::string_view inside = text.substr(quote + 1, text.size() - quote - 1 - closingSize);
  const SourceOffset start = token.span.begin + quote + 1;
  const bool isBytes = prefix.starts_with('b');
  if (isBytes && !std::ranges::all_of(inside, isAscii)) {
    diagnostics.report(Diag::MalformedLiteral, token.span, "a byte literal holds only ASCII")
        .help("write other bytes as escapes, such as `\\xff`");
  }
  if (std::ranges::none_of(inside, [](char c) { return c == '\\' || c == '\r'; })) {
    return {inside, start};
  }
  const bool isRaw = prefix.find('r') != std::string::npos;
  return Unescaper(inside, start, isBytes, diagnostics).unescape(isRaw, arena);
}

Literal decodeLiteral(const Token& token, std::string_view text, Arena& arena,
                      Diagnostics& diagnostics) {
  switch (token.kind) {
    case TokenKind::Number: return NumberDecoder(token.span, text, diagnostics).decode(arena);
    case TokenKind::String:
      return StringLiteral{decodeQuoted(token, text, arena, diagnostics).value};
    case TokenKind::ByteString:
      return ByteStringLiteral{decodeQuoted(token, text, arena, diagnostics).value};
    case TokenKind::Char:
    case TokenKind::Byte: return decodeCharacter(token, text, arena, diagnostics);
    default: return BoolLiteral{token.kind == TokenKind::True};
  }
}

std::string_view spelling(NumberSuffix suffix) {
  return kSuffixes[static_cast<std::size_t>(suffix)];
}

}  // namespace sprout::syntax
