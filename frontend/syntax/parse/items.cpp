#include <algorithm>

#include "frontend/syntax/parse/grammar.h"

namespace sprout::syntax {
namespace {

// An attribute's words may be raw names, as any other.
std::string_view withoutRawMark(std::string_view word) {
  return word.starts_with("r#") ? word.substr(2) : word;
}

}  // namespace

ParsedFile Parser::parseFile() {
  const ItemList items = parseItems(Container::Module);
  return {items, lostItems_};
}

ItemList Parser::parseItems(Container container) {
  auto items = list<const Item*>();
  while (!atListEnd()) {
    if (at(Tok::Semicolon)) {
      const Span first = current().span;
      Diagnostic& error = report(Diag::UnexpectedToken, first, "expected an item, found `;`");
      while (at(Tok::Semicolon)) advance();
      error.suggest("remove it", spanFrom(first), "");
    } else if (at(Tok::Pound) && kindAhead(1) == Tok::Bang && kindAhead(2) == Tok::OpenBracket) {
      const Span first = advance().span;
      advance();
      skipTree();
      report(Diag::MalformedAttribute, spanFrom(first), "there are no inner attributes");
    } else if (const Item* item = parseItem(container); !isLeftOut(*item)) {
      items.add(item);
    }
  }
  return items.finish();
}

ItemList Parser::parseMembers(Container container) {
  expect(Tok::OpenBrace);
  const ItemList members = parseItems(container);
  expect(Tok::CloseBrace);
  return members;
}

const Item* Parser::parseItem(Container container) {
  const Token& start = current();
  const Span first = start.span;
  const Body enclosing = std::exchange(body_, {});
  Item item{.doc = takeDoc()};
  Name name;
  try {
    item.attributes = parseAttributes();
    const Token& afterAttributes = current();
    item.visibility = parseVisibility();
    if (afterAttributes.kind == Tok::Pub && at(Tok::Impl, Tok::Extern)) {
      warnOfNeedlessPub(spanFrom(afterAttributes.span),
                        "`pub` has no effect on this block: it goes on the items inside");
    }
    skipRustQualifiers();
    item.node = container == Container::Module ? parseItemNode(container, name)
                                               : parseMemberNode(container, name);
  } catch (Abandoned) {
    recover(start, [&] {
      const TokenKind last = previous().kind;
      const bool ended = last == Tok::CloseBrace || last == Tok::Semicolon;
      const bool afterOneStray = &previous() == &start;
      return atItem() ? ended || current().startsLine || afterOneStray
                      : ended && name && !at(Tok::Semicolon);
    });
    item.node = ErrorItem{name};
    lostItems_ |= !name;
  }
  // With guessed brackets, the parts of a type may be wrong as well as missing.
  if (start.damaged && (item.as<StructItem>() || item.as<EnumItem>() || item.as<AliasItem>())) {
    item.node = ErrorItem{name};
  }
  body_ = enclosing;
  item.span = spanFrom(first);
  return arena().make(item);
}

bool Parser::isLeftOut(const Item& item) const {
  return context().testItems != TestItems::Keep &&
         std::ranges::any_of(item.attributes, [&](const Attribute& attribute) {
           const std::string_view name = withoutRawMark(textOf(attribute.name.span));
           return name == "cfg" || (name == "test" && context().testItems == TestItems::DropAll);
         });
}

bool Parser::atItem() const { return startsItem(&current()) || atRustItem(); }

// Sets `name` as soon as it is known, so that it survives a mistake in the rest.
Parser::ItemNode Parser::parseItemNode(Container container, Name& name) {
  switch (kind()) {
    case Tok::Fn: return parseFunction(container, name);
    case Tok::Struct: return parseStruct(name);
    case Tok::Enum: return parseEnum(name);
    case Tok::Type: return parseAlias(name);
    case Tok::Const: return parseConst(container, name);
    case Tok::Trait: return parseTrait(name);
    case Tok::Impl: return parseImpl();
    case Tok::Mod: return parseModule(name);
    case Tok::Extern: return parseExtern();
    case Tok::Use: {
      advance();
      const UseTree tree = parseUseTree();
      expectSemicolon();
      return UseItem{tree};
    }
    default: return parseUnknownItem(container, name);
  }
}

Parser::ItemNode Parser::parseMemberNode(Container container, Name& name) {
  if (at(Tok::Fn)) return parseFunction(container, name);
  if (!at(Tok::Const, Tok::Type) || container == Container::Extern) {
    return parseUnknownItem(container, name);
  }
  if (at(Tok::Type)) return parseAssociatedType(container, name);
  if (kindAhead(1) == Tok::Underscore) warn(current().span, "a constant in an `impl` needs a name");
  return parseConst(container, name);
}

Parser::ItemNode Parser::parseUnknownItem(Container container, Name& name) {
  if (atWord("static") && atRustItem()) {
    reportHabit(RustHabit::Static, current().span);
    return parseConst(container, name);
  }
  if (atWord("macro_rules") && atRustItem()) {
    reportHabit(RustHabit::MacroRules, current().span);
    advance();
    advance();
    name = expectName();
    abandon();
  }
  Diagnostic& diagnostic = reportExpected(container == Container::Module ? "an item" : "`fn`");
  if (at(Tok::Let)) diagnostic.help("outside a function, a value is named with `const`");
  if (at(Tok::Let, Tok::Identifier) && kindAhead(1) == Tok::Identifier) {
    advance();
    name = takeName();
  } else if (container != Container::Module && at(Tok::Identifier) &&
             kindAhead(1) == Tok::OpenParen) {
    name = takeName();
  }
  abandon();
}

std::span<const Attribute> Parser::parseAttributes() {
  auto attributes = list<Attribute>();
  while (at(Tok::Pound)) {
    if (const auto attribute = parseAttribute()) attributes.add(*attribute);
  }
  return attributes.finish();
}

std::optional<Attribute> Parser::parseAttribute() {
  const Span first = advance().span;
  expect(Tok::OpenBracket);
  const Name name = expectName();
  const bool isCondition = withoutRawMark(textOf(name.span)) == "cfg";
  const std::string_view word = isCondition ? "test" : "expected";
  const bool hasArgument = (isCondition || withoutRawMark(textOf(name.span)) == "should_panic") &&
                           at(Tok::OpenParen) && kindAhead(1) != Tok::CloseParen &&
                           withoutRawMark(textOf((&current())[1].span)) == word &&
                           kindAhead(isCondition ? 2 : 4) == Tok::CloseParen;
  Name argument;
  if (hasArgument) {
    advance();
    argument = expectName();
  }
  const StringLiteral* value = nullptr;
  if (at(Tok::Equal) && kindAhead(1) == Tok::String) {
    advance();
    value = arena().make(std::get<StringLiteral>(takeLiteral()));
  }
  if (hasArgument) expect(Tok::CloseParen);
  const bool wellFormed = atListEnd() && (hasArgument || !isCondition);
  while (!atListEnd()) skipTree();
  expect(Tok::CloseBracket);

  const Span span = spanFrom(first);
  if (withoutRawMark(textOf(name.span)) == "derive") {
    report(Diag::DeriveAttribute, span, "`#[derive]` is not needed: derivation is automatic")
        .note(
            "a type has `Show`, `Eq`, `Ord`, `Hash`, `Json` and `Default` whenever all its parts "
            "do")
        .suggest("remove it", span, "");
  } else if (!wellFormed) {
    report(Diag::MalformedAttribute, span, "unknown attribute `{}`", textOf(name.span))
        .note("{}", kListOfAttributes);
  } else {
    return Attribute{span, name, value, argument};
  }
  return std::nullopt;
}

void Parser::rejectAttributes() {
  for (const Attribute& attribute : parseAttributes()) {
    report(Diag::MalformedAttribute, attribute.span, "an attribute can stand only before an item");
  }
}

Span Parser::parseVariantAttributes() {
  Span mark;
  for (const Attribute& attribute : parseAttributes()) {
    if (withoutRawMark(textOf(attribute.name.span)) == "default" && attribute.value == nullptr) {
      mark = attribute.span;
    } else {
      report(Diag::MalformedAttribute, attribute.span,
             "a variant's only attribute is `#[default]`");
    }
  }
  return mark;
}

Visibility Parser::parseVisibility() {
  if (!eat(Tok::Pub)) return Visibility::Private;
  // In `struct Pair(pub (A, B));` the bracket is the field's type.
  if (!at(Tok::OpenParen) || kindAhead(2) != Tok::CloseParen) return Visibility::Public;
  const TokenKind scope = kindAhead(1);
  if (scope != Tok::Crate && scope != Tok::Super && scope != Tok::SelfValue) {
    return Visibility::Public;
  }
  skipTree();
  if (scope == Tok::SelfValue) return Visibility::Private;
  return scope == Tok::Crate ? Visibility::Crate : Visibility::Super;
}

StructItem Parser::parseStruct(Name& name) {
  advance();
  name = expectName();
  const std::size_t lossesBefore = losses();
  Generics generics{parseTypeParameters(), parseWhere()};
  if (!generics.predicates.empty() && at(Tok::OpenParen)) fail("`{` or `;`");
  if (!at(Tok::OpenBrace, Tok::OpenParen, Tok::Semicolon) && !current().startsLine) {
    fail("`{`, `(` or `;`");
  }
  const Fields fields = parseFields(FieldOwner::Struct);
  if (fields.shape == FieldShape::Tuple) generics.predicates = parseWhere();
  if (fields.shape != FieldShape::Named) expectSemicolon();
  return {name, generics, fields, losses() != lossesBefore};
}

EnumItem Parser::parseEnum(Name& name) {
  advance();
  name = expectName();
  const std::size_t lossesBefore = losses();
  const Generics generics{parseTypeParameters(), parseWhere()};
  expect(Tok::OpenBrace);
  Span firstMark;
  const auto variants = parseListLeniently(Tok::CloseBrace, [&] {
    const Span doc = takeDoc();
    const Span mark = parseVariantAttributes();
    const Name variant = expectName();
    const Fields fields = parseFields(FieldOwner::Variant);
    const Item* number = at(Tok::Equal) ? parseVariantNumber(variant) : nullptr;
    if (mark && firstMark) {
      report(Diag::MalformedAttribute, mark, "only one variant can be the `#[default]`")
          .label(firstMark, "this is the first");
    } else if (mark && fields.shape != FieldShape::Unit) {
      report(Diag::MalformedAttribute, mark, "the `#[default]` variant cannot have fields")
          .help("write an `impl Default` instead");
    }
    if (!firstMark) firstMark = mark;
    return Variant{spanFrom(variant.span), doc, variant, fields, number, mark};
  });
  return {name, generics, variants, losses() != lossesBefore};
}

Fields Parser::parseFields(FieldOwner owner) {
  if (!at(Tok::OpenBrace, Tok::OpenParen)) return {};
  const FieldShape shape = at(Tok::OpenBrace) ? FieldShape::Named : FieldShape::Tuple;
  return {shape,
          parseListLeniently(closerOf(advance().kind), [&] { return parseField(shape, owner); })};
}

Field Parser::parseField(FieldShape shape, FieldOwner owner) {
  Field field{.doc = takeDoc()};
  rejectAttributes();
  const Span first = current().span;
  const bool hasPub = at(Tok::Pub);
  field.visibility = parseVisibility();
  if (hasPub && owner == FieldOwner::Variant) {
    warnOfNeedlessPub(spanFrom(first),
                      "`pub` has no effect on a variant's field, which is as visible as its enum");
  }
  if (shape == FieldShape::Named) {
    field.name = expectName();
    expect(Tok::Colon);
  }
  field.type = parseType();
  field.span = spanFrom(first);
  return field;
}

AliasItem Parser::parseAlias(Name& name) {
  advance();
  name = expectName();
  const Generics generics = parseUnboundedGenerics();
  expect(Tok::Equal);
  const Type* type = parseType();
  expectSemicolon();
  return {name, generics, type};
}

AliasItem Parser::parseAssociatedType(Container container, Name& name) {
  advance();
  name = expectName();
  if (at(Tok::Less)) {
    report(Diag::UnsupportedSyntax, current().span, "an associated type has no type parameters")
        .help("give them to the trait");
    abandon();
  }
  AliasItem member{.name = name};
  if (container == Container::Trait && eat(Tok::Colon)) member.bounds = parseBounds();
  if (container == Container::Impl || at(Tok::Equal)) {
    expect(Tok::Equal);
    member.type = parseType();
  }
  expectSemicolon();
  return member;
}

Parser::ItemNode Parser::parseTrait(Name& name) {
  advance();
  name = expectName();
  TraitItem trait{name, {parseTypeParameters(Defaults::Allowed)}};
  if (eat(Tok::Colon)) trait.supertraits = parseBounds();
  trait.generics.predicates = parseWhere();
  trait.members = parseMembers(Container::Trait);
  return trait;
}

ImplItem Parser::parseImpl() {
  advance();
  ImplItem impl{.generics = {parseTypeParameters()}, .type = parseType()};
  if (at(Tok::For)) {
    const auto* trait = impl.type->as<PathType>();
    if (trait == nullptr) {
      report(Diag::UnexpectedToken, impl.type->span, "expected a trait before `for`, found a type");
      abandon();
    }
    advance();
    impl.trait = &trait->path;
    impl.type = parseType();
  }
  impl.generics.predicates = parseWhere();
  impl.members = parseMembers(Container::Impl);
  return impl;
}

ModuleItem Parser::parseModule(Name& name) {
  advance();
  name = expectName();
  if (at(Tok::OpenBrace)) return {name, true, parseMembers(Container::Module)};
  expectSemicolon();
  return {name, false};
}

UseTree Parser::parseUseTree() {
  const Span first = current().span;
  UseTree tree{.kind = UseKind::Single};
  auto path = list<PathSegment>();
  do {
    if (eat(Tok::Star)) {
      tree.kind = UseKind::Glob;
    } else if (eat(Tok::OpenBrace)) {
      const auto children = parseList(Tok::CloseBrace, [&] { return parseUseTree(); });
      tree.kind = UseKind::Group;
      tree.firstChild = children.data();
      tree.childCount = children.size();
    } else {
      path.add(parseSegment());
    }
  } while (tree.kind == UseKind::Single && eat(Tok::ColonColon));
  if (tree.kind == UseKind::Single && eat(Tok::As)) {
    tree.alias = at(Tok::Underscore) ? takeName() : expectName();
  }
  tree.path = path.finish();
  tree.span = spanFrom(first);
  return tree;
}

ExternItem Parser::parseExtern() {
  const Span first = advance().span;
  if (eat(Tok::Crate)) {
    reportHabit(RustHabit::ExternCrate, spanFrom(first));
    abandon();
  }
  if (at(Tok::String)) {
    if (textOf(current().span) != "\"C\"") {
      report(Diag::UnsupportedSyntax, current().span, "the only calling convention is \"C\"");
    }
    advance();
  }
  if (at(Tok::Fn)) {
    report(Diag::UnsupportedSyntax, spanFrom(first), "C cannot call a Sprout function")
        .help("to call C, declare its function inside `extern \"C\" {{ … }}`");
    abandon();
  }
  return {parseMembers(Container::Extern)};
}

void Parser::expectSemicolon() {
  if (eat(Tok::Semicolon)) return;
  const bool startsWithWord = at(Tok::Identifier) || (isKeyword(kind()) && !at(Tok::Else));
  const bool nextIsNew = current().startsLine && (startsWithWord || atItem());
  if (!nextIsNew && !atListEnd()) failExpecting(Tok::Semicolon);
  reportMissing(Tok::Semicolon);
}

void Parser::reportMissingSeparator(TokenKind closer) {
  if (!current().startsLine || (isPunctuation(kind()) && !at(Tok::Underscore))) {
    fail(fmt::format("`,` or `{}`", spelling(closer)));
  }
  reportMissing(Tok::Comma);
  noteLoss();
}

}  // namespace sprout::syntax
