#include "driver/doc/signatures.h"

#include <algorithm>

#include "frontend/syntax/lex/lexer.h"

namespace sprout::driver::doc {

using syntax::TokenKind;

Signatures::Tokens Signatures::tokensIn(Span span) {
  const FileId file = items_.program.sources.fileAt(span.begin);
  std::vector<syntax::Token>& all = tokens_[file];
  Diagnostics ignored;
  if (all.empty()) all = syntax::lex(items_.program.sources.file(file), ignored).tokens;
  const auto startOf = [](const syntax::Token& token) { return token.span.begin; };
  return {std::ranges::lower_bound(all, span.begin, {}, startOf),
          std::ranges::lower_bound(all, span.end, {}, startOf)};
}

void Signatures::addText(host::Element code, Span span, ir::ModuleId module) {
  addTokens(code, tokensIn(span), module);
}

void Signatures::addHead(host::Element code, const Written& written) {
  const syntax::Item& item = *written.item;
  Span span = item.span;
  if (!item.attributes.empty()) span.begin = item.attributes.back().span.end;
  if (const auto* constant = item.as<syntax::ConstItem>()) span.end = constant->type->span.end;
  const auto* record = item.as<syntax::StructItem>();
  if (record != nullptr && !record->fields.list.empty())
    span.end = record->fields.list.front().span.begin;
  Tokens tokens = tokensIn(span);
  tokens = {tokens.begin(), std::ranges::find_if(tokens, [](const syntax::Token& token) {
              return token.kind == TokenKind::OpenBrace || token.kind == TokenKind::Semicolon;
            })};
  if (tokens.back().kind == TokenKind::OpenParen) tokens = tokens.first(tokens.size() - 1);
  addTokens(code, tokens, written.module);
}

void Signatures::addTokens(host::Element code, Tokens tokens, ir::ModuleId module) {
  const auto kindAt = [&](std::size_t i) {
    return i < tokens.size() ? tokens[i].kind : TokenKind::CloseParen;
  };
  std::optional<sema::Meaning> meaning;  // Of the path so far.
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const TokenKind kind = kindAt(i);
    if (kind == TokenKind::Comma && kindAt(i + 1) == TokenKind::CloseParen) continue;
    if (i > 0 && tokens[i - 1].span.end != tokens[i].span.begin &&
        kindAt(i - 1) != TokenKind::OpenParen && kind != TokenKind::CloseParen)
      code.text(' ');
    const std::string_view text = items_.program.sources.text(tokens[i].span);
    const syntax::Name name{items_.program.symbols.intern(text)};
    const auto* known = meaning ? std::get_if<ir::ModuleId>(&*meaning) : nullptr;
    const bool continues = i > 0 && kindAt(i - 1) == TokenKind::ColonColon;
    const ir::ModuleId inside = !continues ? module : known != nullptr ? *known : ir::ModuleId();
    if (kind != TokenKind::ColonColon) meaning.reset();
    if (inside &&
        (kind == TokenKind::Crate || kind == TokenKind::Super || kind == TokenKind::SelfValue)) {
      const ir::Module& here = items_.program.modules[inside];
      meaning = kind == TokenKind::Crate   ? here.root
                : kind == TokenKind::Super ? here.parent
                                           : inside;
    } else if (inside && kind == TokenKind::Identifier && kindAt(i + 1) != TokenKind::Colon) {
      meaning = items_.names.findInScope({inside}, sema::Namespace::Types, name);
    }
    const bool isLinked =
        kind == TokenKind::Identifier && meaning && !std::holds_alternative<ir::ModuleId>(*meaning);
    const std::string address = isLinked ? catalogue_.addressOf(*meaning) : "";
    (address.empty() ? code : code.add("a").set("href", address)).text(text);
  }
}

}  // namespace sprout::driver::doc
