// A function of many short statements on a few values of one type, its focus type. Ordinary code
// spreads over too many types for a value to be copied, changed, lent and used for the last time in
// every order, which is where reference counts and optimisations go wrong.

#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

constexpr int kItemLinesOfStress = 22;

Features stressFeatures(Generator& g) {
  using enum Feature;
  Features features = Features::only({Arrays, Strings, Ownership, Lending});
  for (const Feature feature :
       {Functions, Arithmetic, Options, Closures, Recursion, Patterns, Loops, Jumps, SideEffects})
    features.emphasise(feature, g.random.oneOf({0, 1, 1, 3}));
  features.emphasise(Constants, g.random.oneOf({0, 0, 0, 9}));
  return features;
}

Type chooseFocusType(Generator& g) {
  // The last two are too large for registers.
  constexpr const char* kFocusTypes[] = {"i64",
                                         "i64",
                                         "String",
                                         "[i64]",
                                         "([i64], i64)",
                                         "Result<String, i64>",
                                         "(String, [u8], String)",
                                         "(u8, i64, i64, f64, i64, u8, i64, i64, i32)",
                                         "(i64, String, u8, u8, u8, u8, u8, u8, u8)"};
  if (g.random.percent(40)) return parseType(g.random.pick(kFocusTypes));
  Type type = chooseSubjectType(g, kShow);
  const bool wantsCounted = has(type, kFixedSize) && g.random.percent(50);
  return wantsCounted ? tupleType({type, kString}) : type;
}

Signature stressSignature(Generator& g, const Type& focusType) {
  Signature signature{
      .name = g.items.freshName("stress"), .parameters = {{focusType}}, .result = kUnit};
  Type second = focusType;
  if (focusType->kind == Kind::Parameter) {
    signature.generics = {focusType};
    if (g.random.percent(50))
      second = signature.generics.emplace_back(parameterType("U", focusType->bounds));
  }
  signature.parameters.push_back({second});
  if (second == focusType && g.random.percent(55)) {
    const Type third = relativeOf(g, focusType);
    signature.parameters.push_back({g.random.percent(60) ? lentType(third) : third});
  }
  if (second == focusType && g.random.percent(50)) signature.result = relativeOf(g, focusType);
  return signature;
}

Code stressBody(Generator& g, const Signature& signature) {
  Code lines;
  g.budget.allow(g.random.between(10, 22));
  while (g.budget.linesLeft() > 0) lines += statement(g);
  const Code result =
      signature.result == kUnit ? "" : expression(g, expected(signature.result)) + "\n";
  return cat({lines, showVariables(g, 0), result});
}

// A block that makes the arguments, and shows what has become of some of them.
Code callOfStress(Generator& g, const Template& stress, const Type& focusType, const Type& second) {
  const auto function = g.enterFunction({.depth = 1, .runsOnce = true, .focusType = focusType});
  Template call = stress;
  call.isClosed = true;
  const Bindings types = {{parameterType("T", 0), focusType}, {parameterType("U", 0), second}};
  call.result = substitute(call.result, types);
  Code lines;
  for (Hole& hole : call.holes) {
    hole.type = substitute(hole.type, types);
    if (hole.kind == HoleKind::Value) hole.kind = HoleKind::Fresh;
    if (hole.kind != HoleKind::Place && (hole.kind != HoleKind::Fresh || g.random.percent(80)))
      continue;
    const Code value = construct(g, expected(hole.type));
    lines += cat({"let mut ", g.scope.declare(hole.type, true).name, ": ", hole.type->name, " = ",
                  value, ";\n"});
  }
  lines += instantiateStatement(g, call);
  lines += showVariables(g, 0);
  return lineCount(lines) == 1 && !lines.starts_with("let ") ? lines : braced(lines) + "\n";
}

}  // namespace

Code ownershipStress(Generator& g) {
  const bool isGeneric = g.random.percent(35);
  const Types instances =
      isGeneric ? Types{chooseFocusType(g), chooseFocusType(g)} : Types{chooseFocusType(g)};
  const Type focusType = isGeneric ? parameterType("T", kShow) : instances.front();
  const auto features = g.with(&Style::features, stressFeatures(g));
  const auto depth = g.with(&Style::expressionDepth, 1);
  Signature signature = stressSignature(g, focusType);
  BodyWriter body =
      g.random.percent(isGeneric ? 50 : 30) ? makeRecursive(g, signature) : stressBody;
  Template form = callTemplate(signature, signature.name);
  g.items.allow(kItemLinesOfStress);
  g.items.add(writeFunction(g, signature, {}, form.cost, [&](Generator&, const Signature&) {
    const auto focus = g.with(&Context::focusType, focusType);
    return body(g, signature);
  }));
  form.cost = {};
  Code calls;
  for (std::size_t i = 0; i < instances.size(); ++i)
    calls += callOfStress(g, form, instances[i], instances[instances.size() - 1 - i]);
  return calls;
}

}  // namespace sprout::difftest::generate
