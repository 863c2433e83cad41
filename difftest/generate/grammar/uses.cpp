// Short runs of statements in which a value is used after something has tempted an optimiser to
// move it, borrow it or compute it later.

#include <fmt/core.h>

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

bool canBeShown(const Type& type) { return has(type, kShow); }

// Puts a statement in a branch or a loop.
Code onSomePath(Generator& g, const Code& line) {
  switch (g.random.between(0, 3)) {
    case 0: return cat({"if black_box(true) { ", line, " }\n"});
    case 1: return cat({"if black_box(false) { print!(\"-\"); } else { ", line, " }\n"});
    case 2: return cat({"match black_box(1) { 0 => print!(\"-\"), _ => { ", line, " } }\n"});
    default: return cat({"for _ in 0..black_box(2) { ", line, " }\n"});
  }
}

}  // namespace

// It takes whatever part comes first, where a template would want a type.
Code useOfPart(Generator& g) {
  const auto place = findPlace(g, Access::Read, canBeShown);
  if (!place) return {};
  const auto use = [&] {
    return cat({g.random.percent(65) ? "spent(" : "println!(\"{:?}\", ", place->code, ");"});
  };
  return checked(g, place->checks,
                 cat({use(), "\n", g.random.percent(30) ? onSomePath(g, use()) : ""}));
}

Code letUsedOnce(Generator& g) {
  const TypedCode value = g.random.percent(50) ? builtInExpression(g, {}) : builtInChange(g);
  if (!value.type || !canBeShown(value.type)) return {};
  const Code name = g.scope.freshName("once");
  const Code between = g.random.percent(50) ? builtInStatement(g) : "";
  const Type other = chooseType(g, kShow);
  const Code use = value.type == kI64 && other == kI64
                       ? cat({asOperand(leaf(g, {other})), " ^ ", name})
                       : tupleOf({leaf(g, {other}), name});
  return cat({"let ", name, " = ", value.code, ";\n", between, "spent(", use, ");\n"});
}

Code copyThenChangeOriginal(Generator& g) {
  const auto place = findPlace(g, Access::Write, canBeShown);
  if (!place || !place->checks.empty()) return {};
  const Code name = g.scope.freshName("held");
  const auto [holder, use] =
      g.random.oneOf<std::pair<const char*, const char*>>({{"{}", "spent({});"},
                                                           {"{}", "println!(\"{{:?}}\", {});"},
                                                           {"({}, 1)", "spent({}.0);"},
                                                           {"[{}]", "spent({}[0]);"},
                                                           {"|| {}", "spent({}());"},
                                                           {"|| {}", "repeated({}, 3);"}});
  const auto preference = g.scope.preferring(place->variable);
  const Code change =
      g.random.percent(50)
          ? builtInStatement(g)
          : cat({place->code, " = ", limitedValue(g, expected(place->type)), ";\n"});
  const Code useOfCopy = fmt::format(fmt::runtime(use), name);
  return cat({"let ", name, " = ", fmt::format(fmt::runtime(holder), place->code), ";\n", change,
              g.random.percent(25) ? onSomePath(g, useOfCopy) : useOfCopy + "\n"});
}

}  // namespace sprout::difftest::generate
