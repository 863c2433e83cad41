// Loops, the jumps out of them, and the budget that keeps them short.

#include <algorithm>

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

constexpr int kMostStepsOfACall = 500;
constexpr Cost kCostOfWalk{.repeats = kWalkLength, .walks = true};

// While this lives, code runs `cost.repeats` times as often, and jumps may aim here.
class Repetition {
 public:
  Repetition(Generator& g, const Cost& cost, JumpTarget target = {})
      : g_(g),
        repeats_(g.with(&Context::repeats, g.context().repeats * cost.repeats)),
        walking_(g.with(&Context::isWalking, g.context().isWalking || cost.walks)),
        once_(g.with(&Context::runsOnce, g.context().runsOnce && !target.isLoop)) {
    g.charge({.walks = cost.walks});
    target.label = g.scope.freshName("'l");
    g.scope.jumpTargets().push_back(std::move(target));
  }
  Repetition(const Repetition&) = delete;
  ~Repetition() { g_.scope.jumpTargets().pop_back(); }

  // Puts the label in front, if a jump has needed it.
  Code labelled(std::string_view code) const {
    const JumpTarget& target = g_.scope.jumpTargets().back();
    return cat({target.needsLabel ? target.label + ": " : "", code});
  }

  Code loop(std::string_view head, std::size_t scope, std::string_view opening = {}) const {
    const Code lines = blockLines(g_, scope, g_.random.between(1, 4));
    return labelled(cat({head, " {\n", opening, lines, "}\n"}));
  }

 private:
  Generator& g_;
  Scoped<int> repeats_;
  Scoped<bool> walking_;
  Scoped<bool> once_;
};

// 0 if there is no room for a loop.
int chooseRounds(Generator& g) {
  const int most = std::min(kMaxRepeats / g.context().repeats, 4);
  return most < 2 ? 0 : g.random.between(2, most);
}

Variable& declareCounter(Generator& g) {
  Variable& counter = g.scope.declare(kI64);
  counter.name.front() = 'i';
  counter.isSmall = true;
  counter.isKept = true;
  return counter;
}

Code countedFor(Generator& g) {
  const int rounds = chooseRounds(g);
  if (rounds == 0) return {};
  const int start = g.random.oneOf({0, 0, 0, 1, 3});
  const bool isInclusive = g.random.percent(30);
  const Code range = cat({std::to_string(start), isInclusive ? "..=" : "..",
                          std::to_string(start + rounds - (isInclusive ? 1 : 0))});
  const std::size_t scope = g.scope.size();
  const Repetition repetition(g, {.repeats = rounds});
  return repetition.loop(cat({"for ", declareCounter(g).name, " in ", range}), scope);
}

// The end of the range is read only once.
Code forWithChangingEnd(Generator& g) {
  const int rounds = chooseRounds(g);
  if (rounds == 0) return {};
  Variable& end = g.scope.declare(kI64, true);
  const Code name = end.name;
  const std::size_t scope = g.scope.size();
  const Repetition repetition(g, {.repeats = rounds});
  return cat({"let mut ", name, " = black_box(", std::to_string(rounds), "i64);\n",
              repetition.loop(cat({"for ", declareCounter(g).name, " in 0..", name}), scope,
                              name + " -= 1;\n")});
}

// The counter goes up first, so that `continue` cannot skip it.
Code countedWhile(Generator& g) {
  const int rounds = chooseRounds(g);
  if (rounds == 0) return {};
  const Code counter = declareCounter(g).name;
  const Code limit = std::to_string(rounds);
  const Code start = cat({"let mut ", counter, " = 0i64;\n"});
  const Code step = counter + " += 1;\n";
  g.budget.useLines(2);
  const std::size_t scope = g.scope.size();
  const Repetition repetition(g, {.repeats = rounds});
  if (g.random.percent(70))
    return start + repetition.loop(cat({"while ", counter, " < ", limit}), scope, step);
  return start + repetition.loop("loop", scope,
                                 cat({"if ", counter, " == ", limit, " { break; }\n", step}));
}

Code walkingFor(Generator& g) {
  const auto depth = g.with(&Context::depth, 1);
  const TypedCode source = instantiate(g, draw(g, loopSources()), {});
  if (!source.type) return {};
  const std::size_t scope = g.scope.size();
  const Repetition repetition(g, kCostOfWalk);
  const Code element = pattern(g, source.type, {.mayFail = false, .depth = 1});
  return repetition.loop(cat({"for ", element, " in ", asHead(source.code)}), scope);
}

