#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

constexpr std::size_t kLongestTypeName = 56;
constexpr int kTypeAttempts = 12;

Type namedType(Generator& g, std::initializer_list<const char*> names) {
  return parseType(g.random.oneOf(names));
}

Types chooseTypes(Generator& g, std::size_t count, int depth) {
  Types types;
  while (types.size() < count) types.push_back(chooseType(g, 0, depth));
  return types;
}

// Fills in the variables of a type that is spelled as in a template.
Type instanceOf(Generator& g, std::initializer_list<const char*> patterns, int depth) {
  if (depth <= 0) return {};
  const Type pattern = namedType(g, patterns);
  Types variables;
  collectParameters(pattern, variables);
  Bindings bindings;
  for (const Type& variable : variables) {
    bindings.emplace_back(variable, chooseType(g, variable->bounds, depth - 1));
  }
  return substitute(pattern, bindings);
}

// Using the same few types again and again is what makes values meet.
Type typeInUse(Generator& g, int /*depth*/) {
  if (g.scope.empty()) return {};
  Type type = g.random.pick(g.scope).type;
  for (int chance = 35; g.random.percent(chance); chance -= 10) {
    const std::vector<Variant> variants = variantsOf(type);
    const Types parts = type->kind == Kind::Array ? type->arguments
                        : variants.empty()        ? Types()
                                                  : chooseVariant(g, variants).fields;
    if (!parts.empty()) type = g.random.pick(parts);
  }
  return type;
}

Type ownDataType(Generator& g, int depth) {
  if (depth <= 0) return {};
  if (g.hasRoomForItem(4) && (g.items.data().empty() || g.random.percent(15))) return defineData(g);
  if (g.items.data().empty()) return {};
  const Data& data = g.random.pick(g.items.data());
  return dataType(data, chooseTypes(g, data.generics.size(), depth - 1));
}

Type functionValueType(Generator& g, int depth) {
  if (depth <= 0) return {};
  Types parameters;
  for (int count = g.random.oneOf({0, 1, 1, 2}); count > 0; --count) {
    const Type type = chooseType(g, kNoFunction, depth - 1);
    parameters.push_back(g.sometimes(Feature::Lending, 15) ? lentType(type) : type);
  }
  return functionType(std::move(parameters),
                      g.random.percent(15) ? kUnit : chooseType(g, 0, depth - 1));
}

constexpr Production<Type, int> kTypeProductions[] = {
    {Feature::Core, 40, typeInUse},
    {Feature::Core, 14, [](Generator&, int) { return kI64; }},
    {Feature::Core, 3, [](Generator&, int) { return kBool; }},
    {Feature::Core, 5,
     [](Generator& g, int depth) {
       if (depth <= 0) return Type();
       return tupleType(chooseTypes(g, g.random.oneOf({0, 1, 2, 2, 2, 2, 3}), depth - 1));
     }},
    {Feature::WideTypes, 2,
     [](Generator& g, int depth) {
       return depth <= 0 ? Type() : tupleType(chooseTypes(g, g.random.oneOf({3, 4, 5, 9}), 0));
     }},
    // Sizes that are no multiple of a word.
    {Feature::WideTypes, 6,
     [](Generator& g, int depth) {
       const Type part = namedType(g, {"u8", "i16", "i32", "i32", "char"});
       return depth <= 0 ? Type() : tupleType(Types(g.random.oneOf({3, 3, 5}), part));
     }},
    {Feature::Generics, 25,
     [](Generator& g, int) {
       return g.context().generics.empty() ? Type() : g.random.pick(g.context().generics);
     }},
    {Feature::NarrowIntegers, 8,
     [](Generator& g, int) {
       return namedType(g, {"i8", "i16", "i32", "u8", "u16", "u32", "u64"});
     }},
    {Feature::Floats, 4, [](Generator& g, int) { return namedType(g, {"f64", "f64", "f32"}); }},
    {Feature::Strings, 7,
     [](Generator& g, int) { return namedType(g, {"String", "String", "String", "char"}); }},
    {Feature::Arrays, 10,
     [](Generator& g, int depth) {
       return instanceOf(g, {"[T]", "[T]", "[i64]", "[[C]]"}, depth);
     }},
    {Feature::Options, 5,
     [](Generator& g, int depth) {
       return instanceOf(g, {"Option<T>", "Option<T>", "Option<Option<T>>", "Result<T, S>"}, depth);
     }},
    {Feature::Structs, 5, ownDataType},
    {Feature::Enums, 5, ownDataType},
    {Feature::RecursiveTypes, 4, ownDataType},
    {Feature::Closures, 5, functionValueType},
    // What can be shown holds no function or cell, so cells never form a cycle.
    {Feature::Cells, 6, [](Generator& g, int depth) { return instanceOf(g, {"Cell<S>"}, depth); }},
    {Feature::Library, 1,
     [](Generator& g, int depth) {
       return instanceOf(g, {"Ordering", "Range", "Reverse<O>"}, depth);
     }},
    {Feature::Collections, 8,
     [](Generator& g, int depth) {
       return instanceOf(g, {"Map<K, T>", "Map<K, T>", "Set<K>", "Deque<T>", "BinaryHeap<O>"},
                         depth);
     }},
};

