#include "frontend/syntax/parse/grammar.h"

namespace sprout::syntax {
namespace {

// `..` or `name @ ..`
bool isRest(const Pattern& pattern) {
  const auto* name = pattern.as<NamePattern>();
  const Pattern& inner = name != nullptr && name->subpattern ? *name->subpattern : pattern;
  return inner.as<RestPattern>() != nullptr;
}

constexpr bool startsLiteralPattern(TokenKind kind) {
  using enum TokenKind;
  return (kind >= Number && kind <= ByteString) || kind == True || kind == False || kind == Minus;
}

}  // namespace

const Pattern* Parser::parsePattern() { return rejectRest(parseAlternatives()); }

const Pattern* Parser::parseAlternatives() {
  eat(Tok::Pipe);
  const Pattern* first = parseSinglePattern();
  if (!at(Tok::Pipe, Tok::PipePipe)) return first;
  auto alternatives = list<const Pattern*>();
  alternatives.add(rejectRest(first));
  while (at(Tok::Pipe, Tok::PipePipe)) {
    if (at(Tok::PipePipe)) {
      reportExpected("`|`").suggest("alternatives have one bar between them", current().span, "|");
    }
    advance();
    alternatives.add(rejectRest(parseSinglePattern()));
  }
  return makePattern(first->span, OrPattern{alternatives.finish()});
}

const Pattern* Parser::rejectRest(const Pattern* pattern) {
  if (isRest(*pattern)) {
    report(Diag::MisplacedPattern, pattern->span,
           "`..` can stand only among the elements of a tuple, variant or array pattern")
        .help("`_` matches any value");
    noteLoss();
  }
  return pattern;
}

const Pattern* Parser::parseSinglePattern() {
  const Nesting nesting(*this, patternDepth_, "patterns");
  const Span first = current().span;
  switch (kind()) {
    case Tok::Underscore: advance(); return makePattern(first, WildcardPattern{});
    case Tok::Mut: return parseNamePattern();
    case Tok::OpenParen: return parseTuplePattern();
    case Tok::OpenBracket:
      advance();
      return makePattern(first, ArrayPattern{parseElementPatterns(Tok::CloseBracket)});
    case Tok::DotDot:
    case Tok::DotDotEqual: return parseRangePattern(nullptr);
    case Tok::Amp:
    case Tok::AmpAmp:
      advance();
      // Whoever writes `&mut x` may mean to change the original, which plain `x` would not do.
      if (eat(Tok::Mut)) {
        reportHabit(RustHabit::ReferencePattern, spanFrom(first))
            .help("`&mut` goes before a parameter's type, or before the place that is matched");
      } else {
        reportNeedless(RustHabit::ReferencePattern, first);
      }
      return parseSinglePattern();
    default: break;
  }
  if (startsLiteralPattern(kind())) {
    const Pattern* literal = parseLiteralPattern();
    return at(Tok::DotDot, Tok::DotDotEqual) ? parseRangePattern(literal) : literal;
  }
  if (atPath()) return parsePathPattern();
  if (isKeyword(kind()) && !at(Tok::In, Tok::If)) failExpectingName();
  fail("a pattern");
}

const Pattern* Parser::parseNamePattern() {
  if (atWord("ref") && (kindAhead(1) == Tok::Identifier || kindAhead(1) == Tok::Mut)) {
    // Without its `ref`, a `ref mut` binding would change a copy.
    const Span word = advance().span;
    if (at(Tok::Mut)) {
      reportHabit(RustHabit::RefBinding, word);
    } else {
      reportNeedless(RustHabit::RefBinding, word);
    }
    noteLoss();
  }
  const Span first = current().span;
  const bool isMut = eat(Tok::Mut);
  moveIsVariable_ |= atWord("move");
  const Name name = expectName();
  const Pattern* subpattern = eat(Tok::At) ? parseSinglePattern() : nullptr;
  if (subpattern != nullptr && subpattern->as<NamePattern>()) rejectRest(subpattern);
  return makePattern(first, NamePattern{name, isMut, subpattern});
}

const Pattern* Parser::parsePathPattern() {
  switch (kindAhead(1)) {
    case Tok::ColonColon:
    case Tok::OpenParen:
    case Tok::OpenBrace:
    case Tok::DotDot:
    case Tok::DotDotEqual: break;
    default:
      if (at(Tok::Identifier)) return parseNamePattern();
      if (at(Tok::SelfValue)) failExpectingName();
  }
  const Path path = parsePath(PathStyle::Expression);
  if (at(Tok::OpenBrace)) return parseStructPattern(path);
  if (eat(Tok::OpenParen)) {
    return makePattern(path.span, TupleStructPattern{path, parseElementPatterns(Tok::CloseParen)});
  }
  const Pattern* pattern = makePattern(path.span, PathPattern{path});
  return at(Tok::DotDot, Tok::DotDotEqual) ? parseRangePattern(pattern) : pattern;
}

const Pattern* Parser::parseStructPattern(const Path& path) {
  advance();
  auto fields = list<FieldPattern>();
  while (!at(Tok::CloseBrace, Tok::DotDot)) {
    fields.add(parseFieldPattern());
    expectSeparator(Tok::CloseBrace);
  }
  const bool hasRest = eat(Tok::DotDot);
  if (!eat(Tok::CloseBrace)) fail("`}` after `..`");
  return makePattern(path.span, StructPattern{path, fields.finish(), hasRest});
}

FieldPattern Parser::parseFieldPattern() {
  if (at(Tok::Identifier, Tok::Number) && kindAhead(1) == Tok::Colon) {
    if (at(Tok::Number)) checkFieldNumber(current().span);
    const Name name = takeName();
    advance();
    return {name, parsePattern(), false};
  }
  if (kindAhead(at(Tok::Mut) ? 2 : 1) == Tok::At) fail("`name: pattern`");
  const Pattern* binding = parseNamePattern();
  return {binding->as<NamePattern>()->name, binding, true};
}

const Pattern* Parser::parseTuplePattern() {
  const Span first = advance().span;
  const PatternList elements = parseElementPatterns(Tok::CloseParen);
  if (elements.size() == 1 && !closedAfterComma() && !isRest(*elements.front())) {
    return makePattern(first, ParenPattern{elements.front()});
  }
  return makePattern(first, TuplePattern{elements});
}

PatternList Parser::parseElementPatterns(TokenKind closer) {
  const Pattern* rest = nullptr;
  return parseList(closer, [&] {
    const Pattern* element = parseAlternatives();
    if (const auto* range = element->as<RangePattern>();
        range != nullptr && range->high == nullptr && closer == Tok::CloseBracket) {
      warn(element->span, "a range without an end needs parentheses in an array pattern")
          .suggest("add them", inParentheses(element->span));
    }
    if (!isRest(*element)) return element;
    if (rest != nullptr) {
      report(Diag::MisplacedPattern, element->span, "`..` can stand only once in a pattern")
          .label(rest->span, "it is used here already");
      noteLoss();
    } else if (closer != Tok::CloseBracket && element->as<NamePattern>()) {
      report(Diag::MisplacedPattern, element->span, "`name @ ..` can stand only in an array");
      noteLoss();
    }
    return rest = element;
  });
}

const Pattern* Parser::parseLiteralPattern() {
  const Span first = current().span;
  const bool negated = eat(Tok::Minus);
  if (negated && !at(Tok::Number)) fail("a number");
  const Literal value = takeLiteral();
  if (std::holds_alternative<FloatLiteral>(value)) {
    report(Diag::MisplacedPattern, spanFrom(first), "a float cannot be a pattern")
        .help("compare it in a guard, as in `x if x == {}`", textOf(spanFrom(first)));
    return makePattern(first, ErrorPattern{});
  }
  return makePattern(first, LiteralPattern{value, negated});
}

const Pattern* Parser::parseRangePattern(const Pattern* low) {
  const Span first = low != nullptr ? low->span : current().span;
  const bool inclusive = advance().kind == Tok::DotDotEqual;
  const Pattern* high = nullptr;
  if (startsLiteralPattern(kind())) {
    high = parseLiteralPattern();
  } else if (atPath()) {
    const Path path = parsePath(PathStyle::Expression);
    high = makePattern(path.span, PathPattern{path});
  } else if (inclusive) {
    fail("the end of the range");
  } else if (low == nullptr) {
    return makePattern(first, RestPattern{});
  }
  return makePattern(first, RangePattern{low, high, inclusive});
}

}  // namespace sprout::syntax
