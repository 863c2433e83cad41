#include <algorithm>
#include <cstring>

#include "frontend/syntax/format/styler.h"

namespace sprout::syntax {

Doc Styler::path(const Path& path) {
  Doc doc;
  if (const QualifiedStart* start = path.qualified) {
    doc += {mark(), node(start->type),
            start->trait != nullptr ? Doc{spaced(), this->path(*start->trait)} : Doc(), mark(),
            token()};
  }
  for (const PathSegment& segment : path.segments) {
    if (&segment != path.segments.data()) doc += token();
    doc += {token(), typeArguments(segment.arguments, segment.bindings)};
  }
  return doc;
}

Doc Styler::typeArguments(TypeList arguments, std::span<const TypeBinding> bindings) {
  const std::size_t opener = at("::") ? 1 : 0;
  const bool writtenEmpty = peek(opener) == "<" && peek(opener + 1).starts_with('>');
  if (arguments.empty() && bindings.empty() && !writtenEmpty) return {};
  const auto argument = [&](std::size_t index) -> Doc {
    if (index < arguments.size()) return node(arguments[index]);
    return {token(), assignedType(bindings[index - arguments.size()].type)};
  };
  return {at("::") ? token() : Doc(), readList(argument).layOut()};
}

Doc Styler::parameter(const Parameter& parameter) {
  // A function type's parameter may have a name, which the tree leaves out.
  Doc doc = parameter.pattern != nullptr ? node(parameter.pattern)
            : peek(1) == ":"             ? token()
                                         : Doc();
  doc += wordIf(":");
  return {doc, parameter.byMut ? Doc{token(), word()} : Doc(), node(parameter.type)};
}

Doc Styler::result(const Type* type) { return type != nullptr ? Doc{spaced(), node(type)} : Doc(); }

Doc Styler::style(const FunctionType& type) {
  return {token(),
          readList([&](std::size_t index) { return parameter(type.parameters[index]); }).layOut(),
          result(type.result)};
}

// Where alternatives may stand, and so a needless `|` before the first.
Doc Styler::pattern(const Pattern* pattern) {
  skip("|");
  return node(pattern);
}

BracketList Styler::patterns(PatternList elements) {
  return readList([&](std::size_t index) { return pattern(elements[index]); });
}

Doc Styler::style(const NamePattern& name) {
  return {wordIf("mut"), token(),
          name.subpattern != nullptr ? Doc{spaced(), node(name.subpattern)} : Doc()};
}

Doc Styler::style(const TupleStructPattern& variant) {
  return {path(variant.path), patterns(variant.elements).layOut()};
}

Doc Styler::style(const StructPattern& record) {
  const Doc name = path(record.path);
  const BracketList fields = readList([&](std::size_t index) -> Doc {
    if (index == record.fields.size()) return token();
    const FieldPattern& field = record.fields[index];
    return {field.shorthand ? Doc() : Doc{token(), word()}, pattern(field.pattern)};
  });
  ListStyle style{kLiteralFieldsWidth};
  if (record.hasRest) {
    style.lastComma = ListStyle::Comma::Never;
    style.fillsLines = fields.contents(style).width() <= kLiteralFieldsWidth + std::strlen(", ..");
  }
  return {name, Doc::space(), fields.layOut(style)};
}

Doc Styler::style(const TuplePattern& elements) {
  const BracketList list = patterns(elements.elements);
  const bool onlyRest = list.elements.size() == 1 && elements.elements[0]->as<RestPattern>();
  return onlyRest ? list.layOut() : tuple(list, {});
}

Doc Styler::style(const OrPattern& choice) {
  constexpr std::size_t kShortPatternWidth = 20;
  const bool allShort = std::ranges::all_of(choice.alternatives, [](const Pattern* each) {
    const auto* name = each->as<NamePattern>();
    return each->as<LiteralPattern>() || (name != nullptr && name->subpattern == nullptr);
  });
  Doc doc = node(choice.alternatives.front());
  for (const Pattern* alternative : choice.alternatives.subspan(1)) {
    const Doc next{comments(), word(), node(alternative)};
    doc += {allShort && next.width() <= kShortPatternWidth ? Doc::line().grouped() : Doc::line(),
            next};
  }
  return doc.grouped();
}

}  // namespace sprout::syntax