Type drawType(Generator& g, int depth) {
  if (!g.context().focusType) return draw(g, kTypeProductions).make(g, depth);
  return g.random.percent(35) ? typeInUse(g, depth) : relativeOf(g, g.context().focusType);
}

Type numberType(Generator& g, Bounds bounds) {
  if ((bounds & kFloat) != 0 || ((bounds & kInteger) == 0 && g.sometimes(Feature::Floats, 30))) {
    return namedType(g, {"f64", "f32"});
  }
  if (!g.sometimes(Feature::NarrowIntegers, 70)) return kI64;
  return (bounds & kSigned) != 0 ? namedType(g, {"i8", "i16", "i32"})
                                 : namedType(g, {"i8", "i16", "i32", "u8", "u16", "u32", "u64"});
}

}  // namespace

// The bounds must not include the program's own traits.
Type chooseType(Generator& g, Bounds bounds, int depth) {
  const bool wantsNumber = (bounds & (kNumber | kInteger | kFloat)) != 0;
  for (int attempt = 0; attempt < (wantsNumber ? 3 : kTypeAttempts); ++attempt) {
    const Type type = wantsNumber ? typeInUse(g, depth) : drawType(g, depth);
    if (type && type->name.size() <= kLongestTypeName && has(type, bounds)) return type;
  }
  if (wantsNumber) return numberType(g, bounds);
  return has(kI64, bounds) ? kI64 : parseType("f64");
}

Type chooseSubjectType(Generator& g, Bounds bounds) {
  using enum Feature;
  Features features = Features::only({NarrowIntegers, Strings, Arrays, Options, WideTypes});
  for (const Feature feature : {Structs, Enums, RecursiveTypes, Generics})
    features.emphasise(feature, g.random.oneOf({0, 1, 1}));
  features.emphasise(Modules, g.style().features.emphasis(Modules));
  features.emphasise(Floats, (bounds & kPlain) == 0 ? 1 : 0);
  const auto chosen = g.with(&Style::features, features);
  const auto function = g.enterFunction({});
  const auto room = g.items.withoutRoom();
  Type type = g.random.percent(55) ? defineData(g) : chooseType(g, bounds);
  if (!has(type, bounds)) type = chooseType(g, bounds);
  const Type around = namedType(g, {"T", "T", "T", "T", "T", "Option<T>", "Option<T>",
                                    "Option<Option<T>>", "Result<T, ()>", "(u8, T)"});
  return substitute(around, {{parameterType("T", 0), type}});
}

Type relativeOf(Generator& g, const Type& focusType) {
  const Type pattern = parseType(
      g.random.oneOf({"T", "T", "T", "T", "[T]", "[T]", "(T, i64)", "(T, T)", "Option<T>", "i64"}));
  return substitute(pattern, {{parameterType("T", 0), focusType}});
}

}  // namespace sprout::difftest::generate
