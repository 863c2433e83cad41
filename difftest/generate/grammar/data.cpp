// Definitions of structs and enums.

#include <algorithm>

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

// Types with padding, with spare bit patterns, or with no size at all.
constexpr const char* kAwkwardFields[] = {"bool",         "u8",  "char", "()",          "u16",
                                          "Option<bool>", "i32", "bool", "Option<char>"};

Type fieldType(Generator& g) {
  if (g.sometimes(Feature::NarrowIntegers, 40)) return parseType(g.random.pick(kAwkwardFields));
  return chooseType(g, 0, 1);
}

Variant makeVariant(Generator& g, int fieldCount) {
  Variant variant;
  while (std::ssize(variant.fields) < fieldCount) variant.fields.push_back(fieldType(g));
  if (fieldCount > 0) variant.style = g.random.oneOf({FieldStyle::Positional, FieldStyle::Named});
  return variant;
}

void addField(Generator& g, Variant& variant, Type type) {
  if (variant.style == FieldStyle::None) variant.style = FieldStyle::Positional;
  const auto position = static_cast<std::ptrdiff_t>(g.random.below(variant.fields.size() + 1));
  variant.fields.insert(variant.fields.begin() + position, std::move(type));
}

Code declareVariant(const Variant& variant, std::string_view name, std::string_view visibility) {
  std::vector<Code> fields;
  for (std::size_t i = 0; i < variant.fields.size(); ++i) {
    const Code label = variant.style == FieldStyle::Named ? variant.fieldName(i) + ": " : "";
    fields.push_back(cat({visibility, label, variant.fields[i]->name}));
  }
  if (variant.style == FieldStyle::Named) return cat({name, " { ", commaList(fields), " }"});
  return cat({name, fields.empty() ? "" : "(", commaList(fields), fields.empty() ? "" : ")"});
}

// Types in modules all have the same name, to catch whatever forgets the path.
void declareData(Generator& g, Data& data) {
  const std::size_t colons = data.path.find("::");
  const bool inModule = colons != Code::npos;
  const Code name = inModule ? data.path.substr(colons + 2) : data.path;
  const Code head = name + declareGenerics(g, data.generics);
  Code item;
  if (data.isEnum) {
    for (std::size_t i = 0; i < data.variants.size(); ++i) {
      Variant& variant = data.variants[i];
      variant.name = variantName(i);
      variant.path = cat({data.path, "::", variant.name});
      item += declareVariant(variant, variant.name, "") + ",\n";
    }
    item = cat({"enum ", head, " ", braced(item)});
  } else {
    Variant& variant = data.variants.front();
    variant.name = name;
    variant.path = data.path;
    item =
        cat({"struct ", declareVariant(variant, head, inModule || data.isInLibrary ? "pub " : ""),
             variant.style == FieldStyle::Named ? "" : ";"});
  }
  if (inModule)
    item = cat({"mod ", data.path.substr(0, colons), " {\nuse super::*;\npub ", item, "\n}"});
  g.items.add(item);
}

// What the fields allow, taking the best of the type parameters and of the type itself.
Bounds boundsOfFields(const Data& data) {
  Bindings ideal;
  for (const Type& parameter : data.generics) ideal.emplace_back(parameter, kUnit);
  Bounds bounds = kStructural;
  for (const Variant& variant : data.variants) {
    for (const Type& field : variant.fields) bounds &= boundsOf(substitute(field, ideal));
  }
  return bounds;
}

int chooseFieldCount(Generator& g) {
  if (g.sometimes(Feature::WideTypes, 35)) return g.random.between(5, 11);
  return g.random.percent(90) ? g.random.between(1, 4) : 0;
}

