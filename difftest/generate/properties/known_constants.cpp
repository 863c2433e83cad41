// Properties on what is settled while compiling: the numbers of variants, and constants as
// patterns.

#include <algorithm>
#include <cstdint>
#include <set>

#include "difftest/generate/grammar/grammar.h"
#include "difftest/generate/properties/properties.h"
#include "difftest/generate/samples/sample.h"

namespace sprout::difftest::generate {

Code variantNumberProperty(Generator& g) {
  Code variants;
  Code rows;
  std::set<Integer> taken;
  Integer number = 0;
  for (int index = 0, count = g.random.between(1, 7); index < count; ++index, ++number) {
    const auto isFree = [&] { return !taken.contains(number) && number <= INT64_MAX; };
    const bool isWritten = !isFree() || g.random.percent(50);
    if (isWritten) number = chooseInteger(g, kI64);
    // Each step goes towards the middle, where there is room.
    while (!isFree()) number += number > 1000 ? -1 : 1;
    taken.insert(number);
    variants += cat({variantName(index), isWritten ? " = " + decimal(number) : "", ",\n"});
    rows += cat({"(Code::", variantName(index), ", ", decimal(number), "),\n"});
  }
  const Code narrow = anyIntegerType(g)->name;
  const char* symbol = g.random.oneOf({" < ", " <= ", " > ", " >= ", " == "});
  return addProperty(
      g, "prop_numbers",
      cat({"enum Code ", braced(variants), "\n", g.random.oneOf({"const", "let"}),
           " cases: [(Code, i64)] = [\n", rows, "];\nfor (a, m) in black_box(cases) {\n",
           require(cat({"a as i64 == m && a as ", narrow, " == m as ", narrow})),
           "for (b, n) in cases {\n", require("a.cmp(b) == m.cmp(n)"),
           require(cat({"(a", symbol, "b) == (m", symbol, "n)"})), "}\n}\n"}));
}

Code constantPatternProperty(Generator& g) {
  // What has `Hash` holds no float.
  const Type type = chooseSubjectType(g, kKnown | kHash);
  const Samples samples = chooseSamples(g, type, 5);
  Code constants;
  Code arms;
  Code rows;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const auto first = std::ranges::find_if(
        samples, [&](const Sample& other) { return compare(other, samples[index]) == 0; });
    const bool hasArm = first != samples.begin();
    const Code position = std::to_string(first - samples.begin());
    rows += tupleOf({spellingOf(g, samples[index], Leaves::Hidden), position}) + ",\n";
    if (!hasArm || &*first != &samples[index]) continue;
    constants += cat({"const ROW", position, ": ", type->name, " = ", sourceOf(*first), ";\n"});
    arms += cat({"ROW", position, " => ", position, ",\n"});
  }
  return addProperty(g, "prop_constant_arms",
                     cat({constants, "let cases: [(", type->name, ", i64)] = [\n", rows,
                          "];\nfor (value, arm) in cases {\nlet taken = match value ",
                          braced(arms + "_ => 0,\n"), ";\n", require("taken == arm"), "}\n"}));
}

}  // namespace sprout::difftest::generate
