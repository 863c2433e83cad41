#include "driver/repl/snippet/statements.h"

#include "frontend/syntax/parse/grammar.h"

namespace sprout::driver::snippet {
namespace {

using syntax::TokenKind;

TokenKind lastKindIn(const syntax::LexedFile& lexed) {
  return lexed.tokens.size() < 2 ? TokenKind::End : lexed.tokens.end()[-2].kind;
}

bool isLeftOpen(const Diagnostic& error) {
  if (error.kind == Diag::UnbalancedDelimiter) return error.message.starts_with("unclosed");
  return error.kind == Diag::UnterminatedText && !error.message.ends_with("character literal");
}

}  // namespace

Statements parseStatements(const syntax::ParseContext& context, FileId file) {
  const SourceFile& source = context.sources.file(file);
  syntax::LexedFile lexed = syntax::lex(source, context.diagnostics);
  Statements parsed{.endsInSemicolon = lastKindIn(lexed) == TokenKind::Semicolon};
  // The block is made of tokens that take no room, so every position stays as it was typed.
  std::vector<syntax::Token>& tokens = lexed.tokens;
  const Span end = tokens.back().span;
  tokens.insert(tokens.end() - 1, {{end, TokenKind::Semicolon}, {end, TokenKind::CloseBrace}});
  tokens.insert(tokens.begin(), {{source.start, source.start}, TokenKind::OpenBrace});
  syntax::Parser(context, source, std::move(lexed)).parseDeferred(parsed.body);
  return parsed;
}

bool needsMoreLines(std::string text) {
  using enum TokenKind;
  SourceMap sources;
  Diagnostics errors;
  const syntax::LexedFile lexed =
      syntax::lex(sources.file(sources.add("", std::move(text))), errors);
  const TokenKind last = lastKindIn(lexed);
  if (errors.hasErrors()) return isLeftOpen(*errors.sorted().front());
  // `>` may close a type's arguments, and `*` end a `use`.
  const bool mayEnd = isCloser(last) || last == Semicolon || last == Question || last == Greater ||
                      last == GreaterGreater || last == Underscore;
  if (last == Star) return lexed.tokens.size() < 3 || lexed.tokens.end()[-3].kind != ColonColon;
  return last == Else || (isPunctuation(last) && !mayEnd);
}

}  // namespace sprout::driver::snippet