bool isArray(const Type& type) { return type->kind == Kind::Array; }

// The loop whose bounds and uniqueness checks an optimiser wants to hoist.
Code indexingFor(Generator& g) {
  for (const std::size_t index : usableVariables(g, Access::Read)) {
    Variable& array = g.scope[index];
    if (!isArray(array.type)) continue;
    const Scoped pinned(array.pinned, array.pinned + 1);
    const std::size_t scope = g.scope.size();
    const Repetition repetition(g, kCostOfWalk);
    Variable& counter = declareCounter(g);
    counter.isSmall = false;
    counter.indexInto = index;
    const Code range = cat({g.random.oneOf({"0..", "0..", "1.."}), array.name, ".len()"});
    const bool isReversed = g.random.percent(15);
    return repetition.loop(
        cat({"for ", counter.name, " in ", isReversed ? "(" + range + ").rev()" : range}), scope);
  }
  return {};
}

// `for x in &mut xs`, or `while let Some(x) = xs.pop()`.
Code loopOverPlace(Generator& g) {
  const auto place = findPlace(g, Access::Write, isArray);
  if (!place) return {};
  const bool lends = g.random.percent(75);
  Variable& root = g.scope[place->variable];
  const Scoped reserved(lends ? root.hidden : root.frozen, 1);
  const std::size_t scope = g.scope.size();
  const Repetition repetition(g, kCostOfWalk);
  const Code element =
      pattern(g, place->type->arguments.front(),
              {.mayFail = false, .binding = lends ? Binding::Lends : Binding::Copies, .depth = 1});
  const Code head = lends ? cat({"for ", element, " in &mut ", place->code})
                          : cat({"while let Some(", element, ") = ", place->code, ".pop()"});
  return checked(g, place->checks, repetition.loop(head, scope));
}

// `for (key, value) in &mut map`.
Code loopOverLentMap(Generator& g) {
  const auto place = findPlace(g, Access::Write, [](const Type& type) { return is(type, "Map"); });
  if (!place) return {};
  const Scoped lent(g.scope[place->variable].hidden, 1);
  const std::size_t scope = g.scope.size();
  const Repetition repetition(g, kCostOfWalk);
  const Types& parts = place->type->arguments;
  const Code entry =
      tupleOf({pattern(g, parts[0], {.mayFail = false, .depth = 1}),
               pattern(g, parts[1], {.mayFail = false, .binding = Binding::Lends, .depth = 1})});
  return checked(g, place->checks,
                 repetition.loop(cat({"for ", entry, " in &mut ", place->code}), scope));
}

// `while let Cons(x, rest) = list { list = rest; }`, where the cursor may need no count of its own.
Code cursorLoop(Generator& g) {
  const auto place = findPlace(g, Access::Read, [](const Type& type) {
    return type->kind == Kind::Data && type->data->isEnum && !has(type, kNoRecursion);
  });
  if (!place || !place->checks.empty()) return {};
  const std::vector<Variant> variants = variantsOf(place->type);
  const Variant& node = chooseVariant(g, variants);
  const auto link = std::ranges::find(node.fields, place->type);
  if (link == node.fields.end()) return {};
  Variable& cursor = g.scope.declare(place->type);
  cursor.isKept = true;
  const std::size_t scope = g.scope.size();
  std::vector<Code> parts;
  for (const Type& field : node.fields) parts.push_back(g.scope.declare(field).name);
  const Repetition repetition(g, kCostOfWalk);
  return cat({"let mut ", cursor.name, " = ", place->code, ";\n",
              repetition.loop(
                  cat({"while let ", withFields(node, node.path, parts), " = ", cursor.name}),
                  scope, cat({cursor.name, " = ", parts[link - node.fields.begin()], ";\n"}))});
}

constexpr Production<Code> kCountedLoops[] = {
    {Feature::Core, 3, countedFor},
    {Feature::Core, 2, countedWhile},
    {Feature::Ownership, 1, forWithChangingEnd},
};

constexpr Production<Code> kWalkingLoops[] = {
    {Feature::Core, 4, walkingFor},           {Feature::Core, 4, indexingFor},
    {Feature::Core, 3, loopOverPlace},        {Feature::Lending, 2, loopOverLentMap},
    {Feature::RecursiveTypes, 4, cursorLoop},
};

}  // namespace

