#include <algorithm>

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

Code binding(Generator& g, const Type& type, PatternStyle style) {
  const bool isMut = style.binding == Binding::Copies && g.random.percent(15);
  Variable& variable = g.scope.declare(type, isMut || style.binding == Binding::Lends);
  variable.isPart = true;
  return cat({isMut ? "mut " : "", variable.name});
}

Code integerPattern(Generator& g, const Type& type) {
  for (const Constant& constant : g.items.constants()) {
    if (constant.type == type && g.random.percent(50)) return constant.name;
  }
  const Integer first = chooseInteger(g, type);
  const Integer second = chooseInteger(g, type);
  const auto [low, high] = std::minmax(first, second);
  if (low == high || g.random.percent(45)) return decimal(low);
  return cat({decimal(low), g.random.oneOf({"..=", "..=", ".."}), decimal(high)});
}

Code literalPattern(Generator& g, const Type& type) {
  g.scope.countPatternTest();
  const auto one = [&] {
    if (type->kind == Kind::Integer) return integerPattern(g, type);
    return type->kind == Kind::Char && g.random.percent(30) ? "'a'..='z'"
                                                            : scalarLiteral(g, {type});
  };
  return g.random.percent(20) ? cat({"(", one(), " | ", one(), ")"}) : one();
}

Code arrayPattern(Generator& g, const Type& type, PatternStyle style) {
  g.scope.countPatternTest();
  std::vector<Code> elements;
  const bool hasRest = g.random.percent(70);
  for (int count = g.random.between(hasRest ? 1 : 0, hasRest ? 2 : 3); count > 0; --count) {
    elements.push_back(pattern(g, type->arguments.front(), style));
  }
  if (hasRest) {
    const bool bindsRest = style.binding == Binding::Copies && g.random.percent(50);
    const auto position = static_cast<std::ptrdiff_t>(g.random.below(elements.size() + 1));
    elements.insert(elements.begin() + position,
                    bindsRest ? g.scope.declare(type).name + " @ .." : "..");
  }
  return cat({"[", commaList(elements), "]"});
}

// A pattern that looks inside the value; empty if there is none.
Code openPattern(Generator& g, const Type& type, PatternStyle style) {
  if (type->kind <= Kind::String) {
    return style.mayFail && type->kind != Kind::Float ? literalPattern(g, type) : "";
  }
  if (style.depth <= 0) return {};
  if (type->kind == Kind::Array && style.mayFail) {
    --style.depth;
    return arrayPattern(g, type, style);
  }
  const std::vector<Variant> variants = variantsOf(type);
  if (variants.empty() || (variants.size() > 1 && !style.mayFail)) return {};
  if (variants.size() > 1) g.scope.countPatternTest();
  return variantPattern(g, chooseVariant(g, variants), style);
}

// Binds `name` to one part of type `part` and ignores the rest; empty if there is no such part.
Code patternReaching(Generator& g, const Type& type, const Variable& part, int depth) {
  if (type == part.type && depth < 2) return part.name;
  if (depth == 0) return {};
  if (type->kind == Kind::Array) {
    const Code inner = patternReaching(g, type->arguments.front(), part, depth - 1);
    if (inner.empty()) return {};
    return g.random.percent(50) ? cat({"[", inner, ", _]"}) : cat({"[.., ", inner, "]"});
  }
  const std::vector<Variant> variants = variantsOf(type);
  if (variants.empty()) return {};
  const Variant& variant = chooseVariant(g, variants);
  if (variant.fields.empty()) return {};
  std::vector<Code> fields(variant.fields.size(), "_");
  const std::size_t index = g.random.below(fields.size());
  fields[index] = patternReaching(g, variant.fields[index], part, depth - 1);
  return fields[index].empty() ? "" : withFields(variant, variant.path, fields);
}

}  // namespace

Code pattern(Generator& g, const Type& type, PatternStyle style) {
  if (g.random.percent(style.depth >= 2 ? 95 : type->kind <= Kind::String ? 30 : 55)) {
    const Code open = openPattern(g, type, style);
    if (!open.empty()) {
      const bool namesWhole =
          style.mayFail && style.binding == Binding::Copies && g.random.percent(12);
      return namesWhole ? cat({g.scope.declare(type).name, " @ ", open}) : open;
    }
  }
  return g.random.percent(20) ? "_" : binding(g, type, style);
}

Code variantPattern(Generator& g, const Variant& variant, PatternStyle style) {
  --style.depth;
  const bool skipsSome = variant.fields.size() > 1 && g.random.percent(25);
  const std::size_t count = variant.fields.size() - (skipsSome ? 1 : 0);
  const bool fromBack =
      skipsSome && variant.style == FieldStyle::Positional && g.random.percent(50);
  std::vector<Code> fields(count);
  for (std::size_t i = 0; i < count; ++i) {
    fields[i] = pattern(g, variant.fields[i + (fromBack ? 1 : 0)], style);
  }
  if (fromBack) fields.front().insert(0, ".., ");
  if (skipsSome && !fromBack) fields.back() += ", ..";
  return withFields(variant, variant.path, fields);
}

// `A(x, _) | B(_, x)`: alternatives that bind one name to different parts.
Code sharedAlternatives(Generator& g, const Type& type, Binding binding) {
  Type partType = type;
  for (int steps = g.random.between(1, 2); steps > 0; --steps) {
    const std::vector<Variant> variants = variantsOf(partType);
    const Types& parts = variants.empty() ? partType->arguments : chooseVariant(g, variants).fields;
    if (!parts.empty()) partType = Type(g.random.pick(parts));
  }
  const Variable part = g.scope.declare(partType, binding == Binding::Lends);
  std::vector<Code> alternatives;
  for (int tries = 0; tries < 8 && alternatives.size() < 2; ++tries) {
    const Code next = patternReaching(g, type, part, 2);
    if (!next.empty() && std::ranges::count(alternatives, next) == 0) alternatives.push_back(next);
  }
  if (alternatives.size() == 2) return cat({alternatives[0], " | ", alternatives[1]});
  g.scope.leave(g.scope.size() - 1);
  return {};
}

}  // namespace sprout::difftest::generate
