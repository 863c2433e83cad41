#include <algorithm>

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

constexpr int kDeepestBlockInExpression = 2;

Code readPlace(Generator& g, const Want& want) {
  const auto place =
      findPlace(g, Access::Read, [&](const Type& type) { return type == want.type; });
  if (!place || (!place->checks.empty() && g.context().depth < 0)) return {};
  return checked(g, place->checks, place->code, want.type);
}

Code ifExpression(Generator& g, const Want& want) {
  return cat({"if ", condition(g), " ", bracedValue(expression(g, want)), " else ",
              bracedValue(expression(g, expected(want.type)))});
}

Code matchExpression(Generator& g, const Want& want) {
  if (g.budget.linesLeft() < 0) return {};
  const TypedCode subject = chooseSubject(g);
  return cat({"match ", asHead(subject.code), " ",
              matchArms(g, subject.type, Binding::Copies,
                        [&](std::size_t) { return expression(g, want); })});
}

Code patternTest(Generator& g, const Want& want) {
  if (want.type != kBool) return {};
  const TypedCode subject = chooseSubject(g);
  const std::size_t scope = g.scope.size();
  Code test = cat({"matches!(", subject.code, ", ", pattern(g, subject.type, {}), ")"});
  g.scope.leave(scope);
  return test;
}

// Statements inside an operand may change what the other operands read.
Code blockExpression(Generator& g, const Want& want) {
  if (g.context().nesting > kDeepestBlockInExpression || g.budget.linesLeft() < 0) return {};
  const auto nesting = g.with(&Context::nesting, g.context().nesting + 1);
  const std::size_t scope = g.scope.size();
  const Code lines = cat({statements(g, g.random.between(1, 2)), expression(g, want), "\n"});
  g.scope.leave(scope);
  return braced(lines);
}

Code earlyExit(Generator& g, const Want& want) {
  const Code exit = jump(g);
  if (exit.empty()) return {};
  return cat(
      {"if ", condition(g), " ", bracedValue(expression(g, want)), " else ", bracedValue(exit)});
}

Code questionMark(Generator& g, const Want& want) {
  const Type& result = g.context().result;
  if (!result || !(is(result, "Option") || is(result, "Result"))) return {};
  Types arguments = result->arguments;
  arguments.front() = want.type;
  return asReceiver(expression(g, {withArguments(result, arguments)})) + "?";
}

Code callOfValue(Generator& g, const Want& want) {
  for (const std::size_t index : usableVariables(g, Access::Read)) {
    const Variable& variable = g.scope[index];
    if (variable.type->kind == Kind::Function && variable.type->arguments.back() == want.type) {
      return instantiate(g, valueCall(variable.type, variable.name), want.type).code;
    }
  }
  if (!g.random.percent(8)) return {};
  const Type parameter = chooseType(g, kNoFunction, 1);
  return instantiate(g, valueCall(functionType({parameter}, want.type)), want.type).code;
}

Code enumPosition(Generator& g, const Want& want) {
  if (want.type->kind != Kind::Integer) return {};
  for (const Data& data : g.items.data()) {
    const auto isBare = [](const Variant& variant) { return variant.fields.empty(); };
    if (data.isEnum && std::ranges::all_of(data.variants, isBare)) {
      return cat({asOperand(expression(g, {dataType(data, {})})), " as ", want.type->name});
    }
  }
  return {};
}

Code formatted(Generator& g, const Want& want) {
  return want.type == kString ? cat({"format!(", formatArguments(g), ")"}) : "";
}

constexpr Production<Code, const Want&> kExpressionProductions[] = {
    {Feature::Core, 40, readPlace},
    {Feature::Core, 40,
     [](Generator& g, const Want& want) { return builtInExpression(g, want.type).code; }},
    {Feature::Core, 16,
     [](Generator& g, const Want& want) {
       const auto depth = g.with(&Context::depth, g.context().depth + 1);
       return construct(g, want);
     }},
    {Feature::Core, 3, ifExpression},
    {Feature::Functions, 12,
     [](Generator& g, const Want& want) { return call(g, want.type).code; }},
    {Feature::Patterns, 2, matchExpression},
    {Feature::Patterns, 3, patternTest},
    {Feature::SideEffects, 3, blockExpression},
    {Feature::Jumps, 2, earlyExit},
    {Feature::Jumps, 6, questionMark},
    {Feature::Jumps, 1, labelledBlock},
    {Feature::Loops, 1, loopWithValue},
    {Feature::Closures, 12, callOfValue},
    {Feature::Enums, 3, enumPosition},
    {Feature::Formats, 10, formatted},
    {Feature::Constants, 2, constantUse},
};

}  // namespace

Code expression(Generator& g, const Want& want) {
  if (g.context().depth <= 0) return leaf(g, want);
  const auto depth = g.with(&Context::depth, g.context().depth - 1);
  return produce(g, kExpressionProductions, want);
}

Code leaf(Generator& g, const Want& want) {
  if (g.context().notesOperands && has(want.type, kShow) && g.random.percent(70)) {
    const auto once = g.with(&Context::notesOperands, false);
    return cat({"noted(", leaf(g, {want.type}), ")"});
  }
  if (g.context().mayCrossBoundary && want.type == kI64 && g.random.percent(15))
    return "(1 / !past as i64)";
  const auto depth = g.with(&Context::depth, std::min(g.context().depth, -1));
  Code code = g.random.percent(want.type->kind <= Kind::String ? 70 : 85) ? readPlace(g, want) : "";
  if (!code.empty()) return code;
  // A literal lies in static memory, where a wrong count does no harm.
  if (want.type == kString && g.random.percent(g.context().focusType ? 85 : 45))
    return cat({"fresh(", scalarLiteral(g, want), ")"});
  // Hidden from the optimiser, or most of a program would be folded away.
  if (want.type->kind <= Kind::Char && g.random.percent(g.context().focusType ? 35 : 10)) {
    return cat({"black_box(", scalarLiteral(g, {want.type}), ")"});
  }
  return construct(g, want);
}

Code smallInteger(Generator& g, const Want& want) {
  const Type& type = want.type;
  for (const std::size_t index : usableVariables(g, Access::Read)) {
    const Variable& variable = g.scope[index];
    if (variable.isSmall && variable.type == type && g.random.percent(70)) return variable.name;
  }
  if (g.random.percent(50)) return integerLiteral(g.random.between(0, 7), want);
  return cat({"(", asOperand(expression(g, {type})), g.random.oneOf({" & 7)", " & 3)"})});
}

Code condition(Generator& g) {
  const auto depth = g.with(&Context::depth, std::clamp(g.context().depth, 0, 1));
  const Code test = g.random.percent(80) ? builtInExpression(g, kBool).code : "";
  return asHead(test.empty() ? expression(g, {kBool}) : test);
}

}  // namespace sprout::difftest::generate
