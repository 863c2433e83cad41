// Prefix, infix and postfix operators, by precedence climbing. A chain that leans to the left is a
// loop here, however long it is.

#include <charconv>

#include "frontend/syntax/parse/grammar.h"

namespace sprout::syntax {

Parser::Infix Parser::infixOf(TokenKind kind) {
  using enum Precedence;
  switch (kind) {
    case Tok::As: return {Cast};
    case Tok::Star: return {Product, BinaryOp::Multiply};
    case Tok::Slash: return {Product, BinaryOp::Divide};
    case Tok::Percent: return {Product, BinaryOp::Remainder};
    case Tok::Plus: return {Sum, BinaryOp::Add};
    case Tok::Minus: return {Sum, BinaryOp::Subtract};
    case Tok::LessLess: return {Shift, BinaryOp::ShiftLeft};
    case Tok::GreaterGreater: return {Shift, BinaryOp::ShiftRight};
    case Tok::Amp: return {BitAnd, BinaryOp::BitAnd};
    case Tok::Caret: return {BitXor, BinaryOp::BitXor};
    case Tok::Pipe: return {BitOr, BinaryOp::BitOr};
    case Tok::EqualEqual: return {Comparison, BinaryOp::Equal};
    case Tok::BangEqual: return {Comparison, BinaryOp::NotEqual};
    case Tok::Less: return {Comparison, BinaryOp::Less};
    case Tok::LessEqual: return {Comparison, BinaryOp::LessEqual};
    case Tok::Greater: return {Comparison, BinaryOp::Greater};
    case Tok::GreaterEqual: return {Comparison, BinaryOp::GreaterEqual};
    case Tok::AmpAmp: return {And, BinaryOp::And};
    case Tok::PipePipe: return {Or, BinaryOp::Or};
    case Tok::DotDot:
    case Tok::DotDotEqual: return {Range};
    case Tok::Equal: return {Assignment};
    case Tok::StarEqual: return {Assignment, BinaryOp::Multiply};
    case Tok::SlashEqual: return {Assignment, BinaryOp::Divide};
    case Tok::PercentEqual: return {Assignment, BinaryOp::Remainder};
    case Tok::PlusEqual: return {Assignment, BinaryOp::Add};
    case Tok::MinusEqual: return {Assignment, BinaryOp::Subtract};
    case Tok::LessLessEqual: return {Assignment, BinaryOp::ShiftLeft};
    case Tok::GreaterGreaterEqual: return {Assignment, BinaryOp::ShiftRight};
    case Tok::AmpEqual: return {Assignment, BinaryOp::BitAnd};
    case Tok::CaretEqual: return {Assignment, BinaryOp::BitXor};
    case Tok::PipeEqual: return {Assignment, BinaryOp::BitOr};
    default: return {};
  }
}

const Expr* Parser::parseOperators(Precedence weakest, Structs structs) {
  const bool isOpenRange = at(Tok::DotDot, Tok::DotDotEqual) && weakest <= Precedence::Range;
  const Expr* left = isOpenRange ? parseRange(nullptr, structs) : parsePrefix(structs);
  return continueOperators(left, weakest, structs);
}

const Expr* Parser::continueOperators(const Expr* left, Precedence weakest, Structs structs) {
  for (Infix infix; (infix = infixOf(kind())).precedence >= weakest;) {
    if (infix.precedence == Precedence::Cast) {
      left = parseCast(left);
    } else if (infix.precedence == Precedence::Range) {
      left = parseRange(left, structs);
    } else if (infix.precedence == Precedence::Assignment) {
      const Span opSpan = advance().span;
      left = makeExpr(left->span, AssignExpr{infix.op, opSpan, left, parseExpr(structs)});
    } else {
      left = parseBinary(left, infix, structs);
    }
  }
  return left;
}

// C's `++` and `--`. The current token is the second sign.
const Expr* Parser::parseIncrement(const Expr* target, const Token& first, BinaryOp op) {
  const Span span = first.span.to(current().span);
  Diagnostic& error =
      report(Diag::UnsupportedSyntax, span, "there is no `{0}{0}` operator", spelling(op));
  // `+=` gives no value, so it can take the place of a whole statement only.
  const bool isStatement = startsStatement(target->span) && target->as<BinaryExpr>() == nullptr &&
                           (kindAhead(1) == Tok::Semicolon || kindAhead(1) == Tok::CloseBrace);
  if (!isStatement) {
    error.help("count with `{}= 1` in a statement of its own", spelling(op));
    abandon();
  }
  error.suggest(fmt::format("write `{}= 1`", spelling(op)), span,
                fmt::format(" {}= 1", spelling(op)));
  advance();
  const Expr* one = makeExprAt(span, LiteralExpr{IntegerLiteral{1, false, NumberSuffix::None}});
  return makeExpr(target->span, AssignExpr{op, span, target, one});
}

const Expr* Parser::parseBinary(const Expr* left, Infix infix, Structs structs) {
  const Token& mark = advance();
  const bool doubled = at(mark.kind) && current().span.begin == mark.span.end;
  if (doubled && (at(Tok::Plus) || (at(Tok::Minus) && kindAhead(1) == Tok::Semicolon))) {
    return parseIncrement(left, mark, *infix.op);
  }
  if (doubled && at(Tok::Star)) {
    report(Diag::UnsupportedSyntax, mark.span.to(current().span), "there is no `**` operator")
        .help("for a power, call `pow`, or `powf` on a float; to multiply, write one `*`");
    advance();
  }
  const auto tighter = static_cast<Precedence>(static_cast<int>(infix.precedence) + 1);
  const Expr* right = parseOperators(tighter, structs);
  if (infix.precedence == Precedence::Comparison &&
      infixOf(kind()).precedence == Precedence::Comparison) {
    Diagnostic& diagnostic = report(Diag::AmbiguousExpression, mark.span.to(current().span),
                                    "comparison operators cannot be chained");
    const bool followsName = left->as<PathExpr>() != nullptr || left->as<FieldExpr>() != nullptr;
    if (followsName && mark.kind == Tok::Less && at(Tok::Greater) &&
        (kindAhead(1) == Tok::OpenParen || kindAhead(1) == Tok::ColonColon)) {
      diagnostic.suggest("type arguments in an expression follow `::`", mark.span, "::<");
    } else {
      diagnostic.help("join two comparisons with `&&`");
    }
    abandon();
  }
  return makeExpr(left->span, BinaryExpr{*infix.op, mark.span, left, right});
}

const Expr* Parser::parseRange(const Expr* low, Structs structs) {
  const Span first = low != nullptr ? low->span : current().span;
  const bool inclusive = advance().kind == Tok::DotDotEqual;
  const Expr* high =
      inclusive || atExpr(structs) ? parseOperators(Precedence::Or, structs) : nullptr;
  if (at(Tok::DotDot, Tok::DotDotEqual)) {
    report(Diag::AmbiguousExpression, current().span, "range operators cannot be chained");
    abandon();
  }
  return makeExpr(first, RangeExpr{low, high, inclusive});
}

const Expr* Parser::parseCast(const Expr* operand) {
  advance();
  const bool beforeLess = kindAhead(1) == Tok::Less || kindAhead(1) == Tok::LessLess;
  const bool isPrimitive = at(Tok::Identifier) && textOf(current().span).front() >= 'a';
  if (!beforeLess || !isPrimitive) return makeExpr(operand->span, CastExpr{operand, parseType()});

  const Path path = parsePath(PathStyle::Expression);
  const Span cast = spanFrom(operand->span);
  report(Diag::AmbiguousExpression, current().span, "`{}` after a cast starts type arguments",
         spelling(kind()))
      .suggest("put the cast in parentheses", inParentheses(cast));
  return makeExpr(cast, CastExpr{operand, makeType(path.span, PathType{path})});
}

const Expr* Parser::parsePrefix(Structs structs) {
  const Span first = current().span;
  switch (kind()) {
    case Tok::Minus:
    case Tok::Bang: {
      const UnaryOp op = advance().kind == Tok::Minus ? UnaryOp::Negate : UnaryOp::Not;
      return makeExpr(first, UnaryExpr{op, parsePrefix(structs)});
    }
    case Tok::Amp:
      advance();
      if (eat(Tok::Mut)) return makeExpr(first, MutExpr{parsePrefix(structs)});
      reportNeedless(RustHabit::Reference, first);
      return parsePrefix(structs);
    case Tok::AmpAmp:
      reportNeedless(RustHabit::Reference, advance().span);
      return parsePrefix(structs);
    case Tok::Star:
      while (at(Tok::Star)) advance();
      reportNeedless(RustHabit::Dereference, first);
      return parsePrefix(structs);
    default: return parsePostfix(parsePrimary(structs));
  }
}

const Expr* Parser::parsePostfix(const Expr* base) {
  while (true) {
    if (at(Tok::OpenParen)) {
      base = makeExpr(base->span, CallExpr{base, parseArguments()});
    } else if (eat(Tok::Dot)) {
      base = parseMember(base);
    } else if (eat(Tok::OpenBracket)) {
      const Expr* index = parseExpr();
      expect(Tok::CloseBracket);
      base = makeExpr(base->span, IndexExpr{base, index});
    } else if (eat(Tok::Question)) {
      base = makeExpr(base->span, TryExpr{base});
    } else {
      return base;
    }
  }
}

const Expr* Parser::parseMember(const Expr* base) {
  if (at(Tok::Number)) {
    const std::string_view digits = textOf(current().span);
    std::uint32_t index = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
    if (error == std::errc() && end == digits.data() + digits.size()) {
      checkFieldNumber(current().span);
      return makeExpr(base->span, TupleFieldExpr{base, index, advance().span});
    }
  }
  if (!at(Tok::Identifier)) fail("a field or a method");
  const Name name = takeName();
  const TypeList typeArguments = eat(Tok::ColonColon) ? parseTypeArguments() : TypeList();
  if (typeArguments.empty() && !at(Tok::OpenParen)) {
    if (previous().span != name.span) warn(name.span, "a field takes no type arguments");
    return makeExpr(base->span, FieldExpr{base, name});
  }
  return makeExpr(base->span, MethodCallExpr{base, name, typeArguments, parseArguments()});
}

ExprList Parser::parseArguments() {
  expect(Tok::OpenParen);
  return parseList(Tok::CloseParen, [&] { return parseExpr(); });
}

}  // namespace sprout::syntax
