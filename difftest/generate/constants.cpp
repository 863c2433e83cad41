// `const` items, written when an expression first wants one.

#include <algorithm>

#include "difftest/generate/known/sample.h"

namespace sprout::difftest::generate {

Code constantUse(Generator& g, const Want& want) {
  const Type& type = want.type;
  if (!has(type, kKnown)) return {};
  const auto existing = std::ranges::find(g.constants, type, &Variable::type);
  if (existing != g.constants.end() && g.random.percent(40)) return existing->name;
  if (!g.hasRoomForItem(-6)) return {};
  // Other code adds to an i64 without looking.
  const Scoped modest(g.avoidsEdges, true);
  Code value = sourceOf(chooseSample(g, type, 2));
  if (type->kind == Kind::Integer) value += g.random.oneOf({"", " / 3", " ^ 5", " % 4 + 1"});
  // One that is built from another.
  const auto part = type->kind == Kind::Array
                        ? std::ranges::find(g.constants, type->arguments.front(), &Variable::type)
                        : g.constants.end();
  if (part != g.constants.end() && g.random.percent(50)) {
    value = cat({"[", part->name, ", ", part->name, "]"});
  } else if (type->kind == Kind::Array && g.random.percent(55)) {
    value = cat({"[", sourceOf(chooseSample(g, type->arguments.front(), 1)),
                 g.random.oneOf({"; 2]", "; 3]"})});
  } else if (existing != g.constants.end() && g.random.percent(25)) {
    value = existing->name;
  }
  const Code name = g.itemName("C");
  g.addItem(cat({"const ", name, ": ", type->name, " = ", value, ";"}));
  g.constants.push_back({name, type});
  return name;
}

}  // namespace sprout::difftest::generate
