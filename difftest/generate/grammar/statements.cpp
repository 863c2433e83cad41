#include <algorithm>

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

constexpr int kDeepestBlock = 4;

Code bindValue(Generator& g, const Code& value, const Type& type, std::string_view annotation) {
  std::optional<std::size_t> shadowed;
  if (g.random.percent(6)) {
    for (const std::size_t index : usableVariables(g, Access::Read)) {
      if (!g.scope[index].isKept) shadowed = index;
    }
  }
  Variable& variable = g.scope.declare(type, g.random.percent(60));
  if (shadowed) {
    variable.shadows = shadowed;
    variable.name = g.scope[*shadowed].name;
    ++g.scope[*shadowed].hidden;
  }
  return cat(
      {"let ", variable.isMutable ? "mut " : "", variable.name, annotation, " = ", value, ";\n"});
}

Code letOfChosenType(Generator& g) {
  const Type type = chooseType(g);
  const Want want{type, g.random.percent(65) ? Typing::FromContext : Typing::Own};
  const Code value =
      type->kind > Kind::String && g.random.percent(50) ? construct(g, want) : expression(g, want);
  if (want.typing == Typing::Own) return bindValue(g, value, type, "");
  if (type->hasParameter || !g.sometimes(Feature::Modules, 5)) {
    return bindValue(g, value, type, ": " + type->name);
  }
  const Code alias = g.items.freshName("Alias");
  g.items.add(cat({"type ", alias, " = ", type->name, ";"}));
  return bindValue(g, value, type, ": " + alias);
}

Code letOfBuiltIn(Generator& g) {
  const auto depth = g.with(&Context::depth, g.context().depth - 1);
  const TypedCode value = builtInExpression(g, {});
  return value.type ? letStatement(g, value) : "";
}

// A second owner, so that the next change must copy.
Code letOfCopy(Generator& g) {
  const auto place = findPlace(g, Access::Read, [&](const Type& type) {
    return g.context().focusType || !has(type, kFixedSize);
  });
  if (!place || !place->checks.empty()) return {};
  if (g.random.percent(70)) g.scope[place->variable].wasRead = false;
  return letStatement(g, {place->code, place->type});
}

Code letSmall(Generator& g) {
  const Type type = chooseType(g, kInteger);
  const Code value = cat({"black_box(", smallInteger(g, {type}), ")"});
  Variable& variable = g.scope.declare(type);
  variable.isSmall = true;
  return cat({"let ", variable.name, " = ", value, ";\n"});
}

// `place = f(place)`, which must copy nothing and yet leave every other owner alone.
Code updateThroughCall(Generator& g) {
  const auto place =
      findPlace(g, Access::Write, [](const Type& type) { return type->kind >= Kind::String; });
  if (!place || !place->checks.empty() || !has(place->type, kNoRecursion)) return {};
  const auto depth = g.with(&Context::depth, 0);
  const Code value = call(g, place->type).code;
  return value.empty() ? "" : cat({place->code, " = ", value, ";\n"});
}

Code callOfVariable(Generator& g) {
  for (const std::size_t index : usableVariables(g, Access::Read)) {
    const Variable& variable = g.scope[index];
    if (variable.type->kind == Kind::Function) {
      const bool isHandedOn =
          variable.type->arguments.size() == 1 && has(variable.type->arguments.back(), kShow);
      if (isHandedOn && g.random.percent(35)) return cat({"repeated(", variable.name, ", 2);\n"});
      return instantiateStatement(g, valueCall(variable.type, variable.name));
    }
  }
  return {};
}

// A closure that gives back what it has captured, for later statements to call after they have
// changed the originals.
Code letCapturingClosure(Generator& g) {
  const std::size_t most = g.random.between(1, 3);
  Types types;
  std::vector<Code> names;
  for (const std::size_t index : usableVariables(g, Access::Read)) {
    const Variable& variable = g.scope[index];
    if (names.size() == most || !has(variable.type, kShow)) continue;
    types.push_back(variable.type);
    names.push_back(variable.name);
  }
  if (names.empty()) return {};
  return letStatement(g, {"|| " + tupleOf(names), functionType({}, tupleType(types))});
}

// For a plain `&mut` binding this is the only way to drop a value that another function owns.
Code overwrite(Generator& g) {
  const auto place =
      findPlace(g, Access::Write, [](const Type& type) { return !has(type, kFixedSize); });
  if (!place || !place->checks.empty()) return {};
  return cat({place->code, " = ", limitedValue(g, expected(place->type)), ";\n"});
}

Code printStatement(Generator& g) {
  return cat({g.random.percent(92) ? "println!(" : "eprintln!(", formatArguments(g), ");\n"});
}

Code ifStatement(Generator& g) {
  const std::size_t scope = g.scope.size();
  Code code = cat({"if ", condition(g), " ", block(g, scope)});
  if (g.random.percent(8)) code += cat({" else if ", condition(g), " ", block(g, scope)});
  if (g.random.percent(25)) code += " else " + block(g, scope);
  return code + "\n";
}

