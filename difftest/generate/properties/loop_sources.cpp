// A `for`, or a call such as `find`, walks many chains of calls without building their arrays. It
// must see what the array would have held.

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
  Code chain = g.random.oneOf({"xs",
                               "xs",
                               "xs",
                               "xs[1..]",
                               "['p', 'q']",
                               "text.chars()",
                               "text.bytes()",
                               "text.char_indices()",
                               "text.lines()",
                               "map.keys()",
                               "map.values()",
                               "map.entries()",
                               "(0..count).to_array()",
                               "xs.windows(2)",
                               "xs.chunks(2)",
                               "text.split(\"é\")",
                               "text.split(\"\")",
                               "text.split('é')",
                               "text.split_whitespace()",
                               "Set::from(xs).to_array()"});
  for (int stages = g.random.between(0, depth); stages > 0; --stages) {
    chain += g.random.percent(25)
                 ? cat({".zip(", chooseChain(g, depth / 2), ")"})
                 : g.random.oneOf({".rev()", ".rev()", ".rev()", ".enumerate()", ".enumerate()",
                                   ".enumerate()", ".skip(1)", ".take(2)"});
  }
  return chain;
}

// A chain that stops early must give what the same call gives on a variable.
Code sameAsOnVariable(Generator& g) {
  const Code chain = chooseChain(g, 2);
  const char* call = g.random.oneOf(
      {".first()", ".last()", ".get(count - 2)", ".len()", ".is_empty()", ".take(count - 2)",
       ".find(|x| x.hash() % 3 == 0)", ".position(|x| x.hash() % 3 == 0)",
       ".any(|x| x.hash() % 5 == 0)", ".all(|x| x.hash() % 5 != 0)",
       ".take_while(|x| x.hash() % 4 != 0)", ".count(|x| x.hash() % 2 == 0)",
       ".find_map(|x| x.show().find(\"1\"))", ".map(|x| x.show())"});
  return require(cat({chain, call, " == { let all = ", chain, "; all", call, " }"}));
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
    lines += sameAsOnVariable(g);
  }
  return addProperty(g, "prop_walks", lines);
}

}  // namespace sprout::difftest::generate
