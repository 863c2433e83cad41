#include "frontend/syntax/parse/cursor.h"

#include <algorithm>

#include "frontend/syntax/lex/literals.h"
#include "frontend/syntax/lex/token_tables.h"

namespace sprout::syntax {
namespace {

// Words of other languages, and Sprout's for them.
constexpr std::pair<std::string_view, std::string_view> kForeignWords[] = {
    {"and", "&&"},       {"or", "||"},           {"not", "!"},      {"elif", "else if"},
    {"var", "let mut"},  {"def", "fn"},          {"func", "fn"},    {"fun", "fn"},
    {"function", "fn"},  {"class", "struct"},    {"import", "use"}, {"public", "pub"},
    {"switch", "match"}, {"interface", "trait"},
};

}  // namespace

Cursor::Cursor(const ParseContext& context, const SourceFile& file, LexedFile lexed)
    : context_(context),
      file_(file),
      lexed_(std::move(lexed)),
      next_(lexed_.tokens.data()),
      last_(&lexed_.tokens.back()),
      consumedEnd_(file.start) {}

bool Cursor::eatMark(char mark) {
  if (!atMark(mark)) return false;
  const std::string_view rest = spelling(kind()).substr(1);
  if (rest.empty()) {
    advance();
  } else {
    next_->kind = kPunctuation.kindOf(rest);
    next_->startsLine = false;
    consumedEnd_ = ++next_->span.begin;
  }
  return true;
}

Name Cursor::takeName() {
  const Span span = advance().span;
  std::string_view text = textOf(span);
  if (text.starts_with("r#")) text.remove_prefix(2);
  return {context_.symbols.intern(text), span};
}

Literal Cursor::takeLiteral() {
  const Literal literal = decodeLiteral(current(), textOf(current().span), arena(), sink());
  advance();
  return literal;
}

Span Cursor::takeDoc() {
  Span doc;
  for (; nextComment_ < lexed_.comments.size(); ++nextComment_) {
    const Span comment = lexed_.comments[nextComment_];
    if (comment.begin > current().span.begin) break;
    if (comment.begin < consumedEnd_) continue;
    const std::string_view text = textOf(comment);
    if (text.starts_with("///") && !text.starts_with("////")) doc = doc ? doc.to(comment) : comment;
  }
  return doc;
}

Diagnostics& Cursor::sink() { return current().damaged ? discarded_ : context_.diagnostics; }

std::string Cursor::describeCurrent() const {
  constexpr std::size_t kLongestQuoted = 40;
  const std::string_view text = textOf(current().span);
  if (isKeyword(kind())) return fmt::format("the keyword `{}`", text);
  const bool quotable = text.size() <= kLongestQuoted &&
                        !at(TokenKind::End, TokenKind::String, TokenKind::ByteString);
  return quotable ? fmt::format("`{}`", text) : std::string(spelling(kind()));
}

// One that follows hard on another error is most likely the same mistake, and is left unsaid.
Diagnostic& Cursor::reportUnexpected(Span span, std::string_view wanted) {
  const Token* last = std::exchange(lastReportedAt_, next_);
  const bool afterDamage = span.begin < current().span.begin && previous().damaged;
  const bool isEcho = afterDamage || (last != nullptr && next_ - last <= 1);
  return (isEcho ? discarded_ : sink())
      .report(Diag::UnexpectedToken, span, "expected {}, found {}", wanted, describeCurrent());
}

Diagnostic& Cursor::reportExpected(std::string_view wanted) {
  const bool isFirst = next_ == lexed_.tokens.data();
  // Before a closer on a later line, the mistake is at the end of what came before.
  const bool pointBack = !isFirst && atListEnd() && current().startsLine;
  const Span span = pointBack ? Span{consumedEnd_, consumedEnd_} : current().span;
  Diagnostic& diagnostic = reportUnexpected(span, wanted);
  for (const Span near : {current().span, isFirst ? current().span : previous().span}) {
    const auto* found = std::ranges::find(kForeignWords, textOf(near),
                                          [](const auto& words) { return words.first; });
    if (found == std::end(kForeignWords)) continue;
    return diagnostic.suggest(fmt::format("write `{}` for `{}`", found->second, found->first), near,
                              std::string(found->second));
  }
  if (at(TokenKind::DotDotDot)) diagnostic.help("a range is written `a..b` or `a..=b`");
  return diagnostic;
}

void Cursor::reportMissing(TokenKind mark) {
  const Span gap{consumedEnd_, consumedEnd_};
  reportUnexpected(gap, fmt::format("`{}`", spelling(mark)))
      .suggest(fmt::format("add `{}`", spelling(mark)), gap, std::string(spelling(mark)));
}

void Cursor::fail(std::string_view wanted) {
  reportExpected(wanted);
  abandon();
}

void Cursor::failExpecting(TokenKind wanted) { fail(fmt::format("`{}`", spelling(wanted))); }

void Cursor::failExpectingName() {
  Diagnostic& diagnostic = reportExpected("a name");
  if (isKeyword(kind()) && !current().startsLine &&
      !at(TokenKind::SelfValue, TokenKind::SelfType, TokenKind::Super, TokenKind::Crate)) {
    diagnostic.suggest("to use a keyword as a name, put `r#` before it", current().span,
                       fmt::format("r#{}", spelling(kind())));
  }
  abandon();
}

void Cursor::abandon() {
  noteLoss();
  throw Abandoned{};
}

void Cursor::skipTree() {
  std::size_t depth = 0;
  do {
    const TokenKind skipped = advance().kind;
    if (isOpener(skipped)) ++depth;
    if (isCloser(skipped)) --depth;
  } while (depth != 0);
}

}  // namespace sprout::syntax
