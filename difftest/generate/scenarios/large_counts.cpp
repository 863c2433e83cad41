// Dozens of one thing. Compilers give up, or take another way, past some count of variables, arms,
// fields or statements, and a set of bits past one word. Random code never has so many.

#include <functional>

#include <fmt/core.h>

#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

// Each gives the body of a function of `seed: i64`. In it, `make(n)` gives a value of type `Item`.
class Many {
 public:
  explicit Many(Generator& g) : g_(g) {}

  Code body() {
    switch (g_.random.between(0, 7)) {
      case 0: return changesUnderACopy();
      case 1: return liveVariables();
      case 2: return arms();
      case 3: return parameters();
      case 4: return fields();
      case 5: return variants();
      case 6: return nestedBlocks();
      default: return exits();
    }
  }

 private:
  // In the pattern, `{0}` counts from 0. Several go on one line.
  Code each(std::string_view pattern) const {
    Code code;
    for (int i = 0; i < count_; ++i)
      code += (i == 0 ? "" : i % 6 == 0 ? "\n" : " ") + fmt::format(fmt::runtime(pattern), i);
    return code;
  }
  Code any() {
    return decimal(g_.random.percent(40) ? count_ - 1 : g_.random.between(0, count_ - 1));
  }

  Code changesUnderACopy() {
    const char* change = g_.random.oneOf(
        {"x.0 ^= seed + {0};", "x.0 += {0};", "x.1 = make({0});", "bumped(&mut x.0);"});
    return cat({"let mut x = black_box((seed, make(seed)));\nlet copy = ",
                g_.random.oneOf({"x", "x", "x.0", "x.1"}), ";\n", each(change),
                g_.random.oneOf({"", "x.1 = make(-1);"}), "\nspent((copy, x));\n"});
  }

  Code liveVariables() {
    const Code uses = g_.random.percent(50)
                          ? cat({"spent([", each("v{0},"), "]);\n"})
                          : cat({"let all = || [", each("v{0},"), "];\nrepeated(all, 1);\n"});
    return cat({each("let mut v{0} = make(seed + {0});"), "\nif seed == 1 { spent(v", any(),
                "); return; }\n", "for i in 0..seed { v", any(), " = replace(&mut v", any(),
                ", make(i)); }\n", uses});
  }

  Code arms() {
    const auto [subject, arm] = g_.random.oneOf<std::pair<const char*, const char*>>(
        {{"key", "{0} => {0},"},
         {"key * 10 + seed", "{0}0..={0}1 | -{0}3 => {0},"},
         {"(key as u8, seed)", "({0}, 0 | 2) => {0},"},
         {"key.show()", "\"{0}\" => {0},"},
         {"key", "n if n + seed == {0} => {0},"}});
    return cat({"for key in -2..", decimal(count_ + 2), " {\nprint!(\"{} \", match ", subject,
                " {\n", each(arm), "\n_ => -1,\n});\n}\n"});
  }

  Code parameters() {
    return cat({"fn wide(", each("p{0}: Item,"), "n: i64) -> [Item] {\nif n == 0 { return [p0, p",
                any(), ", p", any(), "]; }\nwide(", each(g_.random.oneOf({"p{0},", "same(p{0}),"})),
                "n - 1)\n}\nspent(wide(", each("make({0}),"), "seed));\n"});
  }

  Code fields() {
    return cat({"struct Wide {\n", each("f{0}: Item,"), "\n}\nlet first = Wide {\n",
                each("f{0}: make({0}),"), "\n};\nlet mut second = first;\nspent(first.f", any(),
                ");\nsecond.f", any(), " = make(seed);\nspent((first.cmp(second), second, first.f",
                any(), "));\n"});
  }

  Code variants() {
    const bool hasPayload = g_.random.percent(50);
    count_ = g_.random.percent(30) ? g_.random.nearPowerOfTwo(8, 8) : count_;
    return cat({"enum Wide {\n", each("V{0},"), hasPayload ? "Last(Item)" : "Last", "\n}\n",
                "let all = black_box([Wide::V0, Wide::V", any(), ", Wide::Last",
                hasPayload ? "(make(seed))" : "",
                "]);\nspent(all.map(|x| (Some(Some(x)), Some(x) > None, x > all[1])));\n"});
  }

  Code nestedBlocks() {
    const char* open = g_.random.oneOf(
        {"{{ let v{0} = x;", "if seed != {0} {{ let v{0} = x;", "for _ in 0..1 {{ let v{0} = x;"});
    count_ = std::min(count_, 34);
    return cat({"let mut x = make(seed);\n", each(open), "\nx = make(-1); spent(v", any(), ");\n",
                each("x = same(x); }}"), ";\nspent(x);\n"});
  }

  Code exits() {
    return cat({"let attempt = |stop: i64| -> Option<Item> {\n",
                each("let v{0} = Some(make({0})).filter(|_| stop != {0})?;"), "\nSome(paired(v",
                any(), ", v", any(), ").0)\n};\nspent([", any(), ", -1].map(attempt));\n"});
  }

  Generator& g_;
  int count_ = g_.random.nearPowerOfTwo(3, 6);
};

}  // namespace

Code largeCount(Generator& g) {
  const auto [type, value] = g.random.oneOf<std::pair<const char*, const char*>>(
      {{"i64", "n"}, {"u8", "n as u8"}, {"String", "n.show()"}, {"[i64]", "[n; 2]"}});
  const Code name = g.items.freshName("many");
  g.items.add(
      cat({"fn ", name, "(seed: i64) {\ntype Item = ", type,
           ";\nfn make(n: i64) -> Item { black_box(", value, ") }\n", Many(g).body(), "}"}));
  return cat({"for seed in 0..black_box(3) { ", name, "(seed); }\n"});
}

}  // namespace sprout::difftest::generate
