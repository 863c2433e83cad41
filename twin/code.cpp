#include "twin/code.h"

#include <charconv>

#include <fmt/format.h>

namespace sprout::twin {
namespace {

constexpr char kSite = '\xff';  // An offset and a `;` follow.
constexpr char kNewLine = '\xfe';
constexpr char kIndent = '\xfd';
constexpr char kOutdent = '\xfc';
constexpr char kLocatedBracket = '\xfb';

Code siteMark(Span source) { return kSite + std::to_string(source.begin) + ';'; }

class Page {
 public:
  explicit Page(const SourceMap& sources) : sources_(sources) {}

  void add(char byte) {
    if (byte == kIndent) {
      ++depth_;
    } else if (byte == kOutdent) {
      --depth_;
    } else if (byte == kNewLine) {
      startLine();
    } else if (byte != kLocatedBracket) {
      addText(byte);
    }
  }

  void addSite(SourceOffset offset) {
    // Rust counts columns by how wide the characters look, which is plain only for ASCII.
    if (!isLinePlain_) startLine();
    sites_ += fmt::format("    ({}, {}, {}),\n", line_, text_.size() - lineStart_ + 1,
                          stringLiteral(describePosition(sources_, offset)));
  }

  std::string finish() const {
    return fmt::format("{}\n\nconst SITES: &[rt::Site] = &[\n{}];\n", text_, sites_);
  }

 private:
  void addText(char byte) {
    text_ += byte;
    isLinePlain_ = byte == '\n' || (isLinePlain_ && byte >= ' ' && byte <= '~');
    if (byte != '\n') return;
    ++line_;
    lineStart_ = text_.size();
  }

  void startLine() {
    addText('\n');
    text_.append(4 * depth_, ' ');
  }

  const SourceMap& sources_;
  std::string text_;
  std::string sites_;
  std::size_t depth_ = 0;
  std::size_t line_ = 1;
  std::size_t lineStart_ = 0;
  bool isLinePlain_ = true;
};

}  // namespace

Code join(std::span<const Code> parts, std::string_view separator) {
  Code all;
  for (const Code& part : parts) all.append(&part == parts.data() ? "" : separator).append(part);
  return all;
}

Code tupleOf(std::span<const Code> parts) {
  return "(" + join(parts) + (parts.size() == 1 ? ",)" : ")");
}

Code braces(std::span<const Code> lines) {
  if (lines.empty()) return "{}";
  return Code{'{', kIndent, kNewLine} + join(lines, {&kNewLine, 1}) + Code{kOutdent, kNewLine, '}'};
}

Code after(Lines statements, const Code& value) {
  if (statements.empty()) return value;
  statements.push_back(value);
  return "(" + braces(statements) + ")";
}

Code stringLiteral(std::string_view text) {
  Code quoted = "\"";
  for (const unsigned char byte : text) {
    if (byte < ' ' || byte == '"' || byte == '\\') {
      quoted += fmt::format("\\x{:02x}", byte);
    } else {
      quoted += static_cast<char>(byte);
    }
  }
  return quoted + '"';
}

// In `(a + b) * c`, Rust would report both operators at the bracket. A call keeps them apart.
Code located(Span source, const Code& code) {
  return siteMark(source) + (code.starts_with(kLocatedBracket) ? "rt::copy" : "") + code;
}

Code bracketsRoundLocated(Span source, const Code& code) {
  return kLocatedBracket + siteMark(source) + "(" + code + ")";
}

std::string layOut(const Code& code, const SourceMap& sources) {
  Page page(sources);
  const char* const end = code.data() + code.size();
  for (const char* next = code.data(); next != end; ++next) {
    if (*next != kSite) {
      page.add(*next);
      continue;
    }
    SourceOffset offset = 0;
    next = std::from_chars(next + 1, end, offset).ptr;
    page.addSite(offset);
  }
  return page.finish();
}

std::string describePosition(const SourceMap& sources, SourceOffset offset) {
  const Position at = sources.position(offset);
  return fmt::format("{}:{}:{}", sources.file(at.file).path, at.line, at.column);
}

}  // namespace sprout::twin
