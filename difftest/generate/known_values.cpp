// Values whose meaning the generator works out itself. They give the laws that check layout, the
// derived traits, constant folding and whatever else both engines take from the frontend.

#include <algorithm>

#include "difftest/generate/generator.h"

namespace sprout::difftest::generate {
namespace {

struct KnownValue {
  Code source;
  Code shown;
  std::vector<Integer> rank;  // Values of one type order as these lists do.
};

void appendRank(KnownValue& whole, const KnownValue& part) {
  whole.rank.insert(whole.rank.end(), part.rank.begin(), part.rank.end());
}

KnownValue knownText(std::string_view text, char quote) {
  KnownValue value{quoted(text, quote), quoted(text, quote)};
  for (const char byte : text) value.rank.push_back(static_cast<unsigned char>(byte));
  value.rank.push_back(-1);
  return value;
}

KnownValue knownValue(Generator& g, const Type& type, int depth);

KnownValue knownArray(Generator& g, const Type& element, int depth) {
  KnownValue array;
  std::vector<Code> sources;
  std::vector<Code> shown;
  for (int count = depth > 0 ? g.random.between(0, 3) : 0; count > 0; --count) {
    const KnownValue part = knownValue(g, element, depth - 1);
    sources.push_back(part.source);
    shown.push_back(part.shown);
    array.rank.push_back(1);
    appendRank(array, part);
  }
  array.rank.push_back(0);
  array.source = cat({"[", commaList(sources), "]"});
  array.shown = cat({"[", commaList(shown), "]"});
  return array;
}

KnownValue knownVariant(Generator& g, const Type& type, int depth) {
  const std::vector<Variant> variants = variantsOf(type);
  const std::size_t index = depth > 0 ? g.random.below(variants.size()) : 0;
  const Variant& variant = variants[index];
  KnownValue value{.rank = {index}};
  std::vector<Code> sources;
  std::vector<Code> shown;
  for (const Type& field : variant.fields) {
    const KnownValue part = knownValue(g, field, depth - 1);
    sources.push_back(part.source);
    shown.push_back(part.shown);
    appendRank(value, part);
  }
  value.source = withFields(variant, variant.path, sources);
  value.shown = withFields(variant, variant.name, shown);
  return value;
}

KnownValue knownValue(Generator& g, const Type& type, int depth) {
  switch (type->kind) {
    case Kind::Integer: {
      const Integer value = g.random.percent(30) ? chooseEdge(g, type) : chooseInteger(g, type);
      return {decimal(value), decimal(value), {value}};
    }
    case Kind::Bool:
      return g.random.percent(50) ? KnownValue{"true", "true", {1}}
                                  : KnownValue{"false", "false", {0}};
    case Kind::Char: return knownText(chooseCharacter(g), '\'');
    case Kind::String: return knownText(chooseText(g), '"');
    case Kind::Array: return knownArray(g, type->arguments.front(), depth);
    default: return knownVariant(g, type, depth);
  }
}

Code require(std::string_view test) { return cat({kRequire, test, "\n"}); }

Code dataLaw(Generator& g) {
  const Type type = chooseType(g, kPlain | kDerived);
  const KnownValue a = knownValue(g, type, 3);
  const KnownValue b = knownValue(g, type, 3);
  const bool isConstant = g.random.percent(30);
  const Code first = isConstant ? "A" : "a";
  const Code lines =
      cat({isConstant ? "const " : "let ", first, ": ", type->name, " = ", a.source, ";\n"});
  if (g.random.percent(50))
    return lines + require(cat({first, ".show() == ", generate::quoted(a.shown)}));
  const char* relation = a.rank < b.rank ? " < " : a.rank == b.rank ? " == " : " > ";
  const bool comparesEquality = a.rank != b.rank && g.random.percent(30);
  return cat({lines, "let b: ", type->name, " = ", b.source, ";\n",
              require(cat({first, comparesEquality ? " != " : relation, "b"}))});
}

Integer wrapped(Integer value, const Type& type) {
  const Integer low = minimumOf(type);
  return ((value - low) & (maximumOf(type) - low)) + low;
}

struct KnownOperation {
  Code code;
  Integer result;
};

// An operation on `a` and `b` that does not panic.
KnownOperation knownOperation(Generator& g, const Type& type, Integer a, Integer b) {
  const int shift = g.random.between(0, 7);
  const Code amount = std::to_string(shift);
  const Type other = chooseType(g, kInteger);
  std::vector<KnownOperation> choices = {
      {"A + B", a + b},
      {"A - B", a - b},
      {"A & B", a & b},
      {"A | B", a | b},
      {"A ^ B", a ^ b},
      {"!A", wrapped(~a, type)},
      {"A >> " + amount, a >> shift},
      {"A << " + amount, wrapped(a * (1 << shift), type)},
      {"A | B & 5 ^ 3", a | ((b & 5) ^ 3)},
      {cat({"A as ", other->name, " as ", type->name}), wrapped(wrapped(a, other), type)},
      {cat({"(A < B) as ", type->name}), a < b ? 1 : 0},
      {cat({"(A >= B) as ", type->name}), a >= b ? 1 : 0}};
  if (b != 0 && wrapped(a / b, type) == a / b) {
    choices.push_back({"A / B", a / b});
    choices.push_back({"A % B", a % b});
  }
  if (a == wrapped(a, parseType("i32"))) choices.push_back({"A * B", a * b});
  std::erase_if(choices, [&](const KnownOperation& choice) {
    return wrapped(choice.result, type) != choice.result;
  });
  return g.random.pick(choices);
}

Code arithmeticLaw(Generator& g) {
  const Type type = chooseType(g, kInteger);
  const Integer a = knownValue(g, type, 0).rank.front();
  const Integer b = knownValue(g, type, 0).rank.front();
  const KnownOperation operation = knownOperation(g, type, a, b);
  const auto constant = [&](const char* name, const Code& value) {
    return cat({"const ", name, ": ", type->name, " = ", value, ";\n"});
  };
  return cat(
      {constant("A", decimal(a)), constant("B", decimal(b)), constant("C", operation.code),
       require(cat({"C == ", decimal(operation.result), " && C == (", operation.code, ")"}))});
}

}  // namespace

Code knownAnswerLaw(Generator& g) {
  if (!g.hasRoomForItem(0)) return {};
  const Code name = g.itemName("law_answer");
  g.addItem(
      cat({"fn ", name, "() ", braced(g.random.percent(65) ? dataLaw(g) : arithmeticLaw(g))}));
  return name + "();\n";
}

Code constantUse(Generator& g, const Want& want) {
  const Type& type = want.type;
  if (!has(type, kPlain)) return {};
  const auto existing = std::ranges::find(g.constants, type, &Variable::type);
  if (existing != g.constants.end() && g.random.percent(70)) return existing->name;
  if (!g.hasRoomForItem(-6)) return {};
  Code value = knownValue(g, type, 2).source;
  if (type->kind == Kind::Integer) {
    value =
        cat({decimal(chooseInteger(g, type)), g.random.oneOf({"", " / 3", " ^ 5", " % 4 + 1"})});
  }
  // One that is built from another.
  const auto part = type->kind == Kind::Array
                        ? std::ranges::find(g.constants, type->arguments.front(), &Variable::type)
                        : g.constants.end();
  if (part != g.constants.end()) {
    value = cat({"[", part->name, ", ", part->name, "]"});
  } else if (type->kind == Kind::Array && g.random.percent(40)) {
    value = cat({"[", knownValue(g, type->arguments.front(), 1).source, "; 3]"});
  } else if (existing != g.constants.end() && g.random.percent(50)) {
    value = existing->name;
  }
  const Code name = g.itemName("C");
  g.addItem(cat({"const ", name, ": ", type->name, " = ", value, ";"}));
  g.constants.push_back({name, type});
  return name;
}

}  // namespace sprout::difftest::generate
