// Chains of `map`, `filter` and their like, which an optimiser may fuse only if nobody can tell.

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

void addCall(Template& chain, std::string_view method, const Type& element, const Type& result) {
  chain.text(cat({".", method, "("}))
      .hole(HoleKind::Value, functionType({element}, result))
      .text(")");
}

// Gives the type of the elements after it.
Type addStage(Generator& g, Template& chain, const Type& element) {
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
Type addEnd(Generator& g, Template& chain, const Type& element) {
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

}  // namespace

Code chainStatement(Generator& g) {
  Template chain{.isClosed = true};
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
  const auto depth = g.with(&Context::depth, 1);
  return instantiateStatement(g, chain);
}

}  // namespace sprout::difftest::generate
