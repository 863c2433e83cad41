#include "difftest/generate/boundaries/boundaries.h"

#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

Code libraryBoundary(Generator& g) {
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
Code boundaryInStatements(Generator& g) {
  using enum Feature;
  const auto features = g.with(
      &Style::features, Features::only({Arrays, Lending, Ownership, SideEffects, Jumps, Closures}));
  const auto depth = g.with(&Style::expressionDepth, 2);
  const Type focus = g.random.percent(60) ? kI64 : kString;
  const auto function =
      g.enterFunction({.result = kUnit, .depth = 1, .runsOnce = true, .focusType = focus});
  Code lines;
  for (const Type& element : {focus, g.random.percent(50) ? focus : arrayType(focus)})
    lines += letFixedArray(g, element);
  const auto crossing = g.with(&Context::mayCrossBoundary, true);
  if (g.random.percent(30))
    return cat(
        {lines, "if past ", braced(instantiateStatement(g, draw(g, panicTemplates()))), "\n"});
  for (int count = 0; count < 4 && lines.find("past") == Code::npos; ++count)
    lines += builtInStatement(g);
  return lines + showVariables(g, 0);
}

constexpr Production<Code> kBoundaryTests[] = {
    {Feature::Core, 10, overflowBoundary},
    {Feature::Core, 2, libraryBoundary},
    {Feature::Core, 4, tightLoop},
    {Feature::Core, 2, boundaryInStatements},
    {Feature::Core, 1, [](Generator& g) { return gridKernel(g, Overrun::Yes); }},
    {Feature::Core, 2, [](Generator& g) { return checkedSweep(g, Overrun::Yes); }},
    {Feature::Core, 1, [](Generator& g) { return shortBranches(g, Overrun::Yes); }},
    {Feature::Core, 1, [](Generator& g) { return parallelCalls(g, Overrun::Yes); }},
    {Feature::Core, 7, panicOrder},
};

}  // namespace

Code mustPanic(const Code& setting, const Code& step) {
  return cat({setting, "if past { ", step, " }\n", require("!past")});
}

Code addBoundaryTest(Generator& g) {
  g.random.beginSection();
  const auto function = g.enterFunction({});
  const Code body = produce(g, kBoundaryTests);
  const Code name = g.items.freshName(
      body.find(kPropertyCheck) != Code::npos ? kBoundaryPropertyPrefix : "boundary");
  g.items.add(cat({"fn ", name, "(past: bool) ", braced(body)}));
  return name;
}

}  // namespace sprout::difftest::generate
