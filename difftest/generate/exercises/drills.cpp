// A drill is a function of many short statements on a few values of one type, its *theme*. Ordinary
// code spreads over too many types for a value to be copied, changed, lent and used for the last
// time in every order, which is where reference counts and optimisations go wrong.

#include "difftest/generate/exercises/exercises.h"

namespace sprout::difftest::generate {
namespace {

constexpr int kItemLinesOfADrill = 22;

Features drillFeatures(Generator& g) {
  using enum Feature;
  Features features = Features::only({Arrays, Strings, Ownership, Lending});
  for (const Feature feature :
       {Functions, Arithmetic, Options, Closures, Recursion, Patterns, Loops, Jumps, SideEffects})
    features.emphasise(feature, g.random.oneOf({0, 1, 1, 3}));
  features.emphasise(Constants, g.random.oneOf({0, 0, 0, 9}));
  return features;
}

Type chooseTheme(Generator& g) {
  // The last two are too large for registers.
  constexpr const char* kThemes[] = {"i64",
                                     "i64",
                                     "String",
                                     "[i64]",
                                     "([i64], i64)",
                                     "(String, [u8], String)",
                                     "(u8, i64, i64, f64, i64, u8, i64, i64, i32)",
                                     "(i64, String, u8, u8, u8, u8, u8, u8, u8)"};
  if (g.random.percent(40)) return parseType(g.random.pick(kThemes));
  Type type = chooseSubjectType(g, kShow);
  const bool wantsCounted = has(type, kFixedSize) && g.random.percent(50);
  return wantsCounted ? tupleType({type, kString}) : type;
}

Signature drillSignature(Generator& g, const Type& theme) {
  Signature signature{.name = g.itemName("drill"), .parameters = {{theme}}, .result = kUnit};
  Type second = theme;
  if (theme->kind == Kind::Parameter) {
    signature.generics = {theme};
    if (g.random.percent(50))
      second = signature.generics.emplace_back(parameterType("U", theme->bounds));
  }
  signature.parameters.push_back({second});
  if (second == theme && g.random.percent(55)) {
    const Type third = relativeOf(g, theme);
    signature.parameters.push_back({g.random.percent(60) ? lentType(third) : third});
  }
  if (second == theme && g.random.percent(50)) signature.result = relativeOf(g, theme);
  return signature;
}

Code drillBody(Generator& g, const Signature& signature) {
  Code lines;
  g.frame.linesLeft = g.random.between(10, 22);
  while (g.frame.linesLeft > 0) lines += statement(g);
  const Code result =
      signature.result == kUnit ? "" : expression(g, expected(signature.result)) + "\n";
  return cat({lines, showVariables(g, 0), result});
}

// A block that makes the arguments, and shows what has become of some of them.
Code callOfDrill(Generator& g, const Recipe& drill, const Type& theme, const Type& second) {
  const Scoped frame(g.frame, Frame{.depth = 1, .runsOnce = true, .theme = theme});
  Recipe call = drill;
  call.isClosed = true;
  const Bindings types = {{parameterType("T", 0), theme}, {parameterType("U", 0), second}};
  call.result = substitute(call.result, types);
  Code lines;
  for (Hole& hole : call.holes) {
    hole.type = substitute(hole.type, types);
    if (hole.kind == HoleKind::Value) hole.kind = HoleKind::Fresh;
    if (hole.kind != HoleKind::Place && (hole.kind != HoleKind::Fresh || g.random.percent(80)))
      continue;
    const Code value = construct(g, expected(hole.type));
    lines += cat(
        {"let mut ", declare(g, hole.type, true).name, ": ", hole.type->name, " = ", value, ";\n"});
  }
  lines += followAsStatement(g, call);
  lines += showVariables(g, 0);
  return lineCount(lines) == 1 && !lines.starts_with("let ") ? lines : braced(lines) + "\n";
}

}  // namespace

Code drill(Generator& g) {
  const bool isGeneric = g.random.percent(35);
  const Types instances = isGeneric ? Types{chooseTheme(g), chooseTheme(g)} : Types{chooseTheme(g)};
  const Type theme = isGeneric ? parameterType("T", kShow) : instances.front();
  const Scoped features(g.features, drillFeatures(g));
  const Scoped depth(g.expressionDepth, 1);
  Signature signature = drillSignature(g, theme);
  BodyWriter body = g.random.percent(isGeneric ? 50 : 30) ? makeRecursive(g, signature) : drillBody;
  Recipe recipe = callRecipe(signature, signature.name);
  g.itemLinesLeft = kItemLinesOfADrill;
  g.addItem(writeFunction(g, signature, {}, recipe.effort, [&](Generator&, const Signature&) {
    g.frame.theme = theme;
    return body(g, signature);
  }));
  recipe.effort = {};
  Code calls;
  for (std::size_t i = 0; i < instances.size(); ++i)
    calls += callOfDrill(g, recipe, instances[i], instances[instances.size() - 1 - i]);
  return calls;
}

}  // namespace sprout::difftest::generate
