// What programs print: their variables as they go out of scope, and formatted text.

#include <algorithm>

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

// Printing a variable is a use, so the use before it is no move. Some must go unprinted.
constexpr int kChanceToShowWhatWasRead = 35;

bool canBeSeen(const Type& type) {
  if (type->kind == Kind::Function) return has(type->arguments.back(), kShow);
  return has(type, kShow) || type->kind == Kind::Opaque;
}

// An expression that can be shown and says something about the place.
Code viewOf(Generator& g, const Place& place) {
  const Type& type = place.type;
  if (has(type, kShow)) return place.code;
  if (is(type, "Cell")) return place.code + ".get()";
  if (type->kind != Kind::Function) return place.code + ".len()";
  const auto depth = g.with(&Context::depth, 0);
  const bool isField = place.code.find('.') != Code::npos;
  return instantiate(g, valueCall(type, isField ? "(" + place.code + ")" : place.code), {}).code;
}

Code showVariable(Generator& g, std::size_t index) {
  const Code name = g.scope[index].name;
  // Showing only a part leaves the others free to be moved out.
  const bool showsPart = g.sometimes(Feature::Ownership, 30);
  if (has(g.scope[index].type, kShow) && name != "self" && !showsPart) {
    return cat({"println!(\"", name, " = {", name, ":?}\");\n"});
  }
  const auto place = findPlaceIn(g, index, canBeSeen);
  const Scoped frozen(g.scope[index].frozen, 1);
  const Code view = place ? viewOf(g, *place) : "";
  if (view.empty()) return {};
  return checked(g, place->checks, cat({"println!(\"", name, ": {:?}\", ", view, ");\n"}));
}

Code formatOptions(Generator& g, const Type& type) {
  const auto maybe = [&](bool allowed, int chance, std::initializer_list<const char*> choices) {
    return allowed && g.random.percent(chance) ? g.random.oneOf(choices) : "";
  };
  Code width = maybe(true, 50, {"1", "4", "7", "12"});
  for (const Variable& variable : g.scope) {
    const bool isUsable = variable.isSmall && variable.hidden == 0 && variable.type == kI64;
    if (isUsable && g.random.percent(25)) width = variable.name + "$";
  }
  const bool isNumber = has(type, kNumber);
  const Code options =
      cat({maybe(!width.empty(), 50, {"<", "^", ">", "*<", "é^", "0>"}), maybe(isNumber, 20, {"+"}),
           maybe(true, 15, {"#"}), maybe(isNumber && !width.empty(), 25, {"0"}), width,
           maybe(has(type, kFloat), 50, {".0", ".1", ".3", ".17"}),
           has(type, kInteger) ? maybe(true, 40, {"x", "X", "b", "o", "e", "?"})
           : isNumber          ? maybe(true, 40, {"?", "e", "E"})
                               : maybe(true, 40, {"?"})});
  return options.empty() ? "" : ":" + options;
}

}  // namespace

Code showVariables(Generator& g, std::size_t firstVariable) {
  Code lines;
  for (std::size_t i = firstVariable; i < g.scope.size(); ++i) {
    const Variable& variable = g.scope[i];
    const bool isDull = variable.wasRead || variable.isSmall || variable.indexInto;
    if (variable.hidden > 0 || (isDull && !g.random.percent(kChanceToShowWhatWasRead))) continue;
    const Code line = showVariable(g, i);
    if (!line.empty()) g.budget.useLines(1);
    lines += line;
  }
  return lines;
}

Code formatArguments(Generator& g) {
  Code format = "\"";
  Code arguments;
  for (int holes = g.random.between(1, 2); holes > 0; --holes) {
    // Text that holds earlier text could double in each round of a loop.
    const Type type = chooseType(g, g.context().runsOnce ? kShow : kShow | kFixedSize, 1);
    const Code value = expression(g, {type});
    const bool isName = std::ranges::count(g.scope, value, &Variable::name) > 0 &&
                        value != "self" && g.random.percent(60);
    format += cat({g.random.oneOf({"", " ", "{{", "=", "}} "}), "{", isName ? value : "",
                   formatOptions(g, type), "}"});
    if (!isName) arguments += ", " + value;
  }
  return cat({format, "\"", arguments});
}

}  // namespace sprout::difftest::generate
