#include "difftest/generate/generate.h"

#include <algorithm>

#include "difftest/generate/exercises/exercises.h"
#include "difftest/generate/risks/risks.h"
#include "difftest/support/text.h"

namespace sprout::difftest {
namespace generate {
namespace {

// A long program is a list of parts, each called once, so that no function grows with it.
constexpr int kLinesOfAPart = 200;
// In percent, of a part.
constexpr int kShareOfExercises = 42;
constexpr int kShareOfFreeCode = 28;
// In percent, of its free code. The rest goes on helpers, and on finishing what was begun.
constexpr int kShareOfItems = 35;
constexpr int kShareOfStatements = 42;
constexpr int kLinesForEachRisk = 35;
constexpr int kMostRisks = 8;
constexpr int kChanceOfFinalPanic = 10;

constexpr std::string_view kTrialNumber = "std::env::args().len()";
constexpr std::string_view kTrialTest = "(trial == ";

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

// Takes about `size` lines together with the items that it needs.
Code freeCode(Generator& g, int size) {
  g.frame = {.runsOnce = true};
  g.multiplicationsLeft = kMultiplicationsOfAPart;
  g.itemLinesLeft = size * kShareOfItems / 100;
  const int ownLines = size * kShareOfStatements / 100;
  g.frame.linesLeft = ownLines;
  Code lines = firstVariables(g);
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

Code partBody(Generator& g, int size) {
  g.features = Features(g.random);
  return cat(
      {exercises(g, size * kShareOfExercises / 100), freeCode(g, size * kShareOfFreeCode / 100)});
}

// The risks come first, so that a trial is soon over, unless the program is to end in one.
Code withRisks(Generator& g, const Code& body, int size) {
  const int count = std::clamp(size / kLinesForEachRisk, 1, kMostRisks);
  Code calls;
  for (int trial = 1; trial <= count; ++trial)
    calls += cat({addRisk(g), kTrialTest, std::to_string(trial), ");\n"});
  const Code lines = cat({"let trial = ", kTrialNumber, ";\n", calls});
  return g.random.percent(kChanceOfFinalPanic) ? body + withTrial(lines, count) : lines + body;
}

Code mainFunction(Generator& g, int wholeSize) {
  int size = wholeSize;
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
  lines = withRisks(g, lines, wholeSize);
  if (g.random.percent(94)) return "fn main() " + braced(lines);
  // Statuses from 8 up mean something to the harness.
  if (g.random.percent(50))
    return "fn main() -> i64 " + braced(cat({lines, smallInteger(g, {kI64}), "\n"}));
  const Type result = parseType("Result<(), String>");
  return cat(
      {"fn main() -> ", result->name, " ", braced(cat({lines, leaf(g, expected(result)), "\n"}))});
}

Code withHelpers(Code program) {
  for (const Helper& helper : commonHelpers()) {
    if (program.find(helper.trigger) != Code::npos) program.insert(0, cat({helper.source, "\n\n"}));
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
  return indented(program);
}

int trialsOf(std::string_view program) {
  if (program.find(generate::kTrialNumber) == std::string_view::npos) return 0;
  return static_cast<int>(split(program, generate::kTrialTest).size()) - 1;
}

std::string withTrial(std::string program, int trial) {
  return program.replace(program.find(generate::kTrialNumber), generate::kTrialNumber.size(),
                         generate::cat({"std::hint::black_box(", std::to_string(trial), ")"}));
}

}  // namespace sprout::difftest
