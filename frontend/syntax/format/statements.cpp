// Statements, blocks and control flow.

#include "frontend/syntax/format/styler.h"

namespace sprout::syntax {

// Not yet a group. Only a block that holds nothing but its value can be on one line.
Doc Styler::blockParts(const BlockExpr& block) {
  const Doc opener = token();
  Doc inside;
  const auto skipEmptyStatements = [&] {
    while (at(";")) skip(";");
  };
  for (const Stmt& statement : block.statements) {
    skipEmptyStatements();
    inside += {ownLine(), gap(), node(&statement)};
  }
  skipEmptyStatements();
  if (block.tail != nullptr) inside += {Doc::line(), gap(), node(block.tail)};
  inside += comments();
  return {opener, inside.indented(), inside.width() == 0 ? Doc() : Doc::line(), token()};
}

Doc Styler::brokenBlock(const Expr* block) {
  const BlockExpr& parts = *block->as<BlockExpr>();
  return Doc{blockParts(parts), breakIf(parts.tail != nullptr)}.grouped();
}

Doc Styler::label(Name name) { return name ? Doc{token(), word()} : Doc(); }

Doc Styler::style(const LetStmt& let) {
  if (let.value == nullptr)
    return {word(), pattern(let.pattern), wordIf(":"), node(let.type), token()};
  const Doc binding{word(),  pattern(let.pattern), wordIf(":"), node(let.type), Doc::space(),
                    token(), rightSide(let.value)};
  if (let.elseBlock == nullptr) return {binding, token()};
  const Doc whole{binding.asHead(), word(), blockParts(*let.elseBlock->as<BlockExpr>()), token()};
  return Doc{whole, breakIf(whole.width() > kIfElseWidth)}.grouped();
}

Doc Styler::style(const ExprStmt& statement) {
  const auto* conditional = statement.expr->as<IfExpr>();
  return {conditional != nullptr ? branches(*conditional, false) : node(statement.expr),
          statement.hasSemicolon ? token() : Doc()};
}

// From the keyword up to the `{`.
Doc Styler::condition(const Pattern* binding, const Expr* value) {
  if (binding == nullptr) return Doc{word(), node(value)}.asHead();
  return Doc{word(), word(), pattern(binding), Doc::space(), token(), rightSide(value)}.asHead();
}

Doc Styler::branches(const IfExpr& first, bool mayBeFlat) {
  Doc doc;
  const IfExpr* last = nullptr;
  for (const IfExpr* next = &first; next != nullptr;) {
    last = next;
    doc +=
        {condition(last->pattern, last->condition), blockParts(*last->thenBlock->as<BlockExpr>())};
    if (last->elseBranch == nullptr) break;
    doc += spaced();
    next = last->elseBranch->as<IfExpr>();
  }
  if (last->elseBranch != nullptr) doc += blockParts(*last->elseBranch->as<BlockExpr>());
  const bool isIfElse = last == &first && first.elseBranch != nullptr;
  return Doc{doc, breakIf(!mayBeFlat || !isIfElse || doc.width() > kIfElseWidth)}.grouped();
}

Doc Styler::style(const MatchExpr& match) {
  return {condition(nullptr, match.subject),
          lines(match.arms.size(), [&](std::size_t index) { return arm(match.arms[index]); })};
}

Doc Styler::arm(const MatchArm& arm) {
  Doc doc = pattern(arm.pattern);
  if (arm.guard != nullptr) {
    const Doc guard{Doc::line(), word(), node(arm.guard), Doc::space(), token()};
    doc += guard.indented().grouped();
  } else {
    doc += {Doc::space(), token()};
  }
  const Start start = arm.value->as<IfExpr>() ? Start::NextLine : Start::SameLine;
  const auto* block = arm.value->as<BlockExpr>();
  doc += block != nullptr ? Doc{Doc::space(), label(block->label), brokenBlock(arm.value)}
                          : Doc{rightSide(arm.value, start), inlineComments(), Doc::text(",")};
  skip(",");
  return doc;
}

Doc Styler::style(const WhileExpr& loop) {
  return {label(loop.label), condition(loop.pattern, loop.condition), brokenBlock(loop.body)};
}

Doc Styler::style(const ForExpr& loop) {
  return {
      label(loop.label),
      Doc{word(), pattern(loop.pattern), Doc::space(), token(), rightSide(loop.source)}.asHead(),
      brokenBlock(loop.body)};
}

Doc Styler::jump(Name target, const Expr* value) {
  return {token(), target ? Doc{Doc::space(), token()} : Doc(),
          value != nullptr ? Doc{Doc::space(), node(value)} : Doc()};
}

}  // namespace sprout::syntax
