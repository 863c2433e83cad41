// Chains of lazy adapters, with closures whose order of calls shows. A copy of a chain goes on by
// itself, also after the optimiser has taken its struct apart.

#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

// Each closure adds its argument to the checksum in the cell `calls`.
Code noting(const Code& result) {
  return cat({"|x: i64| { calls.set((calls.get() * 31 + x) % 1009); ", result, " }"});
}

Code smallCount(Generator& g) { return g.random.oneOf({"0", "1", "2", "3", "5", "n"}); }

Code finiteSource(Generator& g) {
  return g.random.oneOf<Code>({
      "xs.iter()",
      "xs.iter().rev()",
      "xs[1..].iter()",
      "(0..n + 4).iter()",
      "(-3..9).step_by(2).iter().rev()",
      "(n..).take(9)",
      "xs.iter().cycle().take(11)",
      "Set::from(xs).iter()",
      "Deque::from(xs).iter().rev()",
      "xs.iter().enumerate().skip(1).rev().map(|(i, x)| i * x)",
      "std::iter::successors(Some(n + 1), |x| (x < 200).then(|| x * 3))",
  });
}

// Each takes and gives small numbers.
Code adapter(Generator& g) {
  const Code test = g.random.oneOf({"x % 2 == 0", "x > n", "x != 4", "x < 7"});
  const Code count = smallCount(g);
  return g.random.oneOf<Code>({
      ".map(" + noting("x * 3 % 17 - n") + ")",
      ".map(|x| format!(\"{x}!\")).map(|text| text.len() + n)",
      ".filter(" + noting(test) + ")",
      ".filter_map(" + noting("(" + test + ").then_some(x + 1)") + ")",
      ".take_while(" + noting(test) + ")",
      ".skip_while(" + noting(test) + ")",
      ".flat_map(" + noting("[x; x.rem_euclid(3)]") + ")",
      ".take(" + count + " + 2)",
      ".skip(" + count + ")",
      ".step_by(" + count + " + 1)",
      ".enumerate().map(|(i, x)| x - i)",
      ".zip(xs).map(|(x, y)| x + y)",
      ".chain(xs.take(" + count + "))",
      ".scan(n, |total: &mut i64, x| { total += x; (total < 60).then_some(total) })",
      ".peekable()",
  });
}

// Some advance `items`, and the others walk a copy.
Code consumer(Generator& g) {
  return g.random.oneOf<Code>({
      "items.next()",
      "items.nth(" + smallCount(g) + ")",
      "items.find(" + noting("x % 3 == 0") + ")",
      "items.position(|x| x > n + 2)",
      "items.all(|x| x < 5)",
      "items.sum::<i64>()",
      "items.count()",
      "items.last()",
      "items.max_by_key(|x| x % 4)",
      "items.fold(1, |total, x| (total * 7 + x) % 101)",
      "items.collect::<[i64]>()",
      "items.map(|x| x.to_string()).collect::<String>()",
      "{ let mut total = 0; for x in items { total = total * 2 % 97 + x; } total }",
      "{ let mut total = 0; for x in &mut items { total += x; if x > 3 { break; } } total }",
  });
}

}  // namespace

Code iteratorChains(Generator& g) {
  Code chain = finiteSource(g);
  for (int adapters = g.random.between(1, 4); adapters > 0; --adapters) chain += adapter(g);
  const bool isDynamic = g.random.percent(15);
  Code body = cat({"let calls = Cell::new(0);\nlet mut items",
                   isDynamic ? ": dyn Iterator<Item = i64>" : "", " = ", chain, ";\n"});
  for (int uses = g.random.between(1, 3); uses > 0; --uses)
    body += cat({"println!(\"{} {}\", ", consumer(g), ", calls.get());\n"});
  const Code name = g.items.freshName("chain");
  g.items.add(cat({"fn ", name, "(xs: [i64], n: i64) ", braced(body), "\n"}));
  return cat({"for n in 0..3 { ", name, "([3, 1, 4, 1, 5, 9, 2, 6].take(n * 3 + 1), n); }\n"});
}

}  // namespace sprout::difftest::generate
