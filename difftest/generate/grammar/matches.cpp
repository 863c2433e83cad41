// `match`, `if let` and `let` with a pattern.

#include <algorithm>

#include <fmt/core.h>

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

bool canBeOpened(const Type& type) {
  return type->kind == Kind::Data || type->kind == Kind::Array ||
         (type->kind == Kind::Tuple && !type->arguments.empty());
}

// A guard may change anything but the variables of its pattern.
Code guard(Generator& g, std::size_t firstBinding) {
  const std::size_t end = g.scope.size();
  for (std::size_t i = firstBinding; i < end; ++i) ++g.scope[i].frozen;
  Code code = " if " + condition(g);
  if (const Code exit = g.sometimes(Feature::Jumps, 35) ? jump(g) : ""; !exit.empty())
    code += cat({g.random.oneOf({" && ", " || "}), "(", exit, ")"});
  for (std::size_t i = firstBinding; i < end; ++i) --g.scope[i].frozen;
  return code;
}

ArmWriter statementArm(Generator& g) {
  return [&g](std::size_t firstBinding) { return block(g, firstBinding); };
}

Code ifLet(Generator& g, const Code& subject, const Type& type, Binding binding) {
  const std::size_t scope = g.scope.size();
  return cat({"if let ", pattern(g, type, {.binding = binding}), " = ", subject, " ",
              block(g, scope), "\n"});
}

}  // namespace

TypedCode chooseSubject(Generator& g) {
  const auto depth = g.with(&Context::depth, std::min(g.context().depth, 1));
  if (g.random.percent(55)) {
    const auto place = findPlace(g, Access::Read, canBeOpened);
    if (place && place->checks.empty()) return {place->code, place->type};
  }
  Type type = chooseType(g);
  // A tuple that exists only here.
  if (g.random.percent(40) || type->kind > Kind::Data || type->kind == Kind::Function) {
    type = tupleType({type, chooseType(g, 0, 1)});
    return {construct(g, {type}), type};
  }
  return {expression(g, {type}), type};
}

Code matchArms(Generator& g, const Type& subject, Binding binding, const ArmWriter& arm) {
  const std::size_t scope = g.scope.size();
  Code arms;
  const auto addArm = [&](const Code& head) {
    g.budget.useLines(1);
    const Code body = arm(scope);
    arms += cat({head, " => ", body, body.starts_with('{') ? "\n" : ",\n"});
    g.scope.leave(scope);
  };
  const std::vector<Variant> variants = variantsOf(subject);
  const bool listsVariants = variants.size() > 1 && g.random.percent(50);
  for (int count = listsVariants ? g.random.between(0, 1) : g.random.oneOf({1, 1, 1, 2, 3});
       count > 0; --count) {
    const int tests = g.scope.patternTests();
    Code head = g.random.percent(30) ? sharedAlternatives(g, subject, binding) : "";
    if (head.empty()) head = pattern(g, subject, {.binding = binding});
    const bool needsGuard = tests == g.scope.patternTests();
    addArm(needsGuard || g.random.percent(listsVariants ? 70 : 25) ? head + guard(g, scope) : head);
  }
  const PatternStyle certain{.mayFail = false, .binding = binding};
  if (!listsVariants) addArm(pattern(g, subject, certain));
  for (std::size_t i = 0; listsVariants && i < variants.size(); ++i) {
    addArm(variantPattern(g, variants[i], certain));
  }
  return braced(arms);
}

Code matchStatement(Generator& g) {
  const TypedCode subject = chooseSubject(g);
  return cat({"match ", asHead(subject.code), " ",
              matchArms(g, subject.type, Binding::Copies, statementArm(g)), "\n"});
}

Code ifLetStatement(Generator& g) {
  const TypedCode subject = chooseSubject(g);
  return ifLet(g, asOperand(subject.code), subject.type, Binding::Copies);
}

Code lendingMatch(Generator& g) {
  const auto place = findPlace(g, Access::Write, canBeOpened);
  if (!place) return {};
  const Scoped lent(g.scope[place->variable].hidden, 1);
  const Code subject = "&mut " + place->code;
  if (g.random.percent(60))
    return checked(g, place->checks, ifLet(g, subject, place->type, Binding::Lends));
  return checked(g, place->checks,
                 cat({"match ", subject, " ",
                      matchArms(g, place->type, Binding::Lends, statementArm(g)), "\n"}));
}

Code wideMatch(Generator& g) {
  const int columns = g.random.between(5, 12);
  std::vector<Code> subject(columns);
  for (int i = 0; i < columns; ++i) subject[i] = cat({"key / ", std::to_string(i + 1), " % 3"});
  // Each column of this arm may bind in two ways, and its guard must be tried with all of them.
  std::vector<Code> overlapping(columns);
  for (int i = 0; i < columns; ++i) overlapping[i] = fmt::format("n{0} @ 0..=1 | n{0} @ 1..=2", i);
  Code arms = tupleOf(overlapping) + " if n0 + n3 == key % 5 => 9,\n";
  for (int arm = g.random.between(3, 7); arm > 0; --arm) {
    std::vector<Code> cells(columns);
    for (Code& cell : cells)
      cell = g.random.oneOf({"_", "_", "_", "0 | 1", "1 | 2", "0 | 2", "1..=2", "0"});
    const bool binds = g.random.percent(30);
    if (binds) g.random.pick(cells) = "n @ (0 | 2)";
    arms +=
        cat({tupleOf(cells), binds ? " if n < key % 4" : "", " => ", std::to_string(arm), ",\n"});
  }
  return cat({"for key in 0..black_box(24) {\nlet arm = match ", tupleOf(subject), " ",
              braced(arms + "_ => 0,\n"), ";\nprint!(\"{arm}\");\n}\n"});
}

Code letPattern(Generator& g) {
  const TypedCode subject = chooseSubject(g);
  const Code exit = g.sometimes(Feature::Jumps, 40) ? jump(g) : "";
  const Code head = cat({"let ", pattern(g, subject.type, {.mayFail = !exit.empty()}), " = "});
  if (exit.empty()) return cat({head, subject.code, ";\n"});
  return cat({head, asOperand(subject.code), " else ", bracedValue(exit + ";"), ";\n"});
}

}  // namespace sprout::difftest::generate