// With at most one variant that has fields, the others can hide in their spare bit patterns.
std::vector<Variant> chooseVariants(Generator& g) {
  std::vector<Variant> variants(g.sometimes(Feature::WideTypes, 35)
                                    ? g.random.between(4, 6)
                                    : g.random.oneOf({1, 2, 2, 3, 3, 4}));
  const int shape = g.random.between(0, 9);
  if (shape >= 5) {
    for (Variant& variant : variants) variant = makeVariant(g, g.random.oneOf({0, 0, 1, 1, 2, 3}));
  } else if (shape >= 2) {
    const Variant payload = makeVariant(g, g.random.percent(70) ? 1 : chooseFieldCount(g));
    g.random.pick(variants) = payload;
  }
  return variants;
}

Data startData(Generator& g, bool isEnum) {
  Data data{.generics = g.context().generics,
            .isEnum = isEnum,
            .isOwn = true,
            .isInLibrary = g.items.isForLibrary()};
  data.path = g.sometimes(Feature::Modules, 70) ? g.items.freshName("m") + "::Item"
                                                : g.items.freshName(isEnum ? "E" : "S");
  data.variants = isEnum ? chooseVariants(g) : std::vector{makeVariant(g, chooseFieldCount(g))};
  // As in Rust, each type parameter must be used.
  for (const Type& parameter : data.generics) {
    if (!std::ranges::any_of(data.variants.back().fields,
                             [&](const Type& field) { return mentions(field, parameter); })) {
      addField(g, data.variants.back(), parameter);
    }
  }
  return data;
}

// Makes `data` hold itself: directly, under another type, or through `partner`.
void addRecursion(Generator& g, Data& data, Data* partner) {
  const Type self = dataType(data, data.generics);
  const auto nested = [&] {
    return g.random.percent(50) ? arrayType(self) : withArguments(parseType("Option<T>"), {self});
  };
  if (!data.isEnum) return addField(g, data.variants.front(), nested());
  if (data.variants.size() == 1) data.variants.insert(data.variants.begin(), Variant{});
  if (partner != nullptr) {
    addField(g, partner->variants.front(), self);
    return addField(g, data.variants.back(), dataType(*partner, partner->generics));
  }
  for (int count = g.random.oneOf({1, 1, 2, 2, 3}); count > 0; --count) {
    Type field = g.random.percent(80) ? self : nested();
    if (g.random.percent(8)) field = tupleType({kI64, field});
    addField(g, data.variants[1 + g.random.below(data.variants.size() - 1)], field);
  }
}

Data& defineType(Generator& g) {
  Types generics;
  if (g.sometimes(Feature::Generics, 40)) {
    generics.push_back(parameterType("T", 0));
    if (g.random.percent(25)) generics.push_back(parameterType("U", 0));
  }
  const auto function = g.enterFunction({.generics = generics, .nesting = g.context().nesting + 1});
  const bool isRecursive = g.sometimes(Feature::RecursiveTypes, 55);
  const bool isEnum = isRecursive ? g.random.percent(70)
                                  : !g.uses(Feature::Structs) || g.sometimes(Feature::Enums, 50);
  // The fields come first, so that no other definition can meet this one unfinished.
  std::vector<Data> group = {startData(g, isEnum)};
  if (isRecursive && isEnum && g.random.percent(15)) group.push_back(startData(g, false));
  Data* partner = group.size() > 1 ? &g.items.define(group.back()) : nullptr;
  Data& data = g.items.define(group.front());
  if (isRecursive) addRecursion(g, data, partner);
  data.endVariant = g.random.below(data.variants.size());
  std::swap(data.variants.front(), data.variants[data.endVariant]);

  data.bounds = boundsOfFields(data);
  if (isRecursive) data.bounds &= ~(kFixedSize | kNoRecursion);
  if (partner != nullptr) {
    data.bounds = partner->bounds = boundsOfFields(*partner);
    declareData(g, *partner);
  }
  declareData(g, data);
  return data;
}

}  // namespace

Type defineData(Generator& g) {
  Data& data = defineType(g);
  if (g.sometimes(Feature::WrittenImpls, 50) && g.hasRoomForItem(0)) writeStandardImpls(g, data);
  Types arguments;
  while (arguments.size() < data.generics.size()) arguments.push_back(chooseType(g, 0, 1));
  return dataType(data, std::move(arguments));
}

}  // namespace sprout::difftest::generate
