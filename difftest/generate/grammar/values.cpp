// Making a value of any type from its parts.

#include <algorithm>

#include "difftest/generate/grammar/grammar.h"
#include "frontend/base/support/internal_error.h"

namespace sprout::difftest::generate {
namespace {

// Below this depth, recursive types take the shortest way to an end.
constexpr int kDepthOfRecursiveValues = -2;

bool mustEnd(const Generator& g, const Type& type) {
  return g.context().depth < kDepthOfRecursiveValues && !has(type, kNoRecursion);
}

Code withTypeArguments(const Type& type) {
  const Code& path = type->data->path;
  return type->arguments.empty() ? path : cat({path, "::", type->name.substr(path.size())});
}

Code arrayLiteral(Generator& g, const Want& want, const PartMaker& part) {
  const Type& element = want.type->arguments.front();
  const int longest = g.context().depth >= 0 && element->kind <= Kind::String ? 4 : 2;
  if (mustEnd(g, element) || g.random.percent(5)) {
    return want.typing == Typing::Own ? cat({"none_of::<", element->name, ">()"}) : "[]";
  }
  if (element->name == "u8" && g.random.percent(20)) return "b\"ab\\n\"";
  std::vector<Code> elements = {part({element, want.typing})};
  for (int count = g.random.between(1, longest); count > 1; --count) {
    elements.push_back(part(expected(element)));
  }
  return cat({"[", commaList(elements), "]"});
}

Code opaqueValue(Generator& g, const Type& type, const PartMaker& part) {
  const Code name = withTypeArguments(type);
  if (is(type, "Cell")) return cat({name, "::new(", part(expected(type->arguments.front())), ")"});
  if (is(type, "Range")) return cat({"(", g.random.oneOf({"0..3", "2..=4", "-1..1", "3..0"}), ")"});
  if (is(type, "BinaryHeap") || g.random.percent(20)) return name + "::new()";
  const Type entry = is(type, "Map") ? tupleType(type->arguments) : type->arguments.front();
  return cat({name, "::from(", arrayLiteral(g, expected(arrayType(entry)), part), ")"});
}

Code valueOfParameter(Generator& g, const Type& type) {
  Code made = madeByTrait(g, type);
  if (!made.empty() && g.random.percent(20)) return made;
  for (const std::size_t index : usableVariables(g, Access::Read)) {
    if (g.scope[index].type == type) return g.scope[index].name;
  }
  if (made.empty()) internalError("the generator has no value of type {}", type->name);
  return made;
}

Code constructFrom(Generator& g, const Want& want, const PartMaker& part) {
  const auto depth = g.with(&Context::depth, g.context().depth - 1);
  const Type& type = want.type;
  switch (type->kind) {
    case Kind::Array: return arrayLiteral(g, want, part);
    case Kind::Function: return closure(g, type, ParameterTypes::Written);
    case Kind::Opaque: return opaqueValue(g, type, part);
    case Kind::Parameter: return valueOfParameter(g, type);
    case Kind::Tuple:
    case Kind::Data: {
      const std::vector<Variant> variants = variantsOf(type);
      return constructVariant(g, want,
                              mustEnd(g, type)
                                  ? variants[type->data != nullptr ? type->data->endVariant : 0]
                                  : chooseVariant(g, variants),
                              part);
    }
    default: return scalarLiteral(g, want);
  }
}

// `Path { b: x, a }`: in any order, with shorthand, and perhaps with the rest from another value.
Code namedFields(Generator& g, const Type& type, const Variant& variant, const PartMaker& part) {
  std::vector<std::size_t> order(variant.fields.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = i;
  if (g.random.percent(30)) g.random.shuffle(order);
  const bool hasBase = !type->data->isEnum && order.size() > 1 && g.context().depth >= 0 &&
                       has(type, kNoRecursion) && g.random.percent(25);
  if (hasBase) order.resize(1);
  std::vector<Code> fields;
  fields.reserve(order.size());
  for (const std::size_t i : order) {
    fields.push_back(cat({variant.fieldName(i), ": ", part(expected(variant.fields[i]))}));
  }
  if (hasBase) fields.push_back(".." + asOperand(part({type})));
  return cat({" { ", commaList(fields), " }"});
}

}  // namespace

const Variant& chooseVariant(Generator& g, const std::vector<Variant>& variants) {
  const Variant& first = g.random.pick(variants);
  return first.fields.empty() ? g.random.pick(variants) : first;
}

Code constructVariant(Generator& g, const Want& want, const Variant& variant,
                      const PartMaker& part) {
  const Type& type = want.type;
  const bool isGeneric = !type->arguments.empty();
  const bool fieldsTellType = type->kind == Kind::Tuple || variant.path == "Some";
  Code path = variant.path;
  if (isGeneric && want.typing == Typing::Own && !fieldsTellType) {
    path = cat({withTypeArguments(type), type->data->isEnum ? "::" + variant.name : ""});
  }
  if (variant.style == FieldStyle::Named) return path + namedFields(g, type, variant, part);
  std::vector<Code> fields;
  for (const Type& field : variant.fields) {
    fields.push_back(part({field, fieldsTellType ? want.typing : Typing::FromContext}));
  }
  return withFields(variant, path, std::move(fields));
}

Code construct(Generator& g, const Want& want) {
  // A node that took two large children in a loop would double in size each round.
  const Type& whole = want.type;
  const bool isNode = whole->data != nullptr && (whole->data->bounds & kNoRecursion) == 0;
  bool hasChild = false;
  return constructFrom(g, want, [&](const Want& part) {
    if (!isNode || g.context().runsOnce || has(part.type, kNoRecursion)) return expression(g, part);
    const bool isOnlyChild = !std::exchange(hasChild, true) && part.type->kind == Kind::Data;
    return isOnlyChild ? expression(g, part) : limitedValue(g, part);
  });
}

Code limitedValue(Generator& g, const Want& want) {
  if (has(want.type, kFixedSize)) return expression(g, want);
  // The parts of one subject are together no larger than it was.
  for (Variable& variable : g.scope) {
    if (variable.isPart && variable.hidden == 0 && variable.type == want.type) {
      variable.isPart = false;
      variable.wasRead = true;
      return variable.name;
    }
  }
  return constructFrom(g, want, [&](const Want& part) { return limitedValue(g, part); });
}

}  // namespace sprout::difftest::generate
