#pragma once

// Hands out a file's tokens and comments in order, as documents. The formatter writes no word of
// its own but commas, so nothing can be lost: a comment that nobody asks for comes out with the
// token after it.

#include <string>
#include <string_view>

#include "frontend/syntax/format/document.h"
#include "frontend/syntax/lex/lexer.h"

namespace sprout::syntax {

// With LF line ends, and no spaces before them.
std::string tidyComment(std::string_view comment);

class TokenReader {
 protected:
  TokenReader(const SourceFile& file, const LexedFile& lexed) : file_(file), lexed_(lexed) {}

  std::string_view peek(std::size_t distance = 0) const;
  TokenKind kind() const { return lexed_.tokens[next_].kind; }
  bool at(std::string_view text) const { return peek() == text; }

  Doc token() { return take(peek().size()); }
  // The first character of the token, for `>>` and `||`.
  Doc mark() { return take(1); }
  // The token and a space after it.
  Doc word() { return {token(), Doc::space()}; }
  Doc wordIf(std::string_view text) { return at(text) ? word() : Doc(); }
  // The token with a space on each side.
  Doc spaced() { return {Doc::space(), word()}; }
  // Drops the token if it is there, but not the comments before it.
  bool skip(std::string_view text);

  // Those before the next token.
  Doc comments();
  // The same, as far as they share their line with code after them.
  Doc inlineComments();
  // A blank line, if the source has one before the next token.
  Doc blankLine() const;

 private:
  Doc take(std::size_t length);
  bool atComment() const;
  Doc comment();
  bool endsLine(Span comment) const;
  bool hasBlankLineBefore(SourceOffset offset) const;
  std::string_view textBefore(SourceOffset offset) const {
    return file_.text.substr(0, offset - file_.start);
  }

  const SourceFile& file_;
  const LexedFile& lexed_;
  std::size_t next_ = 0;
  std::size_t taken_ = 0;  // Of the next token's characters.
  std::size_t nextComment_ = 0;
};

}  // namespace sprout::syntax
