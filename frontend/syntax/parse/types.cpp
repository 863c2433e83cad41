// Types and paths.

#include "frontend/syntax/parse/grammar.h"

namespace sprout::syntax {

const Type* Parser::parseType() {
  const Nesting nesting(*this, typeDepth_, "types");
  const Span first = current().span;
  switch (kind()) {
    case Tok::OpenParen: return parseTupleType();
    case Tok::OpenBracket: return parseArrayType();
    case Tok::Fn: return parseFunctionType();
    case Tok::Underscore: advance(); return makeType(first, InferType{});
    case Tok::Amp:
    case Tok::AmpAmp:
    case Tok::Star: return parseReferenceType();
    case Tok::Impl: return parseImplTraitType();
    case Tok::Bang:
      report(Diag::MisplacedType, first, "`!` can be written only as a return type");
      advance();
      return makeType(first, ErrorType{});
    default: break;
  }
  if (atDynType()) return parseDynType();
  if (!atPath()) fail("a type");
  return makeType(first, PathType{parsePath(PathStyle::Type)});
}

const Type* Parser::parseResultType() {
  if (!eat(Tok::Arrow)) return nullptr;
  return at(Tok::Bang) ? makeType(advance().span, NeverType{}) : parseType();
}

const Type* Parser::parseTupleType() {
  const Span first = advance().span;
  const TypeList elements = parseList(Tok::CloseParen, [&] { return parseType(); });
  if (elements.size() == 1 && !closedAfterComma()) {
    return makeType(first, ParenType{elements.front()});
  }
  return makeType(first, TupleType{elements});
}

const Type* Parser::parseArrayType() {
  const Span first = advance().span;
  const Type* element = parseType();
  if (at(Tok::Semicolon)) {
    const Span semicolon = current().span;
    while (!atListEnd()) skipTree();
    reportNeedless(RustHabit::SizedArray, semicolon);
  }
  expect(Tok::CloseBracket);
  return makeType(first, ArrayType{element});
}

const Type* Parser::parseFunctionType() {
  const Span first = advance().span;
  expect(Tok::OpenParen);
  const auto parameters = parseList(Tok::CloseParen, [&] {
    Parameter parameter{current().span};
    // As in Rust, a name may stand here for the reader's sake.
    if (at(Tok::Identifier, Tok::Underscore) && kindAhead(1) == Tok::Colon) {
      advance();
      advance();
    }
    parseParameterType(parameter);
    return parameter;
  });
  return makeType(first, FunctionType{parameters, parseResultType()});
}

const Type* Parser::parseReferenceType() {
  const Token& mark = advance();
  if (mark.kind == Tok::Star) {
    if (!eat(Tok::Const)) expect(Tok::Mut);
    reportHabit(RustHabit::PointerType, spanFrom(mark.span));
    parseType();
    return makeType(mark.span, ErrorType{});
  }
  eat(Tok::Label);
  if (eat(Tok::Mut)) {
    report(Diag::MisplacedType, spanFrom(mark.span), "`&mut` is a way of passing, not a type")
        .note("it can stand only at the start of a parameter's type")
        .help("store or return the value itself; to share one that changes, use a `Cell`");
    parseType();
    noteLoss();
    return makeType(mark.span, ErrorType{});
  }
  if (atWord("str")) {
    advance();
    const Span span = spanFrom(mark.span);
    reportHabit(RustHabit::StrType, span).suggest("write `String`", span, "String");
    return makeType(span, ErrorType{});
  }
  if (!atDynType() || kindAhead(2) != Tok::OpenParen)
    reportNeedless(RustHabit::ReferenceType, mark.span);
  return parseType();
}

const Type* Parser::parseImplTraitType() {
  const std::string_view name = kindAhead(1) == Tok::Identifier ? textOf((&current())[1].span) : "";
  if (name == "Fn" || name == "FnMut" || name == "FnOnce") return parseClosureTraitType();
  const Span first = advance().span;
  if (!atPath()) fail("a trait");
  const Type* type = makeType(first, ImplTraitType{parseBounds()});
  return implTraits_.emplace_back(type);
}

// Anywhere else, `dyn` is a name.
bool Parser::atDynType() const {
  const TokenKind next = kindAhead(1);
  return atWord("dyn") && (next == Tok::Identifier || next == Tok::Crate || next == Tok::Super ||
                           next == Tok::SelfValue);
}

const Type* Parser::parseDynType() {
  if (kindAhead(2) == Tok::OpenParen) return parseClosureTraitType();
  const Span first = advance().span;
  const Type* type = makeType(first, DynType{parsePath(PathStyle::Type)});
  if (!at(Tok::Plus)) return type;
  const Span plus = advance().span;
  parseBounds();
  report(Diag::UnsupportedSyntax, spanFrom(plus), "a `dyn` type names one trait")
      .help("for several, declare a trait with them as supertraits; leave out `Send` and `Sync`");
  return type;
}

// Rust's `dyn Fn(A) -> R` and `impl Fn(A) -> R`.
const Type* Parser::parseClosureTraitType() {
  const Token& keyword = advance();
  reportHabit(RustHabit::ClosureTrait, keyword.span.to(current().span));
  parseFunctionType();
  if (eat(Tok::Plus)) parseBounds();
  noteLoss();
  return makeType(keyword.span, ErrorType{});
}

bool Parser::atPath() const {
  return at(Tok::Identifier, Tok::SelfValue, Tok::SelfType, Tok::Crate, Tok::Super, Tok::Less,
            Tok::LessLess);
}

Path Parser::parsePath(PathStyle style) {
  const bool continues =
      kindAhead(1) == Tok::ColonColon ||
      (style == PathStyle::Type && (kindAhead(1) == Tok::Less || kindAhead(1) == Tok::LessLess));
  if (at(Tok::Identifier) && !continues) return pathOf({.name = takeName()});

  const Span first = current().span;
  const QualifiedStart* qualified = nullptr;
  if (!at(Tok::Identifier) && eatMark('<')) {
    const Nesting nesting(*this, typeDepth_, "types");
    const Type* type = parseType();
    const Path* trait = eat(Tok::As) ? arena().make(parsePath(PathStyle::Type)) : nullptr;
    if (!eatMark('>')) fail("`>`");
    expect(Tok::ColonColon);
    qualified = arena().make(QualifiedStart{type, trait});
  }
  auto segments = list<PathSegment>();
  do {
    PathSegment segment = parseSegment();
    const bool turbofish =
        at(Tok::ColonColon) && (kindAhead(1) == Tok::Less || kindAhead(1) == Tok::LessLess);
    if (turbofish) advance();
    if (turbofish || (style == PathStyle::Type && at(Tok::Less, Tok::LessLess))) {
      segment.arguments =
          parseTypeArguments(style == PathStyle::Type ? &segment.bindings : nullptr);
    }
    segments.add(segment);
  } while (eat(Tok::ColonColon));
  return {spanFrom(first), qualified, segments.finish()};
}

PathSegment Parser::parseSegment() {
  switch (kind()) {
    case Tok::SelfValue: return {SegmentKind::SelfValue, takeName()};
    case Tok::SelfType: return {SegmentKind::SelfType, takeName()};
    case Tok::Crate: return {SegmentKind::Crate, takeName()};
    case Tok::Super: return {SegmentKind::Super, takeName()};
    default: return {SegmentKind::Name, expectName()};
  }
}

TypeList Parser::parseTypeArguments(std::span<const TypeBinding>* bindings) {
  if (!eatMark('<')) fail("`<`");
  auto arguments = list<const Type*>();
  auto named = list<TypeBinding>();
  bool hasNamed = false;
  while (!eatMark('>')) {
    if (bindings != nullptr && at(Tok::Identifier) && kindAhead(1) == Tok::Equal) {
      const Name name = takeName();
      advance();
      named.add({name, parseType()});
      hasNamed = true;
    } else if (bindings != nullptr && at(Tok::Identifier) && kindAhead(1) == Tok::Colon) {
      report(Diag::UnsupportedSyntax, current().span, "an associated type takes no bound here")
          .help("write `where T::{}: …`", textOf(current().span));
      abandon();
    } else if (hasNamed) {
      fail("`Name = Type`, which follows all type arguments");
    } else if (!skipLifetime()) {
      arguments.add(parseType());
    }
    if (!eat(Tok::Comma) && !atMark('>')) fail("`,` or `>`");
  }
  if (hasNamed) *bindings = named.finish();
  return arguments.finish();
}

Path Parser::pathOf(PathSegment segment) {
  return {segment.name.span, nullptr, {arena().make(segment), 1}};
}

}  // namespace sprout::syntax