bool mayRepeat(const Generator& g, const Cost& cost) {
  const Context& here = g.context();
  return here.repeats * cost.repeats <= kMaxRepeats && !(cost.walks && here.isWalking) &&
         here.repeats * cost.steps <= kMostStepsOfACall;
}

Code loopStatement(Generator& g) {
  if (mayRepeat(g, kCostOfWalk) && g.random.percent(60)) return draw(g, kWalkingLoops).make(g);
  return draw(g, kCountedLoops).make(g);
}

Code deepValue(Generator& g) {
  using enum Feature;
  const auto features =
      g.with(&Style::features, Features::only({RecursiveTypes, Strings, Arrays, Options}));
  const auto isChain = [](const Data& data) {
    return data.isEnum && (data.bounds & kNoRecursion) == 0;
  };
  if (std::ranges::none_of(g.items.data(), isChain)) defineData(g);
  const auto data = std::ranges::find_if(g.items.data(), isChain);
  if (data == g.items.data().end()) return {};
  const Type type = dataType(*data, Types(data->generics.size(), kString));
  const std::vector<Variant> variants = variantsOf(type);
  const Variant& node = chooseVariant(g, variants);
  if (std::ranges::count(node.fields, type) == 0) return {};
  // Nothing else may name it, as printing or walking it would take too long.
  const Code name = g.items.freshName("deep");
  const auto depth = g.with(&Context::depth, 0);
  const Code start = limitedValue(g, {type});
  const auto once = g.with(&Context::runsOnce, false);
  bool isLinked = false;
  const Code longer = constructVariant(g, {type}, node, [&](const Want& part) {
    return part.type == type && !std::exchange(isLinked, true) ? name : limitedValue(g, part);
  });
  return cat({"let mut ", name, " = ", start, ";\nfor _ in 0..300 { ", name, " = ", longer,
              "; }\nblack_box(", name, ");\n"});
}

Code loopWithValue(Generator& g, const Want& want) {
  const int rounds = chooseRounds(g);
  if (rounds == 0 || g.budget.linesLeft() < 0 || g.context().nesting > 1) return {};
  const std::size_t scope = g.scope.size();
  const Code counter = declareCounter(g).name;
  g.budget.useLines(5);
  const Repetition repetition(g, {.repeats = rounds}, {.value = want.type});
  const Code exit = cat({"if ", counter, " == ", std::to_string(rounds), " ",
                         bracedValue("break " + asOperand(leaf(g, {want.type})) + ";"), "\n"});
  return braced(cat({"let mut ", counter, " = 0i64;\n",
                     repetition.loop("loop", scope, cat({exit, counter, " += 1;\n"}))}));
}

Code labelledBlock(Generator& g, const Want& want) {
  if (g.budget.linesLeft() < 0 || g.context().nesting > 2) return {};
  const auto nesting = g.with(&Context::nesting, g.context().nesting + 1);
  const std::size_t scope = g.scope.size();
  const Repetition once(g, {}, {.isLoop = false, .value = want.type, .needsLabel = true});
  const Code label = g.scope.jumpTargets().back().label;
  g.budget.useLines(3);
  const Code lines = cat({statement(g), "if ", condition(g), " ",
                          bracedValue(cat({"break ", label, " ", expression(g, {want.type}), ";"})),
                          "\n", expression(g, want), "\n"});
  g.scope.leave(scope);
  return once.labelled(braced(lines));
}

Code jump(Generator& g) {
  std::vector<JumpTarget>& targets = g.scope.jumpTargets();
  if (targets.empty() || (g.context().result && g.random.percent(30))) {
    // A function with a focus type that returned early would waste most of its statements.
    if (!g.context().result ||
        (g.context().focusType && g.budget.linesLeft() > 4 && g.random.percent(70)))
      return {};
    return g.context().result == kUnit ? "return"
                                       : "return " + leaf(g, expected(g.context().result));
  }
  JumpTarget& chosen = g.random.percent(65) ? targets.back() : g.random.pick(targets);
  const bool namesLabel = &chosen != &targets.back() || !chosen.isLoop;
  chosen.needsLabel |= namesLabel;
  const JumpTarget target = chosen;
  const Code label = namesLabel ? " " + target.label : "";
  if (target.isLoop && g.random.percent(55)) return "continue" + label;
  return cat({"break", label, target.value ? " " + asOperand(leaf(g, {target.value})) : ""});
}

}  // namespace sprout::difftest::generate
