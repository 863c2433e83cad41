// Short branches whose arithmetic would overflow if it ran when its condition says no. Native code
// computes both sides of such an `if`.

#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {

Code shortBranches(Generator& g, Overrun overrun) {
  const Code type = anyIntegerType(g)->name;
  const Code x = g.random.oneOf({"x", "x", "xs[i]"});
  const auto harmless = [&] {
    return g.random.oneOf<Code>(
        {"a", "b", "pair.1", "7", "a / 2", "a % 4 + 1", "b % 4", "b >> 1", "a ^ b"});
  };
  const auto target = [&] { return Code(g.random.oneOf({"a", "b", "pair.1"})); };
  Code body;
  for (int count = g.random.between(2, 4); count > 0; --count) {
    struct Guarded {
      Code condition;
      Code value;
    };
    const Guarded choices[] = {
        {cat({x, " < ", type, "::MAX"}), x + " + 1"},
        {cat({x, " % 4 == 0"}), g.random.oneOf<Code>({x + " / 4", x + " / 2 + 1"})},
        {cat({x, " != ", type, "::MIN"}), x + " - 1"},
        {cat({x, " < 40 && ", x, " > 0"}), cat({"3 * ", x, " + 1"})},
        {cat({"matches!(", x, ", 0..=60)"}),
         cat({"if a < b { ", x, " + 2 } else { ", x, " * 2 }"})}};
    auto [condition, value] = g.random.pick(choices);
    if (overrun == Overrun::Yes && count == 1) condition += " || past";
    const Code words[] = {target(), harmless(), target(), harmless()};
    body += g.random.oneOf<Code>(
        {cat({words[0], " = if ", condition, " { ", value, " } else { ", words[1], " };\n"}),
         cat({"if ", condition, " { ", words[0], " = ", value, "; }\n"}),
         cat({"if ", condition, " { ", words[2], " = ", words[3], "; ", words[0], " ^= ", value,
              "; }\n"}),
         cat({"if !(", condition, ") { ", words[2], " = ", words[3], "; } else { ", words[0], " = ",
              value, "; }\n"})});
  }
  // The branches hold the last uses of `ys` and `at`.
  const Code element = g.random.oneOf({"ys[at.0]", "ys[4]"});
  const Code last = cat({"let (ys, at) = black_box((xs.repeat(2), (4, \"x\".repeat(9))));\n",
                         "println!(\"{}\", if ", element, " < ys[0] { ", element, " } else { ",
                         g.random.oneOf<Code>({"ys[0]", element + " + 1"}), " });\n"});
  return braced(cat({"let xs: [", type, "] = black_box([5, ", type, "::MAX, 0, ", type,
                     "::MIN, 39, 61, !3, !4]);\n",
                     "let (mut a, mut b, mut pair) = (xs[0], xs[2], (true, xs[4]));\n",
                     "for (i, x) in xs.enumerate() ",
                     braced(body + "println!(\"{i} {x} {a} {b} {pair:?}\");\n"), "\n", last})) +
         "\n";
}

}  // namespace sprout::difftest::generate
