// Parallel calls whose tasks print, use cells, nest, and copy and change what they all share. Only
// the `threads` engines run them at the same time.

#include "difftest/generate/samples/sample.h"
#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

Code parallelCall(Generator& g, int depth, Overrun overrun);

// It may use the task's number `n`, and change its own `kept` and `text`.
Code taskLine(Generator& g, int depth) {
  if (depth > 0 && g.random.percent(30)) return parallelCall(g, depth - 1, Overrun::No);
  // Tasks must last long enough to overlap, or a race in the counts would never show.
  if (g.random.percent(20)) return "for _ in 0..20000 { black_box((shared, table)); }\n";
  if (g.random.percent(30)) return "println!(\"{n} {:?}\", kept.first());\n";
  return g.random.oneOf<Code>({
             "kept.swap(0, 1);",
             "eprintln!(\"{n} {}\", text.len());",
             "log.update(|all| all.push(n));",
             "if n % 2 == 1 { text.push_str(log.get().len().to_string()); }",
             "{ let own = Cell::new(kept); own.update(|all| all.reverse()); kept = own.get(); }",
             "kept.push(kept[n % kept.len()]);",
             "kept = kept[1..].concat(kept.take(1));",
             "text = text[n % 3..];",
             "text.push('+');",
             "{ let mut own = table; own.insert(n, kept); kept = own[0]; }",
         }) +
         "\n";
}

Code taskBody(Generator& g, int depth, Overrun overrun, const Code& start, const Code& end) {
  Code lines = start;
  for (int count = g.random.between(1, 3); count > 0; --count) lines += taskLine(g, depth);
  // Each task from the fourth on has a panic of its own.
  if (overrun == Overrun::Yes) lines += "text.push_str([\"!\"; 3][n]);\n";
  return braced(lines + end);
}

Code parallelCall(Generator& g, int depth, Overrun overrun) {
  const auto task = [&](const Code& start) {
    return taskBody(g, depth, overrun, start + "let (mut kept, mut text) = (kept, text);\n",
                    "(kept, text.len())\n");
  };
  const Code count = overrun == Overrun::Yes ? "7" : g.random.oneOf({"2", "3", "5", "9"});
  switch (g.random.between(0, 2)) {
    case 0: return cat({"println!(\"{:?}\", (0..", count, ").par_map(|n| ", task(""), "));\n"});
    case 1:
      return cat({"println!(\"{:?}\", std::thread::join(|| ", task("let n = 1;\n"), ", || ",
                  task("let n = 4;\n"), "));\n"});
    default:
      return braced(cat({"let mut rows = (0..", count, ").map(|n| (n, kept, text[n..]));\n",
                         "rows.par_update(|row| ",
                         taskBody(g, depth, overrun, "let (n, mut kept, mut text) = row;\n",
                                  "row = (n, kept, text);\n"),
                         ");\nprintln!(\"{:?}\", rows.map(|row| (row.1, row.2.len())));\n"})) +
             "\n";
  }
}

}  // namespace

Code parallelCalls(Generator& g, Overrun overrun) {
  const Type type = chooseSubjectType(g, kKnown);
  const auto element = [&] { return builtAtRunTime(chooseSample(g, type, 1)); };
  const Code call = parallelCall(g, 1, overrun);
  return braced(cat({"let shared: [", type->name, "] = [", element(), ", ", element(), "];\n",
                     "let (kept, text) = (shared.repeat(2), \"fern \".repeat(80)[5..]);\n",
                     "let (table, log) = (Map::from([(0, shared)]), Cell::new([0]));\n",
                     overrun == Overrun::Yes ? "if past " + braced(call) + "\n" : call,
                     "println!(\"{} {table:?}\", log.get());\n"})) +
         "\n";
}

}  // namespace sprout::difftest::generate
