// Function values.

#include <algorithm>

#include "difftest/generate/generator.h"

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
  const Code name = type->kind == Kind::Lent ? declare(g, type->arguments.front(), true).name
                                             : pattern(g, type, {.mayFail = false, .depth = 1});
  return parameterTypes == ParameterTypes::Written ? cat({name, ": ", type->name}) : name;
}

Code closureBody(Generator& g, const Type& type) {
  const Type& result = type->arguments.back();
  const bool changesSomething = std::ranges::any_of(
      type->arguments, [](const Type& parameter) { return parameter->kind == Kind::Lent; });
  const bool isLong = g.frame.linesLeft > 0 && g.frame.nesting < 4 &&
                      g.random.percent(changesSomething || result == kUnit ? 90 : 20);
  if (!isLong) {
    const Scoped depth(g.frame.depth,
                       g.frame.depth == 0 && g.frame.nesting < 4 ? 1 : g.frame.depth);
    const Scoped notes(g.frame.notesOperands,
                       g.frame.notesOperands || g.sometimes(Feature::SideEffects, 30));
    return expression(g, {result});
  }
  g.frame.result = result;
  g.frame.linesLeft -= 2;
  return cat({"-> ", result->name, " {\n", statements(g, g.random.between(1, 2)),
              expression(g, expected(result)), "\n}"});
}

}  // namespace

Code closure(Generator& g, const Type& type, ParameterTypes parameterTypes) {
  if (g.random.percent(25)) {
    if (Code name = namedFunction(type); !name.empty()) return name;
  }
  Frame& frame = g.frame;
  // A closure that is made in a loop and calls its forerunner twice would take for ever.
  std::vector<Variable*> uncaptured;
  for (Variable& variable : frame.variables) {
    if (!frame.runsOnce && !has(variable.type, kNoFunction)) uncaptured.push_back(&variable);
  }
  for (Variable* variable : uncaptured) ++variable->hidden;

  const std::size_t scope = frame.variables.size();
  const Scoped captures(frame.firstWritable, scope);
  const Scoped result(frame.result, {});
  const Scoped targets(frame.targets, {});
  const Scoped nesting(frame.nesting, frame.nesting + 1);
  const Scoped repeats(frame.repeats, kMaxRepeats);
  const Scoped walking(frame.isWalking, true);
  const Scoped once(frame.runsOnce, false);
  const Scoped effort(frame.effort, {});
  std::vector<Code> parameters;
  for (std::size_t i = 0; i + 1 < type->arguments.size(); ++i) {
    parameters.push_back(closureParameter(g, type->arguments[i], parameterTypes));
  }
  Code code = cat({"|", commaList(parameters), "| ", closureBody(g, type)});

  leaveScope(g, scope);
  for (Variable* variable : uncaptured) --variable->hidden;
  return code;
}

Recipe valueCall(const Type& function, std::string_view callee) {
  Signature signature{.result = function->arguments.back()};
  for (std::size_t i = 0; i + 1 < function->arguments.size(); ++i) {
    signature.parameters.push_back({function->arguments[i]});
  }
  Recipe recipe = callRecipe(signature, callee);
  if (callee.empty()) {
    recipe.holes.insert(recipe.holes.begin(),
                        {HoleKind::Callee, function, std::move(recipe.start)});
    recipe.start.clear();
  }
  recipe.isClosed = true;
  return recipe;
}

}  // namespace sprout::difftest::generate
