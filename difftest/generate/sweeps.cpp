// Random expressions seldom bring one operator, one type and one awkward value together. A sweep
// runs several operators over the edges of a type, and an overflow is aimed just past one.

#include <array>

#include <fmt/core.h>

#include "difftest/generate/generator.h"

namespace sprout::difftest::generate {
namespace {

constexpr const char* kIntegerTypes[] = {"i8", "i16", "i32", "i64", "i64",
                                         "u8", "u16", "u32", "u64"};
constexpr const char* kComparisons[] = {" < ", " <= ", " > ", " >= ", " == ", " != "};
constexpr const char* kFloatEdges[] = {"0.0",   "-0.0",      "0.1",        "-1.5",     "2.5",
                                       "255.9", "-129.0",    "16777217.0", "1e19",     "-3e38",
                                       "1e-40", "0.0 / 0.0", "0.0 / 0.0",  "1.0 / 0.0"};

Type anyIntegerType(Generator& g) { return parseType(g.random.pick(kIntegerTypes)); }

// In the operations, `{0}` and `{1}` are the variables of the loops.
class Sweep {
 public:
  Sweep(Generator& g, Type type) : g_(g), type_(std::move(type)) {}

  Code value() {
    if (has(type_, kFloat)) return g_.random.pick(kFloatEdges);
    if (g_.random.percent(60)) return decimal(chooseEdge(g_, type_));
    return decimal(g_.random.between(has(type_, kSigned) ? -19 : 0, 9));
  }

  // Some that cannot panic, and the statements that must come before them.
  Code result(Code& statements) {
    const int kind = g_.random.between(0, 9);
    if (kind < 2) return cat({"{0}", g_.random.pick(kComparisons), second()});
    if (kind < 4) return cast();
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
  Code second() { return g_.random.percent(60) ? "{1}" : asOperand(value()); }

  Code cast() {
    const Code target =
        g_.random.percent(25) ? g_.random.oneOf({"f32", "f64"}) : anyIntegerType(g_)->name;
    return "{0} as " + target;
  }

  std::pair<Code, Code> floatOperation() {
    return {g_.random.oneOf({"+", "-", "*", "/", "%"}), second()};
  }

  std::pair<Code, Code> integerOperation() {
    const int kind = g_.random.between(0, 2);
    if (kind == 0) return {g_.random.oneOf({"&", "|", "^"}), second()};
    const int lastBit = std::stoi(type_->name.substr(1)) - 1;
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

struct Overflow {
  Integer left;
  const char* symbol;
  Integer right;
};

Overflow chooseOverflow(Generator& g, const Type& type) {
  const Integer low = minimumOf(type);
  const Integer high = maximumOf(type);
  const Integer step = g.random.percent(70) ? g.random.between(2, 9) : high / 2;
  const Integer bits = std::stoi(type->name.substr(1));
  std::vector<Overflow> choices = {
      {high - step + 1, "+", step},          {high, "+", 1},
      {low + step - 1, "-", step},           {low, "-", 1},
      {high / step + 1, "*", step},          {step, "*", high / step + 1},
      {step, g.random.oneOf({"/", "%"}), 0}, {step, g.random.oneOf({"<<", ">>"}), bits}};
  if (low < 0) {
    choices.push_back({low, g.random.oneOf({"/", "%", "*", "+"}), -1});
    choices.push_back(
        g.random.oneOf<Overflow>({{low, "negated", 0}, {0, "-", low}, {1, "<<", -1}}));
  }
  return g.random.pick(choices);
}

}  // namespace

Code operatorSweep(Generator& g) {
  if (g.frame.repeats > 1) return {};
  const Type type = g.sometimes(Feature::Floats, 35) ? parseType(g.random.oneOf({"f32", "f64"}))
                                                     : anyIntegerType(g);
  Sweep sweep(g, type);
  Code body;
  std::vector<Code> results;
  while (results.size() < 5) results.push_back(sweep.result(body));
  body += cat({"println!(\"{{}} {{}} {{}} {{}} {{}}\", ", commaList(results), ");\n"});
  if (has(type, kInteger) && g.random.percent(40)) body += sweep.arithmetic();

  const Code number = std::to_string(++g.frame.names);
  const Code edges = "edges" + number;
  const std::vector<Code> values = {sweep.value(), sweep.value(), sweep.value(), sweep.value(),
                                    sweep.value()};
  g.frame.linesLeft -= 6;
  return cat({"let ", edges, ": [", type->name, "] = black_box([", commaList(values), "]);\n",
              "for a", number, " in ", edges, " {\nfor b", number, " in ", edges, " {\n",
              fmt::format(fmt::runtime(body), "a" + number, "b" + number), "}\n}\n"});
}

Code certainOverflow(Generator& g) {
  const Type type = anyIntegerType(g);
  const Overflow overflow = chooseOverflow(g, type);
  Code lines;
  const auto operand = [&](const char* name, Integer value, int chanceOfLiteral) {
    const Code literal = integerLiteral(value, {type});
    if (g.random.percent(chanceOfLiteral)) return asReceiver(literal);
    lines += cat({"let mut ", name, " = ",
                  g.random.percent(75) ? "black_box(" + literal + ")" : literal, ";\n"});
    return Code(name);
  };
  const Code left = operand("left", overflow.left, 15);
  if (overflow.symbol == std::string_view("negated"))
    return cat({lines, "println!(\"{}\", -", left, ");\n"});
  const Code right = operand("right", overflow.right, 45);
  const Code operation = cat({left, " ", overflow.symbol, " ", right});
  const int form = g.random.between(0, 9);
  if (form < 5) return cat({lines, "println!(\"{}\", ", operation, ");\n"});
  if (form < 7 || left != "left") return cat({lines, "let _ = ", operation, ";\n"});
  if (form < 9) return cat({lines, "left ", overflow.symbol, "= ", right, ";\n"});
  return cat({lines, "let mut boxed = [left];\nboxed[0] ", overflow.symbol, "= ", right, ";\n"});
}

}  // namespace sprout::difftest::generate
