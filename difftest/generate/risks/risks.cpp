#include "difftest/generate/risks/risks.h"

#include "difftest/generate/exercises/exercises.h"

namespace sprout::difftest::generate {
namespace {

Code libraryRisk(Generator& g) {
  constexpr const char* kSteps[] = {"xs[3];",
                                    "xs[xs.len()];",
                                    "xs[-1] = xs[0];",
                                    "xs[i64::MIN];",
                                    "xs[(1 << 32) + 1];",
                                    "xs[1..4];",
                                    "xs[2..1];",
                                    "xs[..=3];",
                                    "xs[-1..];",
                                    "xs.remove(3);",
                                    "xs.swap_remove(3);",
                                    "xs.insert(4, xs[0]);",
                                    "xs.swap(0, 3);",
                                    "xs.swap(-1, 0);",
                                    "xs.split_off(4);",
                                    "xs.truncate(-1);",
                                    "xs.repeat(-1);",
                                    "[xs; xs.len() - 4];",
                                    "xs.chunks(0);",
                                    "xs.windows(0);",
                                    "xs.get(3).unwrap();",
                                    "xs.get(3).ok_or(0).expect(\"none\");",
                                    "assert_eq!(xs.len(), 2);",
                                    "assert_ne!(xs.len(), 3);",
                                    "assert!(xs.is_empty());",
                                    "(0..9).step_by(xs.len() - 3);",
                                    "xs.len().clamp(2, 1);",
                                    "xs.len().pow(40);",
                                    "xs.len().pow(-1);",
                                    "(i64::MIN + 3 - xs.len()).abs();",
                                    "xs.map(|_| i64::MAX / 2).sum();",
                                    "xs.len().rem_euclid(0);",
                                    "\"aéb\"[xs.len() - 1..];",
                                    "\"ab\".byte(xs.len() - 1);"};
  const char* element = g.random.oneOf({"7", "7u8", "\"a\"", "()", "(1.5, 'x')"});
  return mustPanic(cat({"let mut xs = black_box([", element, "; 3]);\n"}),
                   cat({g.random.oneOf({"", "let _ = "}), g.random.pick(kSteps)}));
}

// Ordinary statements, some of whose indices and divisors go wrong. Only the right one must show.
Code strayRisk(Generator& g) {
  using enum Feature;
  const Scoped features(g.features,
                        Features::only({Arrays, Lending, Ownership, SideEffects, Jumps, Closures}));
  const Scoped depth(g.expressionDepth, 2);
  g.frame = {.result = kUnit,
             .depth = 1,
             .runsOnce = true,
             .theme = g.random.percent(60) ? kI64 : kString};
  Code lines;
  for (const Type& element :
       {g.frame.theme, g.random.percent(50) ? g.frame.theme : arrayType(g.frame.theme)})
    lines += letFixedArray(g, element);
  g.frame.isRisky = true;
  if (g.random.percent(30))
    return cat({lines, "if past ", braced(followAsStatement(g, draw(g, panicRecipes()))), "\n"});
  for (int count = 0; count < 4 && lines.find("past") == Code::npos; ++count)
    lines += builtInStatement(g);
  return lines + showVariables(g, 0);
}

constexpr Production<Code> kRisks[] = {
    {Feature::Core, 10, overflowRisk},
    {Feature::Core, 2, libraryRisk},
    {Feature::Core, 4, tightLoop},
    {Feature::Core, 2, strayRisk},
    {Feature::Core, 1, [](Generator& g) { return gridKernel(g, Overrun::Yes); }},
    {Feature::Core, 7, tangle},
};

}  // namespace

Code mustPanic(const Code& setting, const Code& step) {
  return cat({setting, "if past { ", step, " }\n", require("!past")});
}

Code addRisk(Generator& g) {
  const Scoped frame(g.frame, Frame{});
  const Code body = produce(g, kRisks);
  const Code name = g.itemName(body.find(kLawCheck) != Code::npos ? kEdgeLawPrefix : "risk");
  g.addItem(cat({"fn ", name, "(past: bool) ", braced(body)}));
  return name;
}

}  // namespace sprout::difftest::generate
