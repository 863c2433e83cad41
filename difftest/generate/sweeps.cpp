// Random expressions seldom bring one operator, one type and one awkward value together. A sweep
// runs several operators over the edges of a type.

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "difftest/generate/known/sample.h"

namespace sprout::difftest::generate {
namespace {

constexpr const char* kComparisons[] = {" < ", " <= ", " > ", " >= ", " == ", " != "};

// In the operations, `{0}` and `{1}` are the variables of the loops.
class Sweep {
 public:
  Sweep(Generator& g, Type type) : g_(g), type_(std::move(type)) {}

  // Some that cannot panic, and the statements that must come before them.
  Code result(Code& statements) {
    const int kind = g_.random.between(0, 9);
    if (kind < 2) return cat({"{0}", g_.random.pick(kComparisons), second()});
    const auto [symbol, operand] = has(type_, kFloat) ? floatOperation() : integerOperation();
    if (kind < 8) return cat({"{0} ", symbol, " ", operand});
    const Code name = "w" + std::to_string(++g_.frame.names);
    const auto [open, close, step] = g_.random.oneOf<std::array<const char*, 3>>(
        {{"", "", ""}, {"[", "]", "[0]"}, {"(true, ", ")", ".1"}});
    statements += cat({"let mut ", name, " = ", open, "{0}", close, ";\n", name, step, " ", symbol,
                       "= ", operand, ";\n"});
    return name + step;
  }

  // Right up to the edge, and no further.
  Code arithmetic() {
    const auto [name, symbol] = g_.random.oneOf<std::pair<const char*, const char*>>(
        {{"add", "+"}, {"sub", "-"}, {"mul", "*"}, {"div", "/"}, {"div", "%"}});
    const Code operand = second();
    return cat({"if {0}.checked_", name, "(", operand, ").is_some() {{ println!(\"{{}}\", {0} ",
                symbol, " ", operand, "); }}\n"});
  }

 private:
  // An optimiser has rules for the neutral numbers.
  Code second() {
    if (g_.random.percent(50)) return "{1}";
    if (g_.random.percent(50)) return sourceOf(chooseSample(g_, type_));
    return cat({g_.random.oneOf(
                    {"0", "0", "1", "2", has(type_, kNeg) || has(type_, kSigned) ? "-1" : "1"}),
                has(type_, kFloat) ? ".0" : ""});
  }

  std::pair<Code, Code> floatOperation() {
    return {g_.random.oneOf({"+", "-", "*", "/", "%"}), second()};
  }

  std::pair<Code, Code> integerOperation() {
    const int kind = g_.random.between(0, 2);
    if (kind == 0) return {g_.random.oneOf({"&", "|", "^"}), second()};
    const int lastBit = widthOf(type_) - 1;
    if (kind == 1) {
      return {g_.random.oneOf({"<<", ">>"}), g_.random.percent(50)
                                                 ? fmt::format("({{1}} & {})", lastBit)
                                                 : decimal(g_.random.between(0, lastBit))};
    }
    const int divisor = g_.random.oneOf({1, 2, 4, 8, 64, 3, 7, 10, has(type_, kSigned) ? -4 : 100});
    return {g_.random.oneOf({"/", "%"}),
            g_.random.percent(20) ? "({1} & 15 | 1)" : decimal(divisor)};
  }

  Generator& g_;
  Type type_;
};

Code allCasts(const Code& value) {
  const auto line = [&](std::initializer_list<const char*> types, const char* widest) {
    std::vector<Code> casts;
    for (const char* type : types) casts.push_back(cat({value, " as ", type, " as ", widest}));
    return cat({"println!(\"{}\", [", commaList(casts), "]);\n"});
  };
  return cat({line({"i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"}, "i64"),
              line({"f32", "f64"}, "f64")});
}

}  // namespace

Code operatorSweep(Generator& g) {
  const Type type = g.random.percent(25) ? anyFloatType(g) : anyIntegerType(g);
  Sweep sweep(g, type);
  Code body;
  std::vector<Code> results;
  for (int line = 0; line < 2; ++line, results.clear()) {
    while (results.size() < 4) results.push_back(sweep.result(body));
    body += cat({"println!(\"{{}} {{}} {{}} {{}}\", ", commaList(results), ");\n"});
  }
  if (has(type, kInteger) && g.random.percent(40)) body += sweep.arithmetic();

  const Code number = g.itemName("");
  const Code edges = "edges" + number;
  std::vector<Code> values;
  std::ranges::transform(chooseSamples(g, type, 9), std::back_inserter(values), sourceOf);
  return cat({"let ",
              edges,
              ": [",
              type->name,
              "] = black_box([",
              commaList(values),
              "]);\n",
              "for a",
              number,
              " in ",
              edges,
              " {\n",
              g.random.percent(50) ? allCasts("a" + number) : "",
              "for b",
              number,
              " in ",
              edges,
              " {\n",
              fmt::format(fmt::runtime(body), "a" + number, "b" + number),
              "}\n}\n"});
}

}  // namespace sprout::difftest::generate
