// The expressions that operators join.

#include "frontend/syntax/parse/grammar.h"

namespace sprout::syntax {

bool Parser::atExpr(Structs structs) const {
  if (at(Tok::OpenBrace)) return structs == Structs::Allowed;
  return atPath() || atBlockLike() || (kind() >= Tok::Number && kind() <= Tok::ByteString) ||
         at(Tok::True, Tok::False, Tok::OpenParen, Tok::OpenBracket, Tok::Minus, Tok::Bang,
            Tok::Amp, Tok::Star, Tok::Pipe, Tok::PipePipe, Tok::DotDot, Tok::DotDotEqual,
            Tok::Return, Tok::Break, Tok::Continue);
}

const Expr* Parser::parsePrimary(Structs structs) {
  const Span first = current().span;
  switch (kind()) {
    case Tok::Identifier: return parsePathExpr(structs);
    case Tok::Number:
    case Tok::Char:
    case Tok::Byte:
    case Tok::String:
    case Tok::ByteString:
    case Tok::True:
    case Tok::False: return makeExpr(first, LiteralExpr{takeLiteral()});
    case Tok::Underscore: advance(); return makeExpr(first, WildcardExpr{});
    case Tok::OpenParen: return parseTupleExpr();
    case Tok::OpenBracket: return parseArrayExpr();
    case Tok::Pipe:
    case Tok::PipePipe: return parseClosure(structs);
    case Tok::Return:
    case Tok::Break:
    case Tok::Continue: return parseJump(structs);
    default: break;
  }
  if (atPath()) return parsePathExpr(structs);
  if (atBlockLike()) return parseBlockLike();
  Diagnostic& diagnostic = reportExpected("an expression");
  if (at(Tok::Let) && previous().kind == Tok::AmpAmp) {
    diagnostic.help("`let` cannot follow `&&`: nest two `if`s, or use `match` with a guard");
  } else if (at(Tok::Dot) && kindAhead(1) == Tok::Number) {
    diagnostic.suggest("a float starts with a digit", first, "0.");
  }
  abandon();
}

const Expr* Parser::parsePathExpr(Structs structs) {
  const TokenKind next = kindAhead(1);
  if (next == Tok::Bang && at(Tok::Identifier) && isOpener(kindAhead(2))) return parseMacro();
  if ((next == Tok::Pipe || next == Tok::PipePipe) && atWord("move") && !moveIsVariable_) {
    reportNeedless(RustHabit::MoveClosure, advance().span);
    return parseClosure(structs);
  }
  if (next == Tok::OpenBrace && structs == Structs::Allowed && atBlockLike()) {
    return parseBlockLike();
  }

  const Path path = parsePath(PathStyle::Expression);
  if (at(Tok::OpenBrace)) {
    if (structs == Structs::Allowed) return parseStructExpr(path);
    // No block starts with `name:` or `name,`, and neither do the arms of a `match`.
    if (kindAhead(1) == Tok::Identifier &&
        (kindAhead(2) == Tok::Colon || kindAhead(2) == Tok::Comma)) {
      const Expr* literal = parseStructExpr(path);
      report(Diag::AmbiguousExpression, literal->span, "a struct literal needs parentheses here")
          .suggest("put it in parentheses", inParentheses(literal->span));
      return literal;
    }
  }
  return makeExpr(path.span, PathExpr{path});
}

const Expr* Parser::parseStructExpr(const Path& path) {
  advance();
  auto fields = list<FieldInit>();
  while (!at(Tok::CloseBrace, Tok::DotDot)) {
    fields.add(parseFieldInit());
    expectSeparator(Tok::CloseBrace);
  }
  const Expr* base = eat(Tok::DotDot) ? parseExpr() : nullptr;
  if (!eat(Tok::CloseBrace)) fail("`}` after `..base`");
  return makeExpr(path.span, StructExpr{arena().make(path), fields.finish(), base});
}

FieldInit Parser::parseFieldInit() {
  const bool isNumbered = at(Tok::Number) && kindAhead(1) == Tok::Colon;
  if (isNumbered) checkFieldNumber(current().span);
  const Name name = isNumbered ? takeName() : expectName();
  if (eat(Tok::Colon)) return {name, parseExpr(), false};
  if (at(Tok::Equal)) failExpecting(Tok::Colon);
  return {name, makeExpr(name.span, PathExpr{pathOf({.name = name})}), true};
}

const Expr* Parser::parseTupleExpr() {
  const Span first = advance().span;
  const ExprList elements = parseList(Tok::CloseParen, [&] { return parseExpr(); });
  if (elements.size() == 1 && !closedAfterComma()) {
    return makeExpr(first, ParenExpr{elements.front()});
  }
  return makeExpr(first, TupleExpr{elements});
}

const Expr* Parser::parseArrayExpr() {
  const Span first = advance().span;
  const Expr* count = nullptr;
  bool isFirst = true;
  const ExprList elements = parseList(Tok::CloseBracket, [&] {
    const Expr* element = parseExpr();
    if (std::exchange(isFirst, false) && eat(Tok::Semicolon)) {
      count = parseExpr();
      if (!at(Tok::CloseBracket)) failExpecting(Tok::CloseBracket);
    }
    return element;
  });
  if (count != nullptr) return makeExpr(first, RepeatExpr{elements.front(), count});
  return makeExpr(first, ArrayExpr{elements});
}

const Expr* Parser::parseClosure(Structs structs) {
  const Span first = current().span;
  eatMark('|');
  auto parameters = list<Parameter>();
  while (!eatMark('|')) {
    const Pattern* pattern = rejectRest(parseSinglePattern());
    Parameter parameter{pattern->span, pattern};
    if (eat(Tok::Colon)) parseParameterType(parameter);
    parameters.add(parameter);
    if (!eat(Tok::Comma) && !atMark('|')) fail("`,` or `|`");
  }
  const Type* result = parseResultType();
  const Expr* body = result != nullptr ? parseBlock() : parseExpr(structs);
  return makeExpr(first, ClosureExpr{parameters.finish(), result, body});
}

const Expr* Parser::parseJump(Structs structs) {
  const Token& keyword = advance();
  if (keyword.kind == Tok::Return) {
    return makeExpr(keyword.span, ReturnExpr{atExpr(structs) ? parseExpr(structs) : nullptr});
  }
  const Name label = at(Tok::Label) && kindAhead(1) != Tok::Colon ? takeName() : Name{};
  if (keyword.kind == Tok::Continue) return makeExpr(keyword.span, ContinueExpr{label});
  return makeExpr(keyword.span, BreakExpr{label, atExpr(structs) ? parseExpr(structs) : nullptr});
}

}  // namespace sprout::syntax
