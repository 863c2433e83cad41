#pragma once

// The parser's place among the tokens, and how it fails.
//
// A mistake with one evident reading is reported and read that way. Any other is reported and
// throws Abandoned, which the nearest statement, list element or item catches: it skips to a likely
// start of its next neighbour and leaves an Error node. The lexer has balanced the brackets, so
// skipping never leaves the bracket in which it began.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/syntax/parse/parser.h"

namespace sprout::syntax {

struct Abandoned {};

class Cursor {
 protected:
  Cursor(const ParseContext& context, const SourceFile& file, LexedFile lexed);

  const Token& current() const { return *next_; }
  const Token& previous() const { return next_[-1]; }
  // Whether the bracket just taken follows a comma, which tells `(a,)` from `(a)`.
  bool closedAfterComma() const { return next_[-2].kind == TokenKind::Comma; }
  TokenKind kind() const { return next_->kind; }
  TokenKind kindAhead(std::size_t distance) const {
    return distance < static_cast<std::size_t>(last_ - next_) ? next_[distance].kind
                                                              : TokenKind::End;
  }
  template <class... Kinds>
  bool at(Kinds... kinds) const {
    return ((kind() == kinds) || ...);
  }
  // A word that is a keyword in Rust or elsewhere, but a name in Sprout.
  bool atWord(std::string_view word) const {
    return at(TokenKind::Identifier) && textOf(current().span) == word;
  }
  bool atListEnd() const { return isCloser(kind()) || at(TokenKind::End); }

  const Token& advance() {
    consumedEnd_ = next_->span.end;
    return *next_++;
  }
  bool eat(TokenKind wanted) {
    if (!at(wanted)) return false;
    advance();
    return true;
  }
  void expect(TokenKind wanted) {
    if (!eat(wanted)) failExpecting(wanted);
  }
  // These also match the first character of a longer mark, as in `Option<Option<T>>`.
  bool atMark(char mark) const { return isPunctuation(kind()) && spelling(kind()).front() == mark; }
  bool eatMark(char mark);

  Name takeName();
  Name expectName() {
    if (!at(TokenKind::Identifier)) failExpectingName();
    return takeName();
  }
  Literal takeLiteral();
  // The `///` lines before the current token.
  Span takeDoc();

  std::string_view textOf(Span span) const {
    return {file_.text.data() + (span.begin - file_.start), span.end - span.begin};
  }
  SourceOffset fileStart() const { return file_.start; }
  // Whether a statement or an item could begin at the token where `span` starts.
  bool startsStatement(Span span) const;
  // From the start of `first` to the last token taken.
  Span spanFrom(Span first) const { return {first.begin, std::max(first.begin, consumedEnd_)}; }

  // Reports nothing inside an item for which the lexer has already reported an error.
  template <class... Arguments>
  Diagnostic& report(Diag diag, Span span, fmt::format_string<Arguments...> message,
                     Arguments&&... arguments) {
    lastReportedAt_ = next_;
    return sink().report(diag, span, message, std::forward<Arguments>(arguments)...);
  }
  Diagnostics& sink();
  Diagnostic& reportExpected(std::string_view wanted);
  // Reports a mark that is missing after the previous token.
  void reportMissing(TokenKind mark);
  [[noreturn]] void fail(std::string_view wanted);
  [[noreturn]] void failExpecting(TokenKind wanted);
  [[noreturn]] void failExpectingName();
  [[noreturn]] void abandon();

  // Counts the places where an error has left source text without a node; see Body::hasErrors.
  void noteLoss() { ++losses_; }
  std::size_t losses() const { return losses_; }

  // Skips one token, or a bracket with all that it holds.
  void skipTree();
  // After Abandoned: from `start`, skips past the mistake and on until `resumes()` or a closer.
  template <class Predicate>
  void recover(const Token& start, Predicate resumes) {
    const Token* mistake = next_;
    next_ -= mistake - &start;
    while (!atListEnd()) {
      skipTree();
      if (next_ >= mistake && resumes()) break;
    }
  }

  const ParseContext& context() const { return context_; }
  Arena& arena() const { return context_.arena; }

 private:
  std::string describeCurrent() const;
  bool adviseOnForeignWord(Diagnostic& diagnostic, std::string_view wanted) const;
  Diagnostic& reportUnexpected(Span span, std::string_view wanted);

  const ParseContext& context_;
  const SourceFile& file_;
  LexedFile lexed_;
  Token* next_;
  const Token* last_;
  SourceOffset consumedEnd_;
  std::size_t nextComment_ = 0;
  std::size_t losses_ = 0;
  const Token* lastReportedAt_ = nullptr;
  Diagnostics discarded_;
};

}  // namespace sprout::syntax