// `let x;`, and a branch or loop that gives it its value.
Code letAssignedLater(Generator& g) {
  const Type type = chooseType(g);
  Variable& variable = g.scope.declare(type, g.random.percent(40));
  const Scoped unassigned(variable.hidden, 1);
  variable.isKept = true;
  const auto assignment = [&] {
    const auto depth = g.with(&Context::depth, 1);
    return cat({variable.name, " = ", expression(g, expected(type)), ";\n"});
  };
  const std::size_t scope = g.scope.size();
  Code lines =
      cat({"let ", variable.isMutable ? "mut " : "", variable.name, ": ", type->name, ";\n"});
  const Code exit = g.sometimes(Feature::Jumps, 40) ? jump(g) : "";
  lines += cat({"if ", condition(g), " {\n", assignment(), blockLines(g, scope, 1), "} else {\n"});
  return cat({lines, exit.empty() ? assignment() : exit + ";\n", "}\n"});
}

Code conditionalJump(Generator& g) {
  const Code exit = jump(g);
  return exit.empty() ? "" : cat({"if ", condition(g), " ", bracedValue(exit + ";"), "\n"});
}

Code lendingLet(Generator& g) {
  const auto place = findPlace(g, Access::Write, [](const Type&) { return true; });
  if (!place || !place->checks.empty()) return {};
  const Scoped lent(g.scope[place->variable].hidden, 1);
  Variable& name = g.scope.declare(place->type, true);
  name.isPart = true;
  Code lines = cat({"let ", name.name, " = &mut ", place->code, ";\n", builtInStatement(g),
                    statements(g, g.random.between(0, 1))});
  ++name.hidden;
  return lines;
}

constexpr Production<Code> kSimpleStatements[] = {
    {Feature::Core, 26, letOfChosenType},
    {Feature::Core, 8, letOfBuiltIn},
    {Feature::Core, 5, letOfCopy},
    {Feature::Core, 36, builtInStatement},
    {Feature::Functions, 12, callStatement},
    {Feature::Functions, 3, updateThroughCall},
    {Feature::Traits, 6, traitCallStatement},
    {Feature::Arithmetic, 2, letSmall},
    {Feature::Arrays, 3, [](Generator& g) { return letFixedArray(g, chooseType(g, 0, 1)); }},
    {Feature::Ownership, 10, letOfCopy},
    {Feature::Ownership, 16, builtInStatement},
    {Feature::Ownership, 12, useOfPart},
    {Feature::Ownership, 6, letUsedOnce},
    {Feature::Ownership, 8, copyThenChangeOriginal},
    {Feature::Closures, 8, callOfVariable},
    {Feature::Patterns, 3, letPattern},
    {Feature::Jumps, 2, conditionalJump},
    {Feature::Formats, 4, printStatement},
    {Feature::Closures, 4, letCapturingClosure},
    {Feature::Closures, 2, chainStatement},
    {Feature::Lending, 3, overwrite},
    {Feature::Panics, 1,
     [](Generator& g) { return instantiateStatement(g, draw(g, panicTemplates())); }},
};

constexpr Production<Code> kNestedStatements[] = {
    {Feature::Core, 5, ifStatement},
    {Feature::Core, 1, [](Generator& g) { return block(g, g.scope.size()) + "\n"; }},
    {Feature::Core, 2, letAssignedLater},
    {Feature::Loops, 14, loopStatement},
    {Feature::Patterns, 3, matchStatement},
    {Feature::Patterns, 2, ifLetStatement},
    {Feature::Lending, 4, lendingMatch},
    {Feature::Lending, 2, lendingLet},
};

}  // namespace

Code statement(Generator& g) {
  g.budget.useLines(1);
  g.charge({.steps = 1});
  if (g.context().focusType && g.random.percent(25))
    g.scope.prefer(g.random.below(g.scope.size() + 1));
  const auto depth =
      g.with(&Context::depth, std::max(g.style().expressionDepth - g.context().nesting / 2, 1));
  const auto notes = g.with(&Context::notesOperands, g.sometimes(Feature::SideEffects, 15));
  const bool mayNest =
      g.context().nesting < kDeepestBlock && g.budget.linesLeft() > 0 && g.scope.size() > 1;
  return mayNest && g.random.percent(24) ? produce(g, kNestedStatements)
                                         : produce(g, kSimpleStatements);
}

Code statements(Generator& g, int count) {
  Code lines;
  for (; count > 0; --count) lines += statement(g);
  return lines;
}

Code blockLines(Generator& g, std::size_t firstVariable, int count) {
  const auto nesting = g.with(&Context::nesting, g.context().nesting + 1);
  g.budget.useLines(1);
  Code lines = cat({statements(g, count), showVariables(g, firstVariable)});
  g.scope.leave(firstVariable);
  return lines;
}

Code block(Generator& g, std::size_t firstVariable) {
  return braced(blockLines(g, firstVariable, g.random.oneOf({1, 1, 1, 2})));
}

Code letFixedArray(Generator& g, const Type& element) {
  const int length = g.random.oneOf({2, 3, 3, 4, 8});
  const auto depth = g.with(&Context::depth, 1);
  std::vector<Code> elements = {limitedValue(g, {element})};
  const bool isRepeated = length > 3 || element->kind > Kind::String;
  while (!isRepeated && std::ssize(elements) < length)
    elements.push_back(leaf(g, expected(element)));
  Variable& variable = g.scope.declare(arrayType(element), true);
  variable.pinned = 1;
  variable.minLength = length;
  return cat({"let mut ", variable.name, " = [", commaList(elements),
              isRepeated ? "; " + std::to_string(length) : "", "];\n"});
}

Code letStatement(Generator& g, const TypedCode& value) {
  return bindValue(g, value.code, value.type, "");
}

}  // namespace sprout::difftest::generate
