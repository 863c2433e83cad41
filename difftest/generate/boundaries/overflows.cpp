// One operator, one step past the end of its type.

#include <array>

#include <fmt/core.h>

#include "difftest/generate/boundaries/boundaries.h"

namespace sprout::difftest::generate {
namespace {

struct Overflow {
  Integer left;
  const char* symbol;
  Integer right;
};

Overflow chooseOverflow(Generator& g, const Type& type) {
  const Integer low = minimumOf(type);
  const Integer high = maximumOf(type);
  const Integer step = g.random.percent(70) ? g.random.between(2, 9) : high / 2;
  std::vector<Overflow> choices = {
      {high - step + 1, "+", step},         {high, "+", 1},
      {low + step - 1, "-", step},          {low, "-", 1},
      {high / step + 1, "*", step},         {step, "*", high / step + 1},
      {step, g.random.oneOf({"/", "%"}), 0}};
  if (low < 0) {
    choices.push_back({low, g.random.oneOf({"/", "%"}), -1});
    choices.push_back({low, g.random.oneOf({"*", "+"}), -1});
    choices.push_back(
        g.random.oneOf<Overflow>({{0, "-", low}, {high, "-", -1}, {low / step - 1, "*", step}}));
  }
  return g.random.pick(choices);
}

// The width itself, or what a narrower type would take for a small amount.
Integer chooseBadShift(Generator& g, const Type& shifted, const Type& amount) {
  const Integer bad = g.random.oneOf<Integer>(
      {widthOf(shifted), widthOf(shifted), -1, (Integer{1} << widthOf(shifted)) + 1,
       (Integer{1} << widthOf(shifted)) + 1, 65,
       has(amount, kSigned) ? minimumOf(amount) : maximumOf(amount)});
  return minimumOf(amount) <= bad && bad <= maximumOf(amount) ? bad : widthOf(shifted);
}

}  // namespace

Code overflowBoundary(Generator& g) {
  const Type type = g.random.percent(25) ? kI64 : anyIntegerType(g);
  Overflow overflow = chooseOverflow(g, type);
  Type rightType = type;
  if (g.random.percent(18)) {
    rightType = anyIntegerType(g);
    overflow = {1, g.random.oneOf({"<<", ">>"}), chooseBadShift(g, type, rightType)};
  }
  Code lines;
  const auto operand = [&](const char* name, const Code& literal, int chanceOfLiteral) {
    if (g.random.percent(chanceOfLiteral)) return asReceiver(literal);
    const auto [open, close, step] =
        g.random.oneOf<std::array<const char*, 3>>({{"", "", ""},
                                                    {"black_box(", ")", ""},
                                                    {"black_box(", ")", ""},
                                                    {"black_box([", "])", "[0]"},
                                                    {"black_box((true, ", "))", ".1"}});
    lines += cat({"let mut ", name, " = ", open, literal, close, ";\n"});
    return cat({name, step});
  };
  if (has(type, kSigned) && g.random.percent(8)) {
    const Code least = operand("least", integerLiteral(minimumOf(type), {type}), 0);
    return mustPanic(lines, cat({"black_box(-", least, ");"}));
  }
  const Code left = operand("left", integerLiteral(overflow.left, {type}), 12);
  const Code right = operand("right", integerLiteral(overflow.right, {rightType}), 40);
  const Code operation = cat({left, " ", overflow.symbol, " ", right});
  if (overflow.symbol == std::string_view("+") && g.random.percent(15))
    return mustPanic(lines + "summed(0.5, 1.0, 1);\n",
                     cat({"summed(", left, ", ", right, ", 2);"}));
  if (left.starts_with("left") && g.random.percent(50)) {
    return mustPanic(lines, g.random.percent(70)
                                ? cat({left, " ", overflow.symbol, "= ", right, ";"})
                                : cat({left, " = ", operation, ";"}));
  }
  return mustPanic(
      lines,
      fmt::format(fmt::runtime(g.random.oneOf(
                      {"black_box({});", "black_box({});", "let _ = {};", "let _unused = {};",
                       "if {} == 1 {{ print!(\"one\"); }}",
                       "black_box(({}, if past {{ return prop_holds(false) }} else {{ 0 }}));"})),
                  operation));
}

}  // namespace sprout::difftest::generate
