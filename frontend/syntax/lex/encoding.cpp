#include "frontend/syntax/lex/encoding.h"

#include <algorithm>
#include <string>

#include "frontend/base/source/utf8.h"

namespace sprout::syntax {
namespace {

struct Lookalike {
  char32_t character;
  std::string_view name;
  std::string_view ascii;
};

// What word processors, web pages and other keyboards put into pasted code.
constexpr Lookalike kLookalikes[] = {
    {U'\u00A0', "a non-breaking space", " "},
    {U'\u202F', "a narrow non-breaking space", " "},
    {U'\u3000', "an ideographic space", " "},
    {U'\u200B', "a zero-width space", ""},
    {U'\uFEFF', "a byte order mark", ""},
    {U'\u2018', "a curly quote", "'"},
    {U'\u2019', "a curly quote", "'"},
    {U'\u201C', "a curly quote", "\""},
    {U'\u201D', "a curly quote", "\""},
    {U'\u201E', "a curly quote", "\""},
    {U'`', "a backtick", "\""},
    {U'\u2013', "an en dash", "-"},
    {U'\u2014', "an em dash", "-"},
    {U'\u2212', "a minus sign", "-"},
    {U'\u00D7', "a multiplication sign", "*"},
    {U'\u2026', "an ellipsis", ".."},
    {U'\u2192', "an arrow", "->"},
    {U'\u2260', "a not-equal sign", "!="},
    {U'\u2264', "a less-or-equal sign", "<="},
    {U'\u2265', "a greater-or-equal sign", ">="},
    {U'\u037E', "a Greek question mark", ";"},
    {U'\uFF0C', "a full-width comma", ","},
    {U'\uFF1B', "a full-width semicolon", ";"},
    {U'~', "a tilde", "!"},
};

const Lookalike* findLookalike(char32_t character) {
  const Lookalike* found = std::ranges::find(kLookalikes, character, &Lookalike::character);
  return found != std::end(kLookalikes) ? found : nullptr;
}

// The name of the encoding, if the text starts as one with two or four bytes to a character does.
std::string_view wideEncoding(std::string_view text) {
  using namespace std::string_view_literals;
  if (text.starts_with("\xFF\xFE\0\0"sv) || text.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return "UTF-16";
  // Without a byte order mark, every other byte of ASCII text is zero.
  const auto isZero = [&](std::size_t position) { return text[position] == '\0'; };
  const bool alternates = text.size() >= 4 && isZero(0) == isZero(2) && isZero(1) == isZero(3) &&
                          isZero(0) != isZero(1);
  return alternates ? "UTF-16" : "";
}

std::size_t firstInvalidByte(std::string_view text) {
  constexpr std::size_t kBlock = 64;
  for (std::size_t position = 0; position < text.size();) {
    const std::string_view block = text.substr(position, kBlock);
    char allBits = 0;
    for (const char byte : block) allBits |= byte;
    const std::size_t blockEnd = position + block.size();
    if (isAscii(allBits)) position = blockEnd;
    while (position < blockEnd) {
      const Character character = firstCharacter(text.substr(position));
      if (!character.valid) return position;
      position += character.length;
    }
  }
  return std::string_view::npos;
}

}  // namespace

bool checkEncoding(const SourceFile& file, Diagnostics& diagnostics) {
  const auto byteAt = [&](SourceOffset position) {
    return Span{file.start + position, file.start + position + 1};
  };
  constexpr std::size_t kNowhere = std::string_view::npos;
  if (file.text.size() > kMaxSourceBytes) {
    diagnostics.report(Diag::SourceTooLarge, {},
                       "`{}` is over the limit of {} MiB for a source file", file.path,
                       kMaxSourceBytes >> 20);
  } else if (const std::string_view encoding = wideEncoding(file.text); !encoding.empty()) {
    diagnostics.report(Diag::SourceEncoding, byteAt(0), "this file is {}, not UTF-8", encoding)
        .help("save it as UTF-8");
  } else if (const std::size_t zero = file.text.find('\0'); zero != kNowhere) {
    diagnostics.report(Diag::SourceEncoding, byteAt(zero),
                       "this file is binary, not UTF-8 text: it holds a NUL byte");
  } else if (const std::size_t invalid = firstInvalidByte(file.text); invalid != kNowhere) {
    diagnostics
        .report(Diag::SourceEncoding, byteAt(invalid),
                "this file is not UTF-8: the byte 0x{:02X} suggests Latin-1 or a similar encoding",
                static_cast<unsigned char>(file.text[invalid]))
        .help("save it as UTF-8");
  } else if (const std::size_t lineEnd = file.text.find_first_of("\r\n");
             lineEnd < file.text.size() - 1 && file.text.find('\n', lineEnd) == kNowhere) {
    // The first comment would silently swallow the rest of the file.
    diagnostics.report(Diag::SourceEncoding, byteAt(lineEnd), "this file's lines end in CR alone")
        .help("save it with LF or CRLF line ends");
  } else {
    return true;
  }
  return false;
}

char straightQuote(char32_t character) {
  const Lookalike* lookalike = findLookalike(character);
  if (lookalike == nullptr || (lookalike->ascii != "\"" && lookalike->ascii != "'")) return '\0';
  return lookalike->ascii.front();
}

// A quote has a partner, which an edit of one character would leave behind.
bool hasReplacement(char32_t character) {
  return findLookalike(character) != nullptr && straightQuote(character) == '\0';
}

Diagnostic& reportCharacter(Diagnostics& diagnostics, Span span, char32_t character) {
  const auto code = static_cast<std::uint32_t>(character);
  if (const Lookalike* lookalike = findLookalike(character)) {
    const auto& [_, name, ascii] = *lookalike;
    const std::string advice = ascii.empty()  ? "remove it"
                               : ascii == " " ? "use an ordinary space"
                                              : fmt::format("write `{}`", ascii);
    std::vector<Edit> edits;
    if (hasReplacement(character)) edits.push_back({span, std::string(ascii)});
    return diagnostics
        .report(Diag::UnexpectedCharacter, span, "{} (U+{:04X}) cannot stand here", name, code)
        .suggest(advice, std::move(edits));
  }
  if (isInvisible(character)) {
    return diagnostics.report(Diag::UnexpectedCharacter, span,
                              "the invisible character U+{:04X} cannot stand here", code);
  }
  std::string text;
  appendCharacter(text, character);
  return diagnostics.report(Diag::UnexpectedCharacter, span,
                            "the character `{}` (U+{:04X}) cannot stand here", text, code);
}

}  // namespace sprout::syntax
