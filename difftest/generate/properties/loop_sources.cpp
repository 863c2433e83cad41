// A `for` walks many chains of calls without building their arrays. It must see what the array
// would have held.

#include "difftest/generate/properties/properties.h"
#include "difftest/generate/samples/sample.h"

namespace sprout::difftest::generate {
namespace {

Code chooseRange(Generator& g) {
  Code range = g.random.oneOf({"(1..count)", "(0..=count)", "(-2..5)", "(count..=2)", "(3..3)"});
  while (g.random.percent(55))
    range += g.random.oneOf({".rev()", ".rev()", ".step_by(2)", ".step_by(3)"});
  return range;
}

Code chooseChain(Generator& g, int depth) {
  Code chain = g.random.oneOf({"xs", "xs", "xs", "xs[1..]", "['p', 'q']", "text.chars()",
                               "text.bytes()", "text.char_indices()", "text.lines()", "map.keys()",
                               "map.values()", "map.entries()", "(0..count).to_array()"});
  for (int stages = g.random.between(0, depth); stages > 0; --stages) {
    chain += g.random.percent(25)
                 ? cat({".zip(", chooseChain(g, depth / 2), ")"})
                 : g.random.oneOf({".rev()", ".rev()", ".rev()", ".enumerate()", ".enumerate()",
                                   ".enumerate()", ".skip(1)", ".take(2)"});
  }
  return chain;
}

}  // namespace

Code loopSourceProperty(Generator& g) {
  Code lines = cat({"let (count, text) = black_box((", decimal(g.random.between(1, 6)), ", ",
                    sourceOf(chooseSample(g, kString)), " + \"é\\r\\nb\"));\n",
                    "let mut xs = (0..count).map(|i| i * 10);\n",
                    "let mut map = Map::from([\"a\", \"b\", \"c\", \"d\"].enumerate());\n",
                    "map.remove(count % 5);\n"});
  for (int count = 0; count < 4; ++count) {
    const bool isRange = g.random.percent(20);
    const Code source = isRange ? chooseRange(g) : chooseChain(g, 3);
    const char* extra =
        g.random.oneOf({"", "", " continue;", " xs.reverse();", " xs[0] += 1;", " map.remove(1);"});
    lines += require(
        cat({"{ let (mut xs, mut map, mut seen) = (xs, map, []); for x in ", source,
             " { seen.push(x);", extra, " } seen } == ", source, isRange ? ".to_array()" : ""}));
  }
  return addProperty(g, "prop_walks", lines);
}

}  // namespace sprout::difftest::generate
