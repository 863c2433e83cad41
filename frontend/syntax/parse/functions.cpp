// Functions, constants and generics.

#include "frontend/syntax/parse/grammar.h"

namespace sprout::syntax {

FunctionItem Parser::parseFunction(Container container, Name& name) {
  const Token& start = advance();
  name = expectName();
  FunctionItem function{.name = name};
  const std::size_t lossesBefore = losses();
  try {
    parseSignature(container, function);
  } catch (Abandoned) {
    recover(start, [&] {
      return at(Tok::OpenBrace, Tok::Semicolon) || (current().startsLine && atItem());
    });
    function.result = makeType(previous().span, ErrorType{});
  }
  function.brokenSignature = losses() != lossesBefore || start.damaged;
  body_.hasErrors = function.brokenSignature;

  if (at(Tok::DeferredBlock)) {
    body_.span = advance().span;
  } else if (at(Tok::OpenBrace)) {
    parseBodyBlock();
  } else if (eat(Tok::Semicolon)) {
    checkParametersWithoutBody(function);
    return function;
  } else {
    throw Abandoned{};  // The signature has had its message.
  }
  function.body = arena().make(body_);
  return function;
}

void Parser::parseSignature(Container container, FunctionItem& function) {
  function.generics.parameters = parseTypeParameters();
  expect(Tok::OpenParen);
  function.receiver = parseReceiver();
  implTraits_.clear();
  function.parameters = parseListLeniently(Tok::CloseParen, [&] { return parseParameter(); });
  function.generics.implTraits = arena().copy(implTraits_);
  function.result = parseResultType();
  function.generics.predicates = parseWhere();
  if (at(Tok::OpenBrace, Tok::DeferredBlock, Tok::Semicolon)) return;
  if (current().startsLine && (container == Container::Trait || container == Container::Extern)) {
    reportMissing(Tok::Semicolon);
  } else if (function.result == nullptr && !current().startsLine &&
             at(Tok::Colon, Tok::FatArrow, Tok::Identifier)) {
    reportExpected("`->` or `{`").help("a return type is written `-> Type`");
  } else {
    reportExpected("`{`");
  }
  abandon();
}

Receiver Parser::parseReceiver() {
  const bool byReference = at(Tok::Amp);
  std::size_t distance = byReference ? 1 : 0;
  if (byReference && kindAhead(distance) == Tok::Label) ++distance;
  if (kindAhead(distance) == Tok::Mut) ++distance;
  if (kindAhead(distance) != Tok::SelfValue) return {};

  const Span first = current().span;
  if (eat(Tok::Amp)) skipLifetime();
  Receiver receiver{ReceiverKind::Value};
  if (eat(Tok::Mut)) {
    receiver.kind = byReference ? ReceiverKind::ByMut : ReceiverKind::MutValue;
  } else if (byReference) {
    reportNeedless(RustHabit::ReferenceSelf, first);
  }
  receiver.name = takeName();
  if (at(Tok::Colon)) {
    report(Diag::UnsupportedSyntax, current().span, "`self` is written without a type")
        .note("a receiver is `self`, `mut self` or `&mut self`");
    abandon();
  }
  expectSeparator(Tok::CloseParen);
  return receiver;
}

Parameter Parser::parseParameter() {
  if (at(Tok::DotDotDot)) {
    report(Diag::UnsupportedSyntax, current().span, "there are no variadic functions");
    abandon();
  }
  const Pattern* pattern = rejectRest(parseSinglePattern());
  Parameter parameter{pattern->span, pattern};
  if (eat(Tok::Colon)) {
    parseParameterType(parameter);
    return parameter;
  }
  reportExpected("`:` and the parameter's type").help("a parameter is written `name: Type`");
  if (!at(Tok::Comma, Tok::CloseParen)) abandon();
  noteLoss();
  parameter.type = makeType(pattern->span, ErrorType{});
  return parameter;
}

// Extends `parameter.span` over the type.
void Parser::parseParameterType(Parameter& parameter) {
  parameter.byMut = at(Tok::Amp) && kindAhead(kindAhead(1) == Tok::Label ? 2 : 1) == Tok::Mut;
  if (parameter.byMut) {
    advance();
    skipLifetime();
    advance();
  }
  parameter.type = parseType();
  parameter.span = spanFrom(parameter.span);

  const Pattern* pattern = parameter.pattern;
  if (!parameter.byMut || pattern == nullptr || pattern->as<WildcardPattern>() != nullptr) return;
  if (const auto* name = pattern->as<NamePattern>(); name == nullptr || name->subpattern) {
    report(Diag::MisplacedPattern, pattern->span, "a `&mut` parameter is a name, not a pattern");
    noteLoss();
  }
}

ConstItem Parser::parseConst(Container container, Name& name) {
  const Token& start = advance();
  if (start.kind != Tok::Const) eat(Tok::Mut);  // Rust's `static mut`.
  name = at(Tok::Underscore) ? takeName() : expectName();
  if (!eat(Tok::Colon)) fail("`:` and the constant's type");
  const std::size_t lossesBefore = losses();
  const Type* type = parseType();
  if (container == Container::Trait && eat(Tok::Semicolon)) return {name, type, nullptr};
  expect(Tok::Equal);
  body_.value = parseExpr();
  body_.span = body_.value->span;
  body_.hasErrors = losses() != lossesBefore || start.damaged;
  expectSemicolon();
  return {name, type, arena().make(body_)};
}

const Item* Parser::parseVariantNumber(Name variant) {
  const Span first = advance().span;
  const std::size_t lossesBefore = losses();
  body_ = {};
  body_.value = parseExpr();
  body_.span = body_.value->span;
  body_.hasErrors = losses() != lossesBefore;
  // The name takes no room, so that tools find the variant where its name is written.
  const Name name{variant.symbol, {first.begin, first.begin}};
  return arena().make(
      Item{.span = spanFrom(first), .node = ConstItem{name, nullptr, arena().make(body_)}});
}

void Parser::parseDeferred(Body& body) {
  body_ = body;
  parseBodyBlock();
  body = body_;
}

void Parser::parseBodyBlock() {
  const std::size_t lossesBefore = losses();
  body_.value = parseBlock();
  body_.span = body_.value->span;
  body_.hasErrors |= losses() != lossesBefore || previous().damaged;
}

std::span<const TypeParameter> Parser::parseTypeParameters(Defaults defaults) {
  if (!eat(Tok::Less)) return {};
  auto parameters = list<TypeParameter>();
  while (!eatMark('>')) {
    if (at(Tok::Const)) {
      report(Diag::UnsupportedSyntax, current().span, "there are no constant parameters")
          .help("pass the number as an argument; an array `[T]` has any length");
      abandon();
    }
    const bool isLifetime = skipLifetime();
    TypeParameter parameter{isLifetime ? Name{} : expectName()};
    if (eat(Tok::Colon)) parameter.bounds = parseBounds();
    if (eat(Tok::Equal)) {
      const Type* type = parseType();
      if (defaults == Defaults::Allowed) {
        parameter.defaultType = type;
      } else {
        report(Diag::UnsupportedSyntax, type->span, "only a trait's parameter can have a default");
      }
    }
    if (!isLifetime) parameters.add(parameter);
    if (!eat(Tok::Comma) && !atMark('>')) fail("`,` or `>`");
  }
  return parameters.finish();
}

// Those of an alias.
Generics Parser::parseUnboundedGenerics() {
  const std::span<TypeParameter> parameters = arena().copy(parseTypeParameters());
  Span bound;
  for (TypeParameter& parameter : parameters) {
    if (!bound && !parameter.bounds.empty()) bound = parameter.bounds.front().trait.span;
    parameter.bounds = {};
  }
  if (!bound && at(Tok::Where)) bound = current().span;
  parseWhere();
  if (bound) {
    report(Diag::UnsupportedSyntax, bound, "the parameters of an alias have no bounds")
        .help("put the bound on the functions and `impl`s that need it");
  }
  return {parameters};
}

std::span<const WherePredicate> Parser::parseWhere() {
  if (!eat(Tok::Where)) return {};
  auto predicates = list<WherePredicate>();
  while (!at(Tok::OpenBrace, Tok::DeferredBlock, Tok::Semicolon)) {
    const Type* subject = parseType();
    expect(Tok::Colon);
    predicates.add({subject, parseBounds()});
    if (!eat(Tok::Comma)) break;
  }
  return predicates.finish();
}

std::span<const Bound> Parser::parseBounds() {
  auto bounds = list<Bound>();
  while (atPath() || at(Tok::Question, Tok::Label)) {
    if (!skipLifetime()) {
      const bool relaxed = eat(Tok::Question);
      const Path trait = parsePath(PathStyle::Type);
      if (at(Tok::OpenParen)) {
        reportHabit(RustHabit::ClosureTrait, trait.span);
        abandon();
      }
      bounds.add({trait, relaxed});
    }
    if (!eat(Tok::Plus)) break;
  }
  return bounds.finish();
}

}  // namespace sprout::syntax
