#include "difftest/generate/generate.h"

#include <algorithm>

#include "difftest/generate/generator.h"
#include "difftest/support/text.h"

namespace sprout::difftest {
namespace generate {
namespace {

// A long program is a list of parts, each called once, so that no function grows with it.
constexpr int kLinesOfAPart = 150;
// In percent. The rest goes on helpers, and on finishing what was begun.
constexpr int kShareOfItems = 35;
constexpr int kShareOfStatements = 42;
constexpr int kMultiplicationsOfAPart = 5;
constexpr int kChanceOfFinalPanic = 13;

// Inputs, hidden from the optimiser, for the rest to work on.
Code firstVariables(Generator& g) {
  Code lines;
  for (int count = g.random.between(2, 4); count > 0; --count) {
    const Type type = chooseType(g);
    const Code value = construct(g, expected(type));
    const Code name = declare(g, type, true).name;
    const bool isHidden = has(type, kNoFunction) && g.random.percent(50);
    lines += cat({"let mut ", name, ": ", type->name, " = ",
                  isHidden ? "black_box(" + value + ")" : value, ";\n"});
  }
  return lines;
}

Code exported(std::string_view items) {
  Code result;
  const Code lines = indented(items);
  for (std::string_view line : linesOf(lines)) {
    const bool startsItem = !line.empty() && line[0] >= 'a' && line[0] <= 'z';
    if (startsItem && !line.starts_with("impl") && !line.starts_with("extern")) result += "pub ";
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    result += cat({line, "\n"});
  }
  return result;
}

// Between two statements of `main` no item is half written, so none depends on a later one.
void endLibrary(Generator& g, int itemLinesOfUser) {
  g.libraryItems = exported(std::exchange(g.items, {}));
  g.writesLibrary = false;
  g.itemLinesLeft = itemLinesOfUser;
}

// The body of a function, which takes about `size` lines together with the items that it needs.
Code partBody(Generator& g, int size) {
  g.frame = {.runsOnce = true};
  g.multiplicationsLeft = kMultiplicationsOfAPart;
  g.itemLinesLeft = size * kShareOfItems / 100;
  const int ownLines = size * kShareOfStatements / 100;
  g.frame.linesLeft = ownLines;
  Code lines = firstVariables(g);
  if (g.sometimes(Feature::Arithmetic, 35)) lines += operatorSweep(g);
  for (int written = 0; written < 2 || g.frame.linesLeft > 0; ++written) {
    lines += statement(g);
    if (g.writesLibrary && g.itemLinesLeft < 5) {
      endLibrary(g, size * kShareOfItems / 200);
      written = -2;
    }
    // Most variables will take a line to show.
    g.frame.linesLeft = ownLines - lineCount(lines) - std::ssize(g.frame.variables) * 2 / 3 +
                        std::max(g.itemLinesLeft, g.itemLinesLeft / 3);
  }
  return lines + showVariables(g, 0);
}

Code finalPanic(Generator& g) {
  if (g.random.percent(50)) return certainOverflow(g);
  if (g.random.percent(35)) return gridKernel(g, Overrun::Yes);
  if (g.random.percent(35)) return riskyChain(g);
  const std::size_t scope = g.frame.variables.size();
  const Code attempt = followAsStatement(g, draw(g, panicRecipes()));
  return g.random.percent(70) ? attempt + showVariables(g, scope) : attempt;
}

Code mainFunction(Generator& g, int size) {
  const bool movesInUser = g.writesLibrary && g.random.percent(50);
  Code lines = g.writesLibrary && !movesInUser ? moveOnlyStatements(g) : "";
  for (; size > kLinesOfAPart * 3 / 2; size -= kLinesOfAPart) {
    const Code name = g.itemName("part");
    g.addItem(cat({"fn ", name, "() ", braced(partBody(g, kLinesOfAPart))}));
    lines += name + "();\n";
  }
  lines += partBody(g, size);
  if (g.writesLibrary) endLibrary(g, 0);
  if (movesInUser) lines += moveOnlyStatements(g);
  if (g.random.percent(kChanceOfFinalPanic)) lines += finalPanic(g);
  if (g.random.percent(94)) return "fn main() " + braced(lines);
  // Statuses from 8 up mean something to the harness.
  if (g.random.percent(50))
    return "fn main() -> i64 " + braced(cat({lines, smallInteger(g, {kI64}), "\n"}));
  const Type result = parseType("Result<(), String>");
  return cat(
      {"fn main() -> ", result->name, " ", braced(cat({lines, leaf(g, expected(result)), "\n"}))});
}

Code withHelpers(Code program) {
  for (const auto helpers : {lawHelpers(), commonHelpers()}) {
    for (const Helper& helper : helpers) {
      if (program.find(helper.trigger) != Code::npos)
        program.insert(0, cat({helper.source, "\n\n"}));
    }
  }
  return program;
}

Code withRequirementsSpelledOut(Code program) {
  for (auto at = program.find(kRequire); at != Code::npos; at = program.find(kRequire, at)) {
    program.replace(at, kRequire.size(), "if !(");
    program.insert(program.find('\n', at), ") { std::process::exit(99); }");
  }
  return program;
}

}  // namespace
}  // namespace generate

std::string generateProgram(std::uint64_t seed, int lines, Dialect dialect) {
  using namespace generate;
  Generator g(seed);
  g.writesLibrary = dialect == Dialect::Interop;
  const Code main = mainFunction(g, lines);
  Code program = withHelpers(g.items + main + "\n");
  if (dialect == Dialect::Interop) {
    program = cat({"// flags: --primitives ", kPrimitivesFile, "\nmod items ",
                   braced(withHelpers(g.libraryItems)), "\n\nuse items::*;\n", program});
  }
  return indented(withRequirementsSpelledOut(program));
}

}  // namespace sprout::difftest
