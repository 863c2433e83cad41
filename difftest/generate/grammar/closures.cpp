// Function values.

#include <algorithm>

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

constexpr std::pair<std::string_view, std::string_view> kMethodValues[] = {
    {"fn(i64) -> i64", "i64::signum"},
    {"fn(i64) -> bool", "|n: i64| n % 2 == 0"},
    {"fn(i64, i64) -> i64", "i64::wrapping_mul"},
    {"fn(String) -> i64", "String::len"},
    {"fn(String) -> String", "String::trim"},
    {"fn(f64) -> f64", "f64::sqrt"},
};

// A constructor, method or generic function that happens to have the type.
Code namedFunction(const Type& type) {
  const Type& result = type->arguments.back();
  const Types parameters(type->arguments.begin(), type->arguments.end() - 1);
  for (const auto& [signature, name] : kMethodValues) {
    if (signature == type->name) return Code(name);
  }
  if (parameters == Types{result}) return cat({"same::<", result->name, ">"});
  if (is(result, "Option") && parameters == result->arguments) {
    return cat({"Option::<", parameters.front()->name, ">::Some"});
  }
  for (const Variant& variant :
       result->arguments.empty() ? variantsOf(result) : std::vector<Variant>{}) {
    if (variant.style == FieldStyle::Positional && variant.fields == parameters)
      return variant.path;
  }
  return {};
}

Code closureParameter(Generator& g, const Type& type, ParameterTypes parameterTypes) {
  const Code name = type->kind == Kind::Lent ? g.scope.declare(type->arguments.front(), true).name
                                             : pattern(g, type, {.mayFail = false, .depth = 1});
  return parameterTypes == ParameterTypes::Written ? cat({name, ": ", type->name}) : name;
}

Code closureBody(Generator& g, const Type& type) {
  const Type& result = type->arguments.back();
  const bool changesSomething = std::ranges::any_of(
      type->arguments, [](const Type& parameter) { return parameter->kind == Kind::Lent; });
  const bool isLong = g.budget.linesLeft() > 0 && g.context().nesting < 4 &&
                      g.random.percent(changesSomething || result == kUnit ? 90 : 20);
  if (!isLong) {
    const auto depth = g.with(
        &Context::depth, g.context().depth == 0 && g.context().nesting < 4 ? 1 : g.context().depth);
    const auto notes = g.with(&Context::notesOperands,
                              g.context().notesOperands || g.sometimes(Feature::SideEffects, 30));
    return expression(g, {result});
  }
  const auto mayReturn = g.with(&Context::result, result);
  g.budget.useLines(2);
  return cat({"-> ", result->name, " {\n", statements(g, g.random.between(1, 2)),
              expression(g, expected(result)), "\n}"});
}

}  // namespace

Code closure(Generator& g, const Type& type, ParameterTypes parameterTypes) {
  if (g.random.percent(25)) {
    if (Code name = namedFunction(type); !name.empty()) return name;
  }
  // A closure that is made in a loop and calls its forerunner twice would take for ever.
  std::vector<Variable*> uncaptured;
  for (Variable& variable : g.scope) {
    if (!g.context().runsOnce && !has(variable.type, kNoFunction)) uncaptured.push_back(&variable);
  }
  for (Variable* variable : uncaptured) ++variable->hidden;

  const std::size_t scope = g.scope.size();
  const auto captures = g.with(&Context::firstWritable, scope);
  const auto result = g.with(&Context::result, {});
  const Scoped targets(g.scope.jumpTargets(), {});
  const auto nesting = g.with(&Context::nesting, g.context().nesting + 1);
  const auto repeats = g.with(&Context::repeats, kMaxRepeats);
  const auto walking = g.with(&Context::isWalking, true);
  const auto once = g.with(&Context::runsOnce, false);
  const auto cost = g.budget.uncharged();
  std::vector<Code> parameters;
  for (std::size_t i = 0; i + 1 < type->arguments.size(); ++i) {
    parameters.push_back(closureParameter(g, type->arguments[i], parameterTypes));
  }
  Code code = cat({"|", commaList(parameters), "| ", closureBody(g, type)});

  g.scope.leave(scope);
  for (Variable* variable : uncaptured) --variable->hidden;
  return code;
}

Template valueCall(const Type& function, std::string_view callee) {
  Signature signature{.result = function->arguments.back()};
  for (std::size_t i = 0; i + 1 < function->arguments.size(); ++i) {
    signature.parameters.push_back({function->arguments[i]});
  }
  Template form = callTemplate(signature, callee);
  if (callee.empty()) {
    form.holes.insert(form.holes.begin(), {HoleKind::Callee, function, std::move(form.start)});
    form.start.clear();
  }
  form.isClosed = true;
  return form;
}

}  // namespace sprout::difftest::generate
