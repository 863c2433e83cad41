// A function that takes entries out of maps and puts them back, while the maps and the keys change.
// A store may reuse an earlier lookup, and an entry may move, only if nothing has come between.

#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

// No line leaves a map without one of the keys 0 to 2, so no lookup panics.
Code entryLine(Generator& g, const Code& map, const Code& entry, const Code& key) {
  return g.random.oneOf<Code>({
      "held = " + entry + ";",
      "let mut held = " + entry + ";",
      "let mut held = " + entry + ";",
      "held.push(n);",
      entry + " = held;",
      cat({map, ".insert(", key, ", held);"}),
      cat({entry, " = ", entry, ".concat([n]);"}),
      cat({entry, " = ", entry, ".concat([", entry, ".len()]);"}),
      cat({map, ".remove(", key, "); ", entry, " = [n];"}),
      cat({map, ".retain(|key, _| key < 3);"}),
      "k = (k + 1) % 3;",
      "maps = (maps.1, maps.0);",
      "n += held.len();",
      "if n % 4 == 3 { return n; }",
  });
}

}  // namespace

Code mapEntries(Generator& g) {
  Code body = "let mut held = [n];\n";
  for (int lines = g.random.between(6, 12); lines > 0; --lines) {
    const Code map = g.random.percent(85) ? "maps.0" : "maps.1";
    const Code key = g.random.oneOf({"k", "k", "k", "k", "k", "(k + 1) % 3", "1"});
    const Code line = entryLine(g, map, cat({map, "[", key, "]"}), key);
    const Code head = g.random.oneOf({"", "", "", "", "if n % 2 == 0 ", "for _ in 0..2 "});
    body += (head.empty() || line.starts_with("let ") ? line : head + bracedValue(line)) + "\n";
  }
  const Code name = g.items.freshName("entries");
  const Code maps = g.items.freshName("maps");
  g.items.add(cat({"fn ", name, "(maps: &mut (Map<i64, [i64]>, Map<i64, [i64]>), mut k: i64, ",
                   "mut n: i64) -> i64 ", braced(body + "n\n"), "\n"}));
  return cat({"let mut ", maps, " = (Map::from([7, 0, 8, 9, 1, 6, 2].map(|k| (k, [k]))), ",
              "Map::from([2, 1, 0].map(|k| (k, [-k]))));\n", "for n in 0..3 { println!(\"{} {",
              maps, "}\", ", name, "(&mut ", maps, ", n, n)); }\n"});
}

}  // namespace sprout::difftest::generate
