#include "frontend/syntax/lex/identifier.h"

#include "frontend/syntax/lex/lexer.h"
#include "frontend/syntax/lex/token_tables.h"

namespace sprout::syntax {

bool isIdentifier(const std::string& name) {
  Diagnostics diagnostics;
  const Token first = lex({"", name, 1}, diagnostics).tokens.front();
  return !diagnostics.hasErrors() && first.kind == TokenKind::Identifier &&
         first.span == Span(1, 1 + name.size()) && !name.starts_with("r#");
}

std::string asIdentifier(std::string_view name) {
  return fmt::format("{}{}", kKeywords.kindOf(name) == TokenKind::Identifier ? "" : "r#", name);
}

}  // namespace sprout::syntax
