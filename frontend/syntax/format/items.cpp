#include "frontend/syntax/format/styler.h"

namespace sprout::syntax {

std::string Styler::file(ItemList items) {
  DocPrinter printer;
  for (const Item* each : items) printer.print({Doc::hardLine(), gap(), item(*each)});
  printer.print(comments());
  return printer.finish();
}

Doc Styler::item(const Item& item) { return {attributesAndVisibility(), node(&item)}; }

Doc Styler::members(ItemList items) {
  return lines(items.size(), [&](std::size_t index) { return item(*items[index]); });
}

Doc Styler::attributesAndVisibility() {
  Doc doc;
  while (at("#")) {
    while (!at("]")) doc += at("=") ? spaced() : token();
    doc += {token(), Doc::hardLine()};
  }
  if (!at("pub")) return doc;
  doc += token();
  const bool scoped = peek(1) == "crate" || peek(1) == "super" || peek(1) == "self";
  if (at("(") && scoped && peek(2) == ")") doc += {token(), token(), token()};
  return {doc, Doc::space()};
}

Doc Styler::fields(const Fields& fields, std::size_t flatWidth) {
  if (fields.shape == FieldShape::Unit) return {};
  const bool named = fields.shape == FieldShape::Named;
  const BracketList list = readList(
      [&](std::size_t index) -> Doc {
        return {attributesAndVisibility(), named ? Doc{token(), word()} : Doc(),
                node(fields.list[index].type)};
      },
      named&& flatWidth == 0 ? Blanks::Keep : Blanks::Drop);
  return list.layOut({named ? flatWidth : kArgumentsWidth});
}

Doc Styler::typeParameters(const Generics& generics) {
  if (!at("<")) return {};
  return readList([&](std::size_t index) -> Doc {
           const TypeParameter& parameter = generics.parameters[index];
           return {token(), bounds(parameter.bounds), assignedType(parameter.defaultType)};
         })
      .layOut();
}

// From the colon, if there is one.
Doc Styler::bounds(std::span<const Bound> bounds) {
  return at(":") ? Doc{token(), boundList(bounds)} : Doc();
}

Doc Styler::boundList(std::span<const Bound> bounds) {
  Doc doc;
  for (const Bound& bound : bounds) {
    doc += {Doc::space(), bound.relaxed ? token() : Doc(), path(bound.trait)};
    if (at("+")) doc += {Doc::space(), token()};
  }
  return doc;
}

// From the `=`, if there is a type.
Doc Styler::assignedType(const Type* type) {
  return type != nullptr ? Doc{spaced(), node(type)} : Doc();
}

// With the space or the line end before a `{` that follows.
Doc Styler::whereClause(const Generics& generics) {
  if (!at("where")) return at("{") ? Doc::space() : Doc();
  Doc doc{ownLine(), token()};
  for (const WherePredicate& predicate : generics.predicates) {
    const Doc line{ownLine(), node(predicate.subject), bounds(predicate.bounds)};
    skip(",");
    doc += Doc{line, at(";") ? Doc() : Doc::text(",")}.indented();
  }
  return Doc{doc, at("{") ? ownLine() : Doc()}.grouped();
}

Doc Styler::style(const FunctionItem& function) {
  const Doc name{word(), token(), typeParameters(function.generics)};
  const std::size_t receivers = function.receiver.kind == ReceiverKind::None ? 0 : 1;
  const BracketList parameters = readList([&](std::size_t index) -> Doc {
    if (index >= receivers) return parameter(function.parameters[index - receivers]);
    return {at("&") ? token() : Doc(), wordIf("mut"), token()};
  });
  // The parameters break before the result does.
  const Doc signature = Doc{parameters.broken({}), result(function.result)}.grouped();
  return {name, signature, whereClause(function.generics),
          function.body != nullptr ? brokenBlock(function.body->value) : token()};
}

Doc Styler::style(const StructItem& definition) {
  const Doc name{word(), token(), typeParameters(definition.generics)};
  if (definition.fields.shape == FieldShape::Named)
    return {name, whereClause(definition.generics), fields(definition.fields, 0)};
  return {name, fields(definition.fields, 0), whereClause(definition.generics), token()};
}

Doc Styler::style(const EnumItem& definition) {
  const auto variant = [&](std::size_t index) -> Doc {
    const Variant& written = definition.variants[index];
    Doc head{attributesAndVisibility(), token(), at("{") ? Doc::space() : Doc(),
             fields(written.fields, kVariantFieldsWidth)};
    if (written.number == nullptr) return head;
    return {head, Doc::space(), token(), rightSide(written.number->as<ConstItem>()->body->value)};
  };
  return {word(), token(), typeParameters(definition.generics), whereClause(definition.generics),
          readList(variant, Blanks::Keep).layOut({.flatWidth = 0})};
}

Doc Styler::style(const AliasItem& alias) {
  return {word(),
          token(),
          typeParameters(alias.generics),
          bounds(alias.bounds),
          assignedType(alias.type),
          token()};
}

Doc Styler::style(const ConstItem& constant) {
  const Doc head{word(), token(), word(), node(constant.type)};
  if (constant.body == nullptr) return {head, token()};
  return {head, Doc::space(), token(), rightSide(constant.body->value), token()};
}

Doc Styler::style(const TraitItem& trait) {
  return {word(),
          token(),
          typeParameters(trait.generics),
          bounds(trait.supertraits),
          whereClause(trait.generics),
          members(trait.members)};
}

Doc Styler::style(const ImplItem& impl) {
  return {token(),
          typeParameters(impl.generics),
          Doc::space(),
          impl.trait != nullptr ? Doc{path(*impl.trait), spaced()} : Doc(),
          node(impl.type),
          whereClause(impl.generics),
          members(impl.members)};
}

Doc Styler::style(const ModuleItem& module) {
  return {word(), token(), module.isInline ? Doc{Doc::space(), members(module.items)} : token()};
}

Doc Styler::style(const UseItem& use) { return {word(), useTree(use.tree), token()}; }

Doc Styler::useTree(const UseTree& tree) {
  Doc doc;
  for (std::size_t count = tree.path.size(); count != 0; --count) {
    doc += {token(), at("::") ? token() : Doc()};
  }
  if (tree.kind == UseKind::Single) return {doc, tree.alias ? Doc{spaced(), token()} : Doc()};
  if (tree.kind == UseKind::Glob) return {doc, token()};
  BracketList group = readList([&](std::size_t index) { return useTree(tree.children()[index]); });
  group.padded = false;
  return {doc, group.layOut({.fillsLines = true})};
}

Doc Styler::style(const ExternItem& block) {
  return {word(), at("{") ? Doc() : word(), members(block.members)};
}

}  // namespace sprout::syntax
