#include "difftest/generate/samples/literals.h"

#include <fmt/core.h>

namespace sprout::difftest::generate {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kCharacters[] = {"a", "a",  "b", "z", "Q",  "7",
                                            " ", "\n", "'", "é", "🌱", "\0"sv};
constexpr std::string_view kTexts[] = {
    "",   "a",     "a",      "ab",    "oak",    "oak",
    "12", "-7",    "a b",    "x,y,z", " pad ",  "1.5e3",
    "né", "\"q\"", "l1\nl2", "true",  "\\\x1b", "a long text, longer than any small buffer"};
constexpr std::string_view kFloats[] = {"0.0", "1.0", "0.5", "2.5", "0.1", "-1.5", "3.0", "100.25"};
constexpr std::string_view kExtremeFloats[] = {"-0.0", "1e16",  "1.5e-7",       "16777217.0",
                                               "3e38", "-1e19", "2147483648.0", "255.9"};
constexpr std::string_view kFloatConstants[] = {"NAN", "INFINITY", "NEG_INFINITY", "MAX",
                                                "EPSILON"};

Code floatLiteral(Generator& g, const Want& want) {
  if (g.sometimes(Feature::Extremes, 15)) {
    return cat({want.type->name, "::", g.random.pick(kFloatConstants)});
  }
  return cat(
      {g.sometimes(Feature::Extremes, 30) ? g.random.pick(kExtremeFloats) : g.random.pick(kFloats),
       want.typing == Typing::Own ? want.type->name : ""});
}

}  // namespace

Type anyIntegerType(Generator& g) {
  return parseType(g.random.oneOf({"i8", "i16", "i32", "i64", "i64", "u8", "u16", "u32", "u64"}));
}

Type anyFloatType(Generator& g) { return parseType(g.random.oneOf({"f32", "f64"})); }

int widthOf(const Type& type) { return std::stoi(type->name.substr(1)); }

Integer minimumOf(const Type& type) { return has(type, kSigned) ? -maximumOf(type) - 1 : 0; }

Integer maximumOf(const Type& type) {
  return (Integer{1} << (widthOf(type) - (has(type, kSigned) ? 1 : 0))) - 1;
}

Integer chooseInteger(Generator& g, const Type& type) {
  // Unchecked arithmetic is mostly on i64, so its extremes are rarer.
  if (g.sometimes(Feature::Extremes, type == kI64 ? 8 : 35)) return chooseEdge(g, type);
  const int value = g.random.percent(70) ? g.random.between(0, 5) : g.random.between(6, 120);
  return has(type, kSigned) && g.random.percent(20) ? -value : value;
}

Integer chooseEdge(Generator& g, const Type& type) {
  const Integer low = minimumOf(type);
  const Integer high = maximumOf(type);
  const Integer power = Integer{1} << g.random.below(widthOf(type) - 1);
  const Integer anywhere = low + g.random.next() % (high - low + 1);
  // Beside a tie, when a float of 24 or 53 bits must stand for it.
  const Integer tie = (power + (power >> g.random.oneOf({24, 53}))) | g.random.between(0, 1);
  return g.random.oneOf<Integer>({low, low, low + 1, high, high, high - 1, high / 2 + 1, power,
                                  power - 1, low == 0 ? 1 : -1, low == 0 ? 2 : -power, anywhere,
                                  tie});
}

Code decimal(Integer value) { return fmt::format("{}", value); }

Code integerLiteral(Integer value, const Want& want) {
  if (value == maximumOf(want.type)) return want.type->name + "::MAX";
  return cat({decimal(value), want.typing == Typing::Own ? want.type->name : ""});
}

Code scalarLiteral(Generator& g, const Want& want) {
  switch (want.type->kind) {
    case Kind::Integer: return integerLiteral(chooseInteger(g, want.type), want);
    case Kind::Float: return floatLiteral(g, want);
    case Kind::Bool: return g.random.percent(60) ? "true" : "false";
    case Kind::Char: return quoted(g.random.pick(kCharacters), '\'');
    default: return quoted(g.random.pick(kTexts));
  }
}

}  // namespace sprout::difftest::generate
