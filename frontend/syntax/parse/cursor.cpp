#include "frontend/syntax/parse/cursor.h"

#include <algorithm>

#include "frontend/syntax/lex/literals.h"
#include "frontend/syntax/lex/token_tables.h"
#include "frontend/syntax/parse/rust_rules.h"

namespace sprout::syntax {
namespace {

// A word of another language, and Sprout's for it.
struct ForeignWord {
  enum class Position : std::uint8_t { Operator, Statement, Anywhere };

  std::string_view word;
  std::string_view replacement;
  Position position;
  bool isSameConstruct =
      false;  // What follows the word needs no change, so an edit can be offered.
};

constexpr ForeignWord kForeignWords[] = {
    {"and", "&&", ForeignWord::Position::Operator, true},
    {"or", "||", ForeignWord::Position::Operator, true},
    {"not", "!(…)", ForeignWord::Position::Anywhere},
    {"elif", "else if", ForeignWord::Position::Statement, true},
    {"var", "let mut", ForeignWord::Position::Statement, true},
    {"public", "pub", ForeignWord::Position::Statement, true},
    {"def", "fn", ForeignWord::Position::Statement},
    {"func", "fn", ForeignWord::Position::Statement},
    {"fun", "fn", ForeignWord::Position::Statement},
    {"function", "fn", ForeignWord::Position::Statement},
    {"class", "struct", ForeignWord::Position::Statement},
    {"import", "use", ForeignWord::Position::Statement},
    {"switch", "match", ForeignWord::Position::Anywhere},
    {"interface", "trait", ForeignWord::Position::Statement},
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
  if (text.starts_with("'r#")) text = arena().text(fmt::format("'{}", text.substr(3)));
  if (text.starts_with("r#")) {
    text.remove_prefix(2);
    if (text == "self" || text == "Self" || text == "super" || text == "crate" || text == "_")
      warnOfRustRule(sink(), span, fmt::format("`r#` cannot turn `{}` into a name", text));
  }
  return {context_.symbols.intern(text), span};
}

Literal Cursor::takeLiteral() {
  if (at(TokenKind::Char, TokenKind::Byte) && textOf(current().span).ends_with("'\t'"))
    warnOfRustRule(sink(), current().span, "a tab in single quotes is written `\\t`");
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

// An error right after another is most likely the same mistake, so it is not reported.
Diagnostic& Cursor::reportUnexpected(Span span, std::string_view wanted) {
  const Token* last = std::exchange(lastReportedAt_, next_);
  const bool afterDamage = span.begin < current().span.begin && previous().damaged;
  const bool isEcho = afterDamage || (last != nullptr && next_ - last <= 1);
  return (isEcho ? discarded_ : sink())
      .report(Diag::UnexpectedToken, span, "expected {}, found {}", wanted, describeCurrent());
}

bool Cursor::startsStatement(Span span) const {
  using enum TokenKind;
  const Token* token = next_;
  while (token->span.begin > span.begin) --token;
  if (token == lexed_.tokens.data()) return true;
  const TokenKind before = token[-1].kind;
  return before == Semicolon || before == OpenBrace || before == CloseBrace || before == FatArrow;
}

// The word is the current token, or the previous one if that was taken for a variable.
bool Cursor::adviseOnForeignWord(Diagnostic& diagnostic, std::string_view wanted) const {
  using enum ForeignWord::Position;
  for (const Token* token : {next_, next_ == lexed_.tokens.data() ? next_ : next_ - 1}) {
    const auto* found = std::ranges::find(kForeignWords, textOf(token->span), &ForeignWord::word);
    if (found == std::end(kForeignWords)) continue;
    if (found->position == Operator && token != next_) continue;
    if (found->position == Statement && !startsStatement(token->span)) continue;
    const bool joinsPatterns = found->word == "or" && wanted == "`=>`";
    const std::string_view replacement = joinsPatterns ? "|" : found->replacement;
    std::vector<Edit> edits;
    if (found->isSameConstruct) edits.push_back({token->span, std::string(replacement)});
    diagnostic.suggest(fmt::format("write `{}` for `{}`", replacement, found->word), edits);
    return true;
  }
  return false;
}

Diagnostic& Cursor::reportExpected(std::string_view wanted) {
  const bool isFirst = next_ == lexed_.tokens.data();
  // Before a closer on a later line, the mistake is at the end of what came before.
  const bool pointBack = !isFirst && atListEnd() && current().startsLine;
  const Span span = pointBack ? Span{consumedEnd_, consumedEnd_} : current().span;
  Diagnostic& diagnostic = reportUnexpected(span, wanted);
  if (!adviseOnForeignWord(diagnostic, wanted) && at(TokenKind::DotDotDot))
    diagnostic.help("a range is written `a..b` or `a..=b`");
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
  // Before another word, as in `let x: i64` among fields, the keyword is not meant as the name.
  if (isKeyword(kind()) && !current().startsLine && isPunctuation(kindAhead(1)) &&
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
