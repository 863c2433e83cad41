// `const` items, written when an expression first wants one.

#include <algorithm>

#include "difftest/generate/grammar/grammar.h"
#include "difftest/generate/samples/sample.h"

namespace sprout::difftest::generate {

Code constantUse(Generator& g, const Want& want) {
  const Type& type = want.type;
  if (!has(type, kKnown)) return {};
  const auto existing = std::ranges::find(g.items.constants(), type, &Constant::type);
  if (existing != g.items.constants().end() && g.random.percent(40)) return existing->name;
  if (!g.hasRoomForItem(-6)) return {};
  // Other code adds to an i64 without looking.
  const auto modest = g.with(&Style::avoidsEdges, true);
  Code value = sourceOf(chooseSample(g, type, 2));
  if (type->kind == Kind::Integer) value += g.random.oneOf({"", " / 3", " ^ 5", " % 4 + 1"});
  // One that is built from another.
  const auto part =
      type->kind == Kind::Array
          ? std::ranges::find(g.items.constants(), type->arguments.front(), &Constant::type)
          : g.items.constants().end();
  if (part != g.items.constants().end() && g.random.percent(50)) {
    value = cat({"[", part->name, ", ", part->name, "]"});
  } else if (type->kind == Kind::Array && g.random.percent(55)) {
    value = cat({"[", sourceOf(chooseSample(g, type->arguments.front(), 1)),
                 g.random.oneOf({"; 2]", "; 3]"})});
  } else if (existing != g.items.constants().end() && g.random.percent(25)) {
    value = existing->name;
  }
  const Code name = g.items.freshName("C");
  g.items.add(cat({"const ", name, ": ", type->name, " = ", value, ";"}));
  g.items.define(Constant{name, type});
  return name;
}

}  // namespace sprout::difftest::generate
