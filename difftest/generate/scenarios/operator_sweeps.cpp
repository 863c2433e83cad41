// Random expressions seldom bring one operator, one type and one awkward value together. A sweep
// runs several operators over the edges of a type. Engines have special code for where an operand
// lies and where a result goes, so those vary too.

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "difftest/generate/samples/sample.h"
#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

constexpr const char* kComparisons[] = {" < ", " <= ", " > ", " >= ", " == ", " != "};
constexpr int kSweptValues = 9;

// Its function has the parameters `a` and `b`, and holds them again beside bytes that are not zero.
class Sweep {
 public:
  explicit Sweep(Generator& g) : g_(g) {}

  const Type& type() const { return type_; }

  Code definition(const Code& name) {
    Code lines = cat({"let ", g_.random.percent(40) ? "mut " : "",
                      "packed = black_box((255u8, a, b, 255u8));\n", "let items = [b, a, b];\n"});
    for (int count = 0; count < 2; ++count) {
      const std::vector<Code> results = {result(lines), result(lines), result(lines),
                                         result(lines)};
      lines += cat({"println!(\"{} {} {} {}\", ", commaList(results), ");\n"});
    }
    if (has(type_, kInteger) && g_.random.percent(40)) lines += arithmetic();
    if (g_.random.percent(40)) lines += allCasts();
    return cat({"fn ", name, "(a: ", type_->name, ", b: ", type_->name, ", lent: &mut [",
                type_->name, "]) ", braced(lines)});
  }

 private:
  Code first() {
    return g_.random.oneOf({"a", "a", "packed.1", "packed.1", "items[1]", "lent[0]"});
  }

  // An optimiser has rules for the neutral numbers.
  Code second() {
    if (g_.random.percent(55))
      return g_.random.oneOf({"b", "b", "packed.2", "items[0]", "lent[1]"});
    if (g_.random.percent(50)) return sourceOf(chooseSample(g_, type_));
    const bool hasSign = has(type_, kSigned) || has(type_, kFloat);
    return cat({g_.random.oneOf({"0", "0", "1", "2", hasSign ? "-1" : "1"}),
                has(type_, kFloat) ? ".0" : ""});
  }

  // One that cannot panic. It adds the statements that must come before it.
  Code result(Code& statements) {
    const int kind = g_.random.between(0, 9);
    if (kind < 2) return delivered(cat({first(), g_.random.pick(kComparisons), second()}), kBool);
    if (kind < 5) {
      const Type target = g_.random.percent(20) ? anyFloatType(g_) : anyIntegerType(g_);
      return delivered(cat({first(), " as ", target->name}), target);
    }
    const auto [symbol, operand] = has(type_, kFloat) ? floatOperation() : integerOperation();
    if (kind < 8) return delivered(cat({first(), " ", symbol, " ", operand}), type_);
    const Code name = g_.items.freshName("w");
    const auto [value, step] = g_.random.oneOf<std::array<const char*, 2>>(
        {{"a", ""}, {"items", "[1]"}, {"packed", ".1"}});
    statements +=
        cat({"let mut ", name, " = ", value, ";\n", name, step, " ", symbol, "= ", operand, ";\n"});
    return name + (g_.random.percent(70) ? step : "");
  }

  Code delivered(const Code& value, const Type& type) {
    if (type == kBool && g_.random.percent(40)) return cat({"if ", value, " { 'y' } else { 'n' }"});
    if (has(type, kInteger) && g_.random.percent(20))
      return cat({"match ", value, " { 0 => 7, 1 | 2 => 8, 3..=127 => 9, n => n }"});
    return fmt::format(
        fmt::runtime(g_.random.oneOf({"{}", "{}", "{}", "black_box(({}, true)).0",
                                      "black_box((1u8, {})).1", "[{}][0]", "Some({}).unwrap()"})),
        value);
  }

  // Right up to the edge, and no further.
  Code arithmetic() {
    const auto [name, symbol] = g_.random.oneOf<std::pair<const char*, const char*>>(
        {{"add", " + "}, {"sub", " - "}, {"mul", " * "}, {"div", " / "}, {"div", " % "}});
    const Code operand = second();
    return cat({"if a.checked_", name, "(", operand, ").is_some() { println!(\"{}\", ", first(),
                symbol, operand, "); }\n"});
  }

  Code allCasts() {
    const auto line = [&](std::initializer_list<const char*> types, const char* widest) {
      std::vector<Code> casts;
      for (const char* type : types) casts.push_back(cat({first(), " as ", type, " as ", widest}));
      return cat({"println!(\"{}\", [", commaList(casts), "]);\n"});
    };
    return cat({line({"i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"}, "i64"),
                line({"f32", "f64"}, "f64")});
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
                                                 ? fmt::format("(b & {})", lastBit)
                                                 : decimal(g_.random.between(0, lastBit))};
    }
    const int divisor = g_.random.oneOf({1, 2, 4, 8, 64, 3, 7, 10, has(type_, kSigned) ? -4 : 100});
    return {g_.random.oneOf({"/", "%"}), g_.random.percent(20) ? "(b & 15 | 1)" : decimal(divisor)};
  }

  Generator& g_;
  Type type_ = g_.random.percent(25) ? anyFloatType(g_) : anyIntegerType(g_);
};

}  // namespace

Code operatorSweep(Generator& g) {
  Sweep sweep(g);
  const Code name = g.items.freshName("sweep");
  g.items.add(sweep.definition(name));
  std::vector<Code> values;
  std::ranges::transform(chooseSamples(g, sweep.type(), kSweptValues), std::back_inserter(values),
                         sourceOf);
  const Code edges = g.items.freshName("edges");
  return cat({"let ", edges, ": [", sweep.type()->name, "] = black_box([", commaList(values),
              "]);\n", "for a in ", edges, " {\nfor b in ", edges, " {\nlet mut both = [a, b];\n",
              name, "(a, b, &mut both);\n}\n}\n"});
}

}  // namespace sprout::difftest::generate
