// Chains of `map`, `filter` and their like, which an optimiser may fuse only if nobody can tell.

#include "difftest/generate/generator.h"

namespace sprout::difftest::generate {
namespace {

void addCall(Recipe& chain, std::string_view method, const Type& element, const Type& result) {
  chain.text(cat({".", method, "("}))
      .hole(HoleKind::Value, functionType({element}, result))
      .text(")");
}

// Gives the type of the elements after it.
Type addStage(Generator& g, Recipe& chain, const Type& element) {
  const int kind = g.random.between(0, 9);
  if (kind < 3) {
    addCall(chain, kind == 0 ? "take_while" : "filter", element, kBool);
    return element;
  }
  if (kind == 3) {
    chain.text(g.random.oneOf({".rev()", ".skip(1)", ".take(2)"}));
    return element;
  }
  if (kind == 4) {
    chain.text(".enumerate()");
    return tupleType({kI64, element});
  }
  Type next = g.random.percent(40) ? kI64 : chooseType(g, 0, 1);
  addCall(chain, kind == 5 ? "filter_map" : "map", element,
          kind == 5 ? withArguments(parseType("Option<T>"), {next}) : next);
  return next;
}

// Gives the type of the whole.
Type addEnd(Generator& g, Recipe& chain, const Type& element) {
  const int kind = g.random.between(0, 6);
  if (kind < 2) return arrayType(element);
  if (kind == 2) {
    const bool counts = g.random.percent(40);
    addCall(chain, counts ? "count" : g.random.oneOf({"any", "all"}), element, kBool);
    return counts ? kI64 : kBool;
  }
  if (kind < 5) {
    chain.text(element == kI64 ? ".sum()" : ".len()");
    return kI64;
  }
  Type total = chooseType(g, kFixedSize, 1);
  chain.text(".fold(").hole(HoleKind::Receiver, total).text(", ");
  chain.hole(HoleKind::Value, functionType({total, element}, total)).text(")");
  return total;
}

// An i64 made from `x` that may panic for some small values.
Code riskyValue(Generator& g) {
  const Code small = std::to_string(g.random.between(1, 5));
  return g.random.oneOf<Code>({"12 / (x - " + small + ")", "x * (i64::MAX / " + small + ")",
                               "x + (i64::MAX - " + small + ")", "[3, 1, 2, 0][x]", "x << (x * 16)",
                               "x % 7 + " + small, "noted(x)"});
}

}  // namespace

Code riskyChain(Generator& g) {
  std::vector<Code> numbers;
  while (numbers.size() < 4) numbers.push_back(std::to_string(g.random.between(0, 6)));
  Code chain = cat({"black_box([", commaList(numbers), "]).take(4 * past as i64)"});
  for (int stages = g.random.between(1, 3); stages > 0; --stages) {
    const bool filters = g.random.percent(30);
    chain += cat({filters ? ".filter(|x| " : ".map(|x| ", asOperand(riskyValue(g)),
                  filters ? " != 3)" : ")"});
  }
  const Code last = riskyValue(g);
  if (g.random.percent(25))
    return cat({"for x in ", chain, " {\nprintln!(\"{}\", ", last, ");\n}\n"});
  const Code end = g.random.oneOf<Code>({".sum()", ".len()", ".any(|x| x > 2)", ".take(1)",
                                         ".fold(0, |sum, x| sum ^ " + asOperand(last) + ")"});
  return cat({"println!(\"{}\", ", chain, end, ");\n"});
}

Code chainStatement(Generator& g) {
  Recipe chain{.isClosed = true};
  Type element = kI64;
  const auto source =
      findPlace(g, Access::Read, [](const Type& type) { return type->kind == Kind::Array; });
  if (source && source->checks.empty()) {
    chain.text(source->code);
    element = source->type->arguments.front();
  } else {
    chain.text(cat({"(0..", g.random.oneOf({"3", "4", "black_box(5)"}), ")"}));
    addCall(chain, "map", kI64, kI64);
  }
  for (int stages = g.random.between(1, 2); stages > 0; --stages)
    element = addStage(g, chain, element);
  chain.result = addEnd(g, chain, element);
  const Scoped depth(g.frame.depth, 1);
  return followAsStatement(g, chain);
}

}  // namespace sprout::difftest::generate
