#include "frontend/syntax/lex/delimiters.h"

#include <algorithm>
#include <array>
#include <utility>

#include "frontend/syntax/lex/lexer.h"

namespace sprout::syntax {
namespace {

bool startsItemLine(const Token& token) { return token.startsLine && startsItem(&token); }

// Around each damaged token, marks all tokens up to the neighbouring items as damaged too.
void spreadDamage(std::vector<Token>& tokens) {
  for (auto begin = tokens.begin(); begin != tokens.end();) {
    const auto end = std::find_if(begin + 1, tokens.end(), startsItemLine);
    if (std::any_of(begin, end, [](const Token& token) { return token.damaged; })) {
      std::for_each(begin, end, [](Token& token) { token.damaged = true; });
    }
    begin = end;
  }
}

class DelimiterBalancer {
 public:
  DelimiterBalancer(const SourceFile& file, Diagnostics& diagnostics)
      : file_(file), diagnostics_(diagnostics) {}

  std::vector<Token> balance(const std::vector<Token>& tokens) {
    for (const Token& token : tokens) {
      if (isOpener(token.kind)) ++surplus(token.kind);
      if (isCloser(token.kind)) --surplus(token.kind);
    }
    for (const Token& token : tokens) {
      if (token.startsLine) indent_ = indentOf(token);
      if (startsItemLine(token) && open_.empty()) quiet_ = false;
      quiet_ |= token.damaged;
      while (!open_.empty() && endsUnclosed(open_.back(), token)) closeInnermost(token);
      if (isCloser(token.kind)) {
        close(token);
        continue;
      }
      if (isOpener(token.kind)) {
        // Dropped closers can leave more brackets open than the lexer counted.
        if (open_.size() == kMaxNesting) closeInnermost(token);
        open_.push_back({token, balanced_.size(), indent_});
      }
      balanced_.push_back(token);
    }
    return std::move(balanced_);
  }

 private:
  struct Open {
    Token token;
    std::size_t position;  // In `balanced_`.
    std::size_t indent;    // Of its line.
  };

  // The openers of this shape, less the closers, that are not yet accounted for.
  int& surplus(TokenKind bracket) {
    return surplus_[(static_cast<int>(bracket) - static_cast<int>(TokenKind::OpenParen)) / 2];
  }

  std::size_t indentOf(const Token& token) const {
    const std::string_view before = file_.text.substr(0, token.span.begin - file_.start);
    return before.size() - (before.find_last_not_of(" \t") + 1);
  }

  // Whether `next` shows that the bracket should have been closed by now.
  bool endsUnclosed(const Open& open, const Token& next) {
    const TokenKind kind = open.token.kind;
    if (next.kind == TokenKind::End) return true;
    if (surplus(kind) <= 0) return false;
    if (startsItemLine(next)) return indent_ <= open.indent;
    if (next.kind == TokenKind::Semicolon) return kind == TokenKind::OpenParen;
    if (!isCloser(next.kind)) return false;
    if (next.kind != closerOf(kind)) return surplus(next.kind) >= 0;
    return next.startsLine && indent_ < open.indent && open_.size() > 1;
  }

  void closeInnermost(const Token& next) {
    const Token opener = open_.back().token;
    const TokenKind closer = closerOf(opener.kind);
    if (!std::exchange(quiet_, true)) {
      diagnostics_
          .report(Diag::UnbalancedDelimiter, opener.span, "unclosed delimiter `{}`",
                  spelling(opener.kind))
          .label(opener.span, "this is never closed")
          .label(next.kind == TokenKind::End ? balanced_.back().span : next.span,
                 "expected `{}` {} this", spelling(closer),
                 next.kind == TokenKind::End ? "after" : "before");
    }
    const SourceOffset end = balanced_.back().span.end;
    acceptGuess({end, end});
  }

  // Closes the innermost bracket with a token that the source does not have.
  void acceptGuess(Span span) {
    const Open open = open_.back();
    open_.pop_back();
    --surplus(open.token.kind);
    balanced_[open.position].damaged = true;
    balanced_.push_back({.span = span, .kind = closerOf(open.token.kind), .damaged = true});
  }

  void close(const Token& closer) {
    if (open_.empty()) return drop(closer);
    const Token opener = open_.back().token;
    if (closer.kind == closerOf(opener.kind)) {
      const bool tooEarly = closer.startsLine && indent_ > open_.back().indent;
      if (tooEarly && surplus(closer.kind) < 0) return drop(closer);
      open_.pop_back();
      balanced_.push_back(closer);
      return;
    }
    if (surplus(opener.kind) <= 0 && surplus(closer.kind) < 0) return drop(closer);
    if (!std::exchange(quiet_, true)) {
      diagnostics_
          .report(Diag::UnbalancedDelimiter, closer.span, "mismatched delimiter: `{}` closes `{}`",
                  spelling(closer.kind), spelling(opener.kind))
          .label(opener.span, "opened here")
          .label(closer.span, "expected `{}`", spelling(closerOf(opener.kind)));
    }
    ++surplus(closer.kind);
    acceptGuess(closer.span);
  }

  void drop(const Token& closer) {
    if (!std::exchange(quiet_, true)) {
      diagnostics_
          .report(Diag::UnbalancedDelimiter, closer.span, "unexpected closing delimiter `{}`",
                  spelling(closer.kind))
          .label(closer.span, "nothing opens this");
    }
    ++surplus(closer.kind);
    if (!balanced_.empty()) balanced_.back().damaged = true;
  }

  const SourceFile& file_;
  Diagnostics& diagnostics_;
  std::vector<Token> balanced_;
  std::vector<Open> open_;
  std::array<int, 3> surplus_{};
  std::size_t indent_ = 0;  // Of the current line.
  bool quiet_ = false;      // The current top-level item has had its message.
};

}  // namespace

void balanceDelimiters(std::vector<Token>& tokens, const SourceFile& file,
                       Diagnostics& diagnostics) {
  tokens = DelimiterBalancer(file, diagnostics).balance(tokens);
  spreadDamage(tokens);
}

}  // namespace sprout::syntax
