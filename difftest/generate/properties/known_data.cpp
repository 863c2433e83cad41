// Properties on a table of values of one type: their text, their JSON and their order. They also
// check literals, constants and layout, as a value that is stored wrongly is shown wrongly.

#include <algorithm>

#include "difftest/generate/grammar/grammar.h"
#include "difftest/generate/properties/properties.h"
#include "difftest/generate/samples/sample.h"

namespace sprout::difftest::generate {
namespace {

constexpr int kRowsOfDataProperty = 7;

// `cases`, as a constant, as a literal or built at run time. `answer` may be null.
Code declareCases(Generator& g, const Samples& samples, std::string (*answer)(const Sample&)) {
  const Leaves leaves = g.random.percent(45) ? Leaves::Hidden : Leaves::Visible;
  const bool isConstant = leaves == Leaves::Visible && g.random.percent(60);
  const bool namesRows = isConstant && g.random.percent(50);
  const Type& type = samples.front().type;
  Code constants;
  Code rows;
  for (const Sample& sample : samples) {
    Code value = spellingOf(g, sample, leaves);
    if (namesRows) {
      const Code name = "ROW" + std::to_string(lineCount(rows));
      constants +=
          cat({"const ", name, ": ", type->name, " = ", std::exchange(value, name), ";\n"});
    }
    rows +=
        (answer != nullptr ? tupleOf({value, generate::quoted(answer(sample))}) : value) + ",\n";
  }
  const Type row = answer != nullptr ? tupleType({type, kString}) : type;
  return cat({constants, isConstant && !namesRows ? "const" : "let", " cases: [", row->name,
              "] = [\n", rows, "];\n"});
}

Code textProperty(Generator& g, std::string (*answer)(const Sample&), std::string_view checks) {
  const Samples samples = chooseSamples(g, chooseSubjectType(g, kKnown), kRowsOfDataProperty);
  return addProperty(
      g, "prop_text",
      cat({declareCases(g, samples, answer), "for (value, text) in cases {\n", checks, "}\n"}));
}

}  // namespace

Code showProperty(Generator& g) { return textProperty(g, shown, require("value.show() == text")); }

Code jsonProperty(Generator& g) {
  const char* const kRoundTrip =
      "let mut again = Ok(value);\nagain = std::json::decode(text);\n"
      "prop_holds(again.map(|back| std::json::encode(back)) == Ok(text) || "
      "text.contains(\"null\"));\n";
  return textProperty(
      g, encoded, g.random.percent(50) ? require("std::json::encode(value) == text") : kRoundTrip);
}

Code orderProperty(Generator& g) {
  const Type type = chooseSubjectType(g, kKnown);
  Samples samples = chooseSamples(g, type, kRowsOfDataProperty);
  std::ranges::stable_sort(samples,
                           [](const Sample& a, const Sample& b) { return compare(a, b) < 0; });
  const auto repeats = std::ranges::unique(
      samples, [](const Sample& a, const Sample& b) { return compare(a, b) == 0; });
  samples.erase(repeats.begin(), repeats.end());

  // `==` finds a NaN equal to nothing, and so do all operators on a bare float.
  const bool holdsNan = std::ranges::any_of(
      samples, [](const Sample& sample) { return shown(sample).find("NaN") != Code::npos; });
  Code checks = require(holdsNan ? "a != b || i == j" : "(a == b) == (i == j)");
  if (g.random.percent(70)) {
    const char* symbol = g.random.oneOf({" < ", " <= ", " > ", " >= "});
    checks += require("a.cmp(b) == i.cmp(j)");
    if (!holdsNan || type->kind != Kind::Float)
      checks += require(cat({"(a", symbol, "b) == (i", symbol, "j)"}));
  }
  return addProperty(g, "prop_order",
                     cat({declareCases(g, samples, nullptr), "for (i, a) in cases.enumerate() {\n",
                          "for (j, b) in cases.enumerate() {\n", checks, "}\n}\n"}));
}

}  // namespace sprout::difftest::generate
