#include "difftest/generate/generate.h"

#include <algorithm>

#include "difftest/generate/boundaries/boundaries.h"
#include "difftest/generate/rules/rules.h"
#include "difftest/generate/scenarios/scenarios.h"
#include "difftest/support/text.h"

namespace sprout::difftest {
namespace generate {
namespace {

// A long program is a list of parts, each called once, so that no function grows with it.
constexpr int kLinesOfAPart = 200;
// In percent, of a part.
constexpr int kShareOfScenarios = 34;
constexpr int kShareOfRandomCode = 28;
// In percent, of its random code. The rest goes on helpers, and on finishing what was begun.
constexpr int kShareOfItems = 35;
constexpr int kShareOfStatements = 42;

// Of a program of properties. The rest goes on helpers.
constexpr int kShareOfProperties = 65;
constexpr int kLinesForEachBoundary = 35;
constexpr int kMostBoundaries = 8;
constexpr int kChanceOfFinalPanic = 10;

constexpr std::string_view kBoundaryNumber = "std::env::args().len()";
constexpr std::string_view kBoundaryTest = "(boundary == ";

// Inputs, hidden from the optimiser, for the rest to work on.
Code firstVariables(Generator& g) {
  Code lines;
  for (int count = g.random.between(2, 4); count > 0; --count) {
    const Type type = chooseType(g);
    const Code value = construct(g, expected(type));
    const Code name = g.scope.declare(type, true).name;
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

// Takes about `size` lines together with the items that it needs.
Code randomStatements(Generator& g, int size) {
  g.items.allow(size * kShareOfItems / 100);
  const int ownLines = size * kShareOfStatements / 100;
  g.budget.allow(ownLines);
  Code lines = firstVariables(g);
  for (int written = 0; written < 2 || g.budget.linesLeft() > 0; ++written) {
    g.random.beginSection();
    lines += statement(g);
    if (g.items.isForLibrary() && g.items.linesLeft() < 5) {
      // Between two statements of `main`, no item is half written.
      g.items.endLibrary();
      g.items.allow(size * kShareOfItems / 200);
      written = -2;
    }
    // Most variables will take a line to show.
    g.budget.allow(ownLines - lineCount(lines) - std::ssize(g.scope) * 2 / 3 +
                   std::max(g.items.linesLeft(), g.items.linesLeft() / 3));
  }
  return lines + showVariables(g, 0);
}

Code partBody(Generator& g, int size) {
  return cat({scenarios(g, size * kShareOfScenarios / 100),
              randomStatements(g, size * kShareOfRandomCode / 100)});
}

// The boundary tests come first, so that a run that crosses one is soon over, unless the program is
// to end in one.
Code withBoundaryTests(Generator& g, const Code& body, int size) {
  const int count = std::clamp(size / kLinesForEachBoundary, 1, kMostBoundaries);
  Code calls;
  for (int boundary = 1; boundary <= count; ++boundary)
    calls += cat({addBoundaryTest(g), kBoundaryTest, std::to_string(boundary), ");\n"});
  const Code lines = cat({"let boundary = ", kBoundaryNumber, ";\n", calls});
  return g.random.percent(kChanceOfFinalPanic) ? body + crossingBoundary(lines, count)
                                               : lines + body;
}

Code wholeMain(Generator& g, int wholeSize) {
  int size = wholeSize;
  const bool movesInUser = g.items.isForLibrary() && g.random.percent(50);
  Code lines = g.items.isForLibrary() && !movesInUser ? moveOnlyStatements(g) : "";
  for (; size > kLinesOfAPart * 3 / 2; size -= kLinesOfAPart) {
    const Code name = g.items.freshName("part");
    const auto features = g.with(&Style::features, Features(g.random));
    const auto function = g.enterFunction({.runsOnce = true});
    g.items.add(cat({"fn ", name, "() ", braced(partBody(g, kLinesOfAPart))}));
    lines += name + "();\n";
  }
  const auto features = g.with(&Style::features, Features(g.random));
  const auto function = g.enterFunction({.runsOnce = true});
  lines += partBody(g, size);
  if (g.items.isForLibrary()) {
    g.items.endLibrary();
    g.items.allow(0);
  }
  if (movesInUser) lines += moveOnlyStatements(g);
  lines = withBoundaryTests(g, lines, wholeSize);
  if (g.random.percent(94)) return "fn main() " + braced(lines);
  // Statuses from 8 up mean something to the harness.
  if (g.random.percent(50))
    return "fn main() -> i64 " + braced(cat({lines, smallInteger(g, {kI64}), "\n"}));
  const Type result = parseType("Result<(), String>");
  return cat(
      {"fn main() -> ", result->name, " ", braced(cat({lines, leaf(g, expected(result)), "\n"}))});
}

Code parallelMain(Generator& g, int size) {
  constexpr int kEmphasis = 8;
  Features chosen(g.random);
  chosen.emphasise(Feature::Parallel, kEmphasis);
  for (const Feature needed : {Feature::Closures, Feature::Arrays, Feature::SideEffects})
    chosen.emphasise(needed, 1);
  const auto features = g.with(&Style::features, chosen);
  const auto function = g.enterFunction({.runsOnce = true});
  Code lines = randomStatements(g, size);
  if (g.random.percent(kChanceOfFinalPanic))
    return cat({lines, "let past = true;\n", parallelCalls(g, Overrun::Yes)});
  return lines + parallelCalls(g, Overrun::No);
}

Code mainFunction(Generator& g, const ProgramShape& shape) {
  if (shape.content == Content::Everything) return wholeMain(g, shape.lines);
  if (shape.content == Content::Parallel)
    return "fn main() " + braced(parallelMain(g, shape.lines));
  const auto function = g.enterFunction({.runsOnce = true});
  if (shape.content == Content::Properties)
    return "fn main() " + braced(propertiesOnly(g, shape.lines * kShareOfProperties / 100));
  const Code lines = g.random.percent(25) ? withBoundaryTests(g, "", 1) : stressScenario(g);
  return "fn main() " + braced(lines);
}

}  // namespace
}  // namespace generate

std::string generateProgram(Random& random, const ProgramShape& shape) {
  using namespace generate;
  Generator g(random);
  if (shape.dialect == Dialect::Interop) g.items.beginLibrary();
  const Code main = mainFunction(g, shape);
  Code program = withHelpers(g.items.text() + main + "\n");
  if (shape.dialect == Dialect::Interop) {
    program =
        cat({"// flags: --primitives ", kPrimitivesFile, "\nmod items ",
             braced(withHelpers(exported(g.items.libraryText()))), "\n\nuse items::*;\n", program});
  }
  return indented(program);
}

std::string generateProgram(std::uint64_t seed, int lines, Dialect dialect) {
  Random random(seed);
  return generateProgram(random, {.lines = lines, .dialect = dialect});
}

std::vector<std::string> generateRuleCases(Random& random, int lines) {
  using namespace generate;
  std::vector<std::string> cases;
  do {
    cases.push_back(
        indented(cat({"mod case", decimal(cases.size()), " ", braced(ruleCase(random)), "\n"})));
    lines -= lineCount(cases.back());
  } while (lines > 0);
  return cases;
}

int boundaryCount(std::string_view program) {
  if (program.find(generate::kBoundaryNumber) == std::string_view::npos) return 0;
  return static_cast<int>(split(program, generate::kBoundaryTest).size()) - 1;
}

std::string crossingBoundary(std::string program, int boundary) {
  return program.replace(program.find(generate::kBoundaryNumber), generate::kBoundaryNumber.size(),
                         generate::cat({"std::hint::black_box(", std::to_string(boundary), ")"}));
}

}  // namespace sprout::difftest
