// Rule cases on types: where two must be the same, which have a trait, and which an operator takes.

#include "difftest/generate/model/types.h"

#include <fmt/core.h>

#include "difftest/generate/rules/rules.h"

namespace sprout::difftest::generate {
namespace {

constexpr const char* kLeaves[] = {"T",      "U",    "T",   "U",    "i64",   "u64",
                                   "i32",    "f64",  "f32", "bool", "char",  "u8",
                                   "String", "[u8]", "()",  "Own",  "m::Own"};
constexpr const char* kWrappers[] = {"[{}]",           "Option<{}>",    "({},)",    "({}, u8)",
                                     "(u8, {})",       "(u8, {}, u8)",  "fn({})",   "fn(&mut {})",
                                     "fn({}, u8)",     "fn() -> {}",    "Cell<{}>", "Deque<{}>",
                                     "Result<{}, u8>", "Result<u8, {}>"};

// A leaf, and what stands round it from the inside out. Two are one type if they are spelled alike.
Code spelled(const std::vector<const char*>& layers) {
  Code type;
  for (const char* layer : layers) type = fmt::format(fmt::runtime(layer), type);
  return type;
}

struct Traits {
  Code type;
  Bounds bounds;
};

constexpr Bounds kOwn = Bounds{1} << kFirstOwnTrait;
constexpr std::pair<Bounds, const char*> kTraitNames[] = {
    {kShow, "Show"}, {kEq, "Eq"}, {kOrd, "Ord"}, {kHash, "Hash"}, {kJson, "Json"}, {kOwn, "Own"}};

Traits chooseWithTraits(Random& random, Bounds ofParameter, int depth) {
  if (depth == 0) {
    return random.oneOf<Traits>({{"T", ofParameter},
                                 {"T", ofParameter},
                                 {"T", ofParameter},
                                 {"u8", kDerived | kOwn},
                                 {"String", kDerived},
                                 {"f64", kDerived & ~kHash},
                                 {"Equal", kShow | kEq | kJson},
                                 {random.oneOf({"fn()", "Range", "Cell<u8>"}), 0}});
  }
  const Traits part = chooseWithTraits(random, ofParameter, depth - 1);
  const auto [wrapper, kept] =
      random.oneOf<std::pair<const char*, Bounds>>({{"[{}]", kDerived | kOwn},
                                                    {"(u8, {})", kDerived},
                                                    {"Option<{}>", kDerived},
                                                    {"Tree<{}>", kDerived},
                                                    {"Pair<{}>", kDerived},
                                                    {"Deque<{}>", kShow | kEq}});
  return {fmt::format(fmt::runtime(wrapper), part.type), part.bounds & kept};
}

}  // namespace

Code typeAgreementCase(Random& random) {
  std::vector<const char*> layers = {random.pick(kLeaves)};
  for (int depth = random.between(0, 2); depth > 0; --depth)
    layers.push_back(random.pick(kWrappers));
  const Code first = spelled(layers);
  const std::size_t edited = random.below(layers.size());
  if (random.percent(75))
    layers[edited] = edited == 0 ? random.pick(kLeaves) : random.pick(kWrappers);
  const Code second = spelled(layers);
  const char* use = random.oneOf({
      "let _: {1} = x;",
      "let mut z = y; z = x;",
      "let mut z = (1, y); z.1 = x;",
      "let _ = [y, y, x];",
      "let _ = if c {{ y }} else {{ x }};",
      "let _ = match c {{ true => y, false => x }};",
      "let _ = loop {{ if c {{ break y; }} break x; }};",
      "let _ = || -> {1} {{ if c {{ return x; }} y }};",
      // `?` converts some numbers, but no array.
      "let _ = || -> Result<(), [{1}]> {{ Err::<(), [{0}]>([x])?; Ok(()) }};",
      "let _: fn({1}) = |_: {0}| ();",
      "let mut z = [y]; z.push(x);",
      "let mut z = []; z.push(y); z.push(x);",
      "let (mut a, mut b) = (x, y); swap(&mut a, &mut b);",
      "fn both<V>(_: V, _: V) {{}} both(y, x);",
      "struct Two<V> {{ a: V, b: V }} Two {{ b: y, a: x }};",
      "struct Two<V> {{ a: V, b: V }} let t = Two {{ a: y, b: y }}; Two {{ a: x, ..t }};",
      "let (Ok(_z) | Err(_z)) = if c {{ Ok(x) }} else {{ Err(y) }};",
      "let _ = [x].map(|z: {1}| z);",
  });
  return cat({"struct Own;\nmod m { pub struct Own; }\nfn case<T, U>(x: ", first, ", y: ", second,
              ", c: bool) {\n",
              judged(first == second, fmt::format(fmt::runtime(use), first, second)), "}\n"});
}

Code boundCase(Random& random) {
  Code declared;
  Bounds ofParameter = 0;
  for (const auto& [bound, name] : kTraitNames) {
    if (!random.percent(40)) continue;
    declared += cat({declared.empty() ? " where T: " : " + ", name});
    ofParameter |= bound | (bound == kOrd || bound == kHash ? kEq : 0);
  }
  const Traits subject = chooseWithTraits(random, ofParameter, random.between(0, 2));
  const auto [bound, name] = random.pick(kTraitNames);
  const auto [needed, use] =
      random.oneOf<std::pair<Bounds, const char*>>({{bound, "needs(x);"},
                                                    {bound, "needs(x);"},
                                                    {bound, "[x].map(needs);"},
                                                    {bound, "Pair(1, x).only();"},
                                                    {kShow, "print!(\"{x}\");"},
                                                    {kEq, "let _ = x != x;"},
                                                    {kOrd, "let _ = x < x;"},
                                                    {kOrd, "let _ = [x].sorted();"},
                                                    {kHash, "Set::from([x]);"},
                                                    {kJson, "std::json::encode(x);"},
                                                    {kOwn, "x.own();"}});
  return cat({"trait Own { fn own(self) {} } impl Own for u8 {} impl<T: Own> Own for [T] {}\n",
              "struct Equal; impl Eq for Equal { fn eq(self, _: Equal) -> bool { true } }\n",
              "enum Tree<T> { Leaf, Node([Tree<T>], T) }\nstruct Pair<T>(u8, T);\n",
              "impl<T: ", name, "> Pair<T> { fn only(self) {} }\nfn needs<T: ", name,
              ">(_: T) {}\n", "fn case<T>(x: ", subject.type, ")", declared, " {\n",
              judged((subject.bounds & needed) != 0, use), "}\n"});
}

Code operandCase(Random& random) {
  const auto choose = [&] {
    return parseType(
        random.oneOf({"i8", "i64", "u8", "u64", "f32", "f64", "bool", "char", "String", "[u8]"}));
  };
  const Type x = choose();
  const Type y = random.percent(60) ? x : choose();
  const bool isNumber = has(x, kNumber);
  const bool hasBits = has(x, kInteger) || x == kBool;
  const bool casts = (isNumber && has(y, kNumber)) || (x->kind <= Kind::Char && has(y, kInteger)) ||
                     (x->name == "u8" && y->kind == Kind::Char);
  const auto [use, isValid] = random.oneOf<std::pair<Code, bool>>({
      {"x + y", x == y && (isNumber || x == kString)},
      {random.oneOf({"x - y", "x * y", "x / y", "x % y", "{ x -= y; }"}), x == y && isNumber},
      {random.oneOf({"x & y", "x | y", "x ^ y", "{ x |= y; }"}), x == y && hasBits},
      {random.oneOf({"x << 1", "1 >> x", "{ x >>= 1u8; }"}), has(x, kInteger)},

      {random.oneOf({"x == y", "x < y"}), x == y},
      {"-x", has(x, kSigned) || has(x, kFloat)},
      {"!x", hasBits},
      {random.oneOf({"[1][x]", "0..x", "[1; x]"}), x == kI64},
      {random.oneOf({"if x {}", "while x {}", "x && true", "false || x"}), x == kBool},
      {"format!(\"{x:x}\")", has(x, kInteger)},
      {"format!(\"{x:.2}\")", has(x, kFloat) || x == kString},
      {x == y ? "x" : "x as " + y->name, x == y || casts},
  });
  return cat({"fn case(mut x: ", x->name, ", y: ", y->name, ") {\n",
              judged(isValid, "let _ = " + use + ";"), "}\n"});
}

}  // namespace sprout::difftest::generate
