// Statements, and the expressions that end in a block and so can be statements without a `;`.

#include "frontend/syntax/parse/grammar.h"

namespace sprout::syntax {
namespace {

bool isBlockLike(const Expr& expr) {
  return expr.as<BlockExpr>() || expr.as<IfExpr>() || expr.as<MatchExpr>() ||
         expr.as<WhileExpr>() || expr.as<LoopExpr>() || expr.as<ForExpr>();
}

}  // namespace

const Expr* Parser::parseBlock(Name label) {
  const Span first = label ? label.span : current().span;
  expect(Tok::OpenBrace);
  BlockExpr block{label};
  auto statements = list<Stmt>();
  while (!eat(Tok::CloseBrace)) {
    if (eat(Tok::Semicolon)) continue;
    const Stmt statement = parseStatement();
    const auto* value = statement.as<ExprStmt>();
    if (value != nullptr && !value->hasSemicolon && at(Tok::CloseBrace)) {
      block.tail = value->expr;
    } else if (const auto* item = statement.as<ItemStmt>(); !item || !isLeftOut(*item->item)) {
      block.hasItems |= item != nullptr;
      statements.add(statement);
    }
  }
  body_.hasItems |= block.hasItems;
  block.statements = statements.finish();
  return makeExpr(first, block);
}

Stmt Parser::parseStatement() {
  const Token& start = current();
  const Span first = start.span;
  // `type = 1;` and the like are misused keywords, not items.
  if (atItem() && infixOf(kindAhead(1)).precedence != Precedence::Assignment) {
    const Item* item = parseItem(Container::Module);
    return {item->span, ItemStmt{item}};
  }
  try {
    if (at(Tok::Let)) return parseLet();
    const Expr* expr = parseStatementExpr();
    const bool endsItself = isBlockLike(*expr) || (expr->as<MacroExpr>() != nullptr &&
                                                   previous().kind == Tok::CloseBrace);
    const bool hasSemicolon = at(Tok::Semicolon) || !(at(Tok::CloseBrace) || endsItself);
    if (hasSemicolon) expectSemicolon();
    return {spanFrom(first), ExprStmt{expr, hasSemicolon}};
  } catch (Abandoned) {
    recover(start, [&] {
      if (previous().kind == Tok::Semicolon) return true;
      const bool afterBlock =
          previous().kind == Tok::CloseBrace && !at(Tok::Else) && !isPunctuation(kind());
      return current().startsLine && (afterBlock || at(Tok::Let));
    });
    return {spanFrom(first), ErrorStmt{}};
  }
}

Stmt Parser::parseLet() {
  const Span first = advance().span;
  const Token& start = current();
  LetStmt let{.pattern = parsePattern()};
  if (start.kind == Tok::Pipe || let.pattern->as<OrPattern>() != nullptr) {
    warn(spanFrom(start.span), "a pattern with `|` needs parentheses after `let`")
        .suggest("add them", inParentheses(spanFrom(start.span)));
  }
  if (eat(Tok::Colon)) let.type = parseType();
  if (eat(Tok::Semicolon)) return {spanFrom(first), let};
  expect(Tok::Equal);
  let.value = parseExpr();
  if (at(Tok::Else)) checkLetElse(*let.value);
  if (eat(Tok::Else)) let.elseBlock = parseBlock();
  expectSemicolon();
  return {spanFrom(first), let};
}

bool Parser::atBlockLike() const {
  if (at(Tok::Identifier)) {
    return kindAhead(1) == Tok::OpenBrace && (atWord("unsafe") || atWord("async"));
  }
  return at(Tok::OpenBrace, Tok::If, Tok::Match, Tok::While, Tok::Loop, Tok::For, Tok::Label);
}

// A statement or an arm that starts with a block-like expression ends with it, unless `.` or `?`
// follows: `if a { b } -1` is two statements.
const Expr* Parser::parseStatementExpr() {
  if (!atBlockLike()) return parseExpr();
  const Expr* expr = parseBlockLike();
  if (!at(Tok::Dot, Tok::Question)) return expr;
  return continueOperators(parsePostfix(expr), Precedence::Assignment, Structs::Allowed);
}

const Expr* Parser::parseBlockLike() {
  const Span first = current().span;
  if (at(Tok::If)) return parseIf();
  if (at(Tok::Match)) return parseMatch();
  if (at(Tok::Identifier)) {
    const RustHabit habit = atWord("unsafe") ? RustHabit::Unsafe : RustHabit::Async;
    reportNeedless(habit, advance().span);
    return parseBlock();
  }
  Name label;
  if (at(Tok::Label)) {
    if (kindAhead(1) != Tok::Colon) {
      reportExpected("an expression").help("a character literal needs its closing quote");
      abandon();
    }
    label = takeName();
    checkLabel(label);
    advance();
  }
  if (eat(Tok::Loop)) return makeExpr(first, LoopExpr{label, parseBlock()});
  if (eat(Tok::While)) {
    const Pattern* pattern = parseLetHead();
    return makeExpr(first, WhileExpr{label, pattern, parseCondition(pattern), parseBlock()});
  }
  if (eat(Tok::For)) {
    const Pattern* pattern = parsePattern();
    expect(Tok::In);
    return makeExpr(first, ForExpr{label, pattern, parseExpr(Structs::Forbidden), parseBlock()});
  }
  if (!at(Tok::OpenBrace)) fail("a loop or a block after the label");
  return parseBlock(label);
}

// A chain of `else if` is read in a loop, and then linked from its end.
const Expr* Parser::parseIf() {
  struct Branch {
    Span first;
    IfExpr node;
  };
  const auto parseBranch = [&] {
    const Span first = advance().span;
    const Pattern* pattern = parseLetHead();
    return Branch{first, {pattern, parseCondition(pattern), parseBlock()}};
  };
  Branch head = parseBranch();
  std::vector<Branch> others;
  const Expr* rest = nullptr;
  while (rest == nullptr && eat(Tok::Else)) {
    if (at(Tok::If)) {
      others.push_back(parseBranch());
    } else {
      if (!at(Tok::OpenBrace)) fail("`{` or `if`");
      rest = parseBlock();
    }
  }
  for (; !others.empty(); others.pop_back()) {
    others.back().node.elseBranch = rest;
    rest = makeExpr(others.back().first, others.back().node);
  }
  head.node.elseBranch = rest;
  return makeExpr(head.first, head.node);
}

// The `let pattern =` after `if` or `while`, if there is one.
const Pattern* Parser::parseLetHead() {
  if (!eat(Tok::Let)) return nullptr;
  const Pattern* pattern = parsePattern();
  expect(Tok::Equal);
  return pattern;
}

const Expr* Parser::parseCondition(const Pattern* pattern) {
  const Expr* condition = parseExpr(Structs::Forbidden);
  const auto* binary = condition->as<BinaryExpr>();
  if (pattern != nullptr && binary != nullptr &&
      (binary->op == BinaryOp::And || binary->op == BinaryOp::Or)) {
    report(Diag::AmbiguousExpression, binary->opSpan, "`{}` cannot join a `let` to a condition",
           spelling(binary->op))
        .help("nest two `if`s, or use `match` with a guard");
    abandon();
  }
  if (condition->as<BlockExpr>() && !at(Tok::OpenBrace)) {
    report(Diag::UnexpectedToken, {condition->span.begin, condition->span.begin + 1},
           "expected a condition, found `{{`");
    abandon();
  }
  return condition;
}

const Expr* Parser::parseMatch() {
  const Span first = advance().span;
  const Expr* subject = parseExpr(Structs::Forbidden);
  expect(Tok::OpenBrace);
  auto arms = list<MatchArm>();
  while (!eat(Tok::CloseBrace)) {
    const Token& start = current();
    try {
      arms.add(parseArm());
    } catch (Abandoned) {
      recover(start, [&] {
        const TokenKind last = previous().kind;
        return current().startsLine && !at(Tok::Else, Tok::Dot) &&
               (last == Tok::Comma || last == Tok::CloseBrace);
      });
    }
  }
  return makeExpr(first, MatchExpr{subject, arms.finish()});
}

MatchArm Parser::parseArm() {
  const Span first = current().span;
  const Pattern* pattern = parsePattern();
  const Expr* guard = eat(Tok::If) ? parseExpr() : nullptr;
  expect(Tok::FatArrow);
  const Expr* value = parseStatementExpr();
  const MatchArm arm{spanFrom(first), pattern, guard, value};
  if (isBlockLike(*value)) {
    eat(Tok::Comma);
  } else {
    expectSeparator(Tok::CloseBrace);
  }
  return arm;
}

}  // namespace sprout::syntax
