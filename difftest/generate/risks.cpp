// A risk is a function of one `bool`, `past`. Given `false` it goes right up to an edge, and given
// `true` one step over. Where that step must panic, the function is a law.

#include <array>
#include <tuple>

#include <fmt/core.h>

#include "difftest/generate/generator.h"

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

Code mustPanic(const Code& setting, const Code& step) {
  return cat({setting, "if past { ", step, " }\n", require("!past")});
}

Code overflowRisk(Generator& g) {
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
                       "black_box(({}, if past {{ return law_holds(false) }} else {{ 0 }}));"})),
                  operation));
}

Code libraryRisk(Generator& g) {
  constexpr const char* kSteps[] = {"xs[3];",
                                    "xs[xs.len()];",
                                    "xs[-1] = xs[0];",
                                    "xs[i64::MIN];",
                                    "xs[(1 << 32) + 1];",
                                    "xs[1..4];",
                                    "xs[2..1];",
                                    "xs[..=3];",
                                    "xs[-1..];",
                                    "xs.remove(3);",
                                    "xs.swap_remove(3);",
                                    "xs.insert(4, xs[0]);",
                                    "xs.swap(0, 3);",
                                    "xs.swap(-1, 0);",
                                    "xs.split_off(4);",
                                    "xs.truncate(-1);",
                                    "xs.repeat(-1);",
                                    "[xs; xs.len() - 4];",
                                    "xs.chunks(0);",
                                    "xs.windows(0);",
                                    "xs.get(3).unwrap();",
                                    "xs.get(3).ok_or(0).expect(\"none\");",
                                    "assert_eq!(xs.len(), 2);",
                                    "assert_ne!(xs.len(), 3);",
                                    "assert!(xs.is_empty());",
                                    "(0..9).step_by(xs.len() - 3);",
                                    "xs.len().clamp(2, 1);",
                                    "xs.len().pow(40);",
                                    "xs.len().pow(-1);",
                                    "(i64::MIN + 3 - xs.len()).abs();",
                                    "xs.map(|_| i64::MAX / 2).sum();",
                                    "xs.len().rem_euclid(0);",
                                    "\"aéb\"[xs.len() - 1..];",
                                    "\"ab\".byte(xs.len() - 1);"};
  const char* element = g.random.oneOf({"7", "7u8", "\"a\"", "()", "(1.5, 'x')"});
  return mustPanic(cat({"let mut xs = black_box([", element, "; 3]);\n"}),
                   cat({g.random.oneOf({"", "let _ = "}), g.random.pick(kSteps)}));
}

// Its indices reach both ends of the row and its sums the end of i64, for an optimiser to prove.
class TightLoop {
 public:
  explicit TightLoop(Generator& g) : g_(g) {}

  Code write() {
    const int edge = g_.random.between(0, 6);
    const auto moved = [&](int which, Integer value, const char* way) {
      return edge == which ? cat({decimal(value), way, "past as i64"}) : decimal(value);
    };
    const int offset = -std::min(slope_ * first_, slope_ * last_);
    const auto [value, limit, way] =
        g_.random.oneOf<std::tuple<const char*, Integer, const char*>>({
            {"i * k", INT64_MAX / last_, " + "},
            {"k * i * i", INT64_MAX / last_ / last_, " + "},
            {"i * k", INT64_MIN / last_, " - "},
            {"i + k", INT64_MAX - last_, " + "},
            {"k - i", INT64_MIN + last_, " - "},
            {"i - k", last_ - INT64_MAX, " - "},
        });
    const bool isAtLimit = edge >= 5;
    const Code row = cat(
        {"let mut row = [1; ", moved(0, std::abs(slope_) * (last_ - first_) + 1, " - "), "];\n"});
    const Code numbers = cat({"let (first, last) = (", hidden(moved(1, first_, " - ")), ", ",
                              hidden(moved(2, last_, " + ")), ");\n", "let (base, k) = (",
                              hidden(edge == 3 ? moved(3, offset, " + ") : moved(4, offset, " - ")),
                              ", ", isAtLimit ? moved(edge, limit, way) : "3", ");\n"});
    return cat({row, numbers, "let mut other = [0; 2];\n", loop(access(value)),
                "println!(\"{row} {other}\");\n", require("!past")});
  }

 private:
  Code hidden(const Code& number) {
    return g_.random.percent(50) ? "black_box(" + number + ")" : number;
  }

  Code access(const Code& value) {
    const Code scaled =
        std::abs(slope_) == 1 ? "i" : g_.random.oneOf({"2 * i", "i * 2", "(i + i)"});
    const Code place =
        cat({"row[",
             slope_ < 0 ? "base - " + scaled
                        : g_.random.oneOf<Code>({scaled + " + base", "base + " + scaled}),
             "]"});
    return g_.random.oneOf<Code>({cat({place, " = ", value, ";\n"}),
                                  cat({place, " ^= ", value, ";\n"}),
                                  cat({"other[1] ^= ", place, " ^ ", value, ";\n"})});
  }

  Code loop(const Code& body) {
    if (g_.random.percent(20))
      return cat({"let mut i = first;\nwhile i <= last {\n", body, "i += 1;\n}\n"});
    return cat({"for i in ",
                g_.random.oneOf({"first..last + 1", "first..last + 1", "first..=last",
                                 "first..=last", "(first..last + 1).rev()"}),
                " ", braced(body), "\n"});
  }

  Generator& g_;
  int first_ = g_.random.oneOf({0, 0, 1, 2});
  int last_ = first_ + g_.random.oneOf({2, 3, 4, 8, 33});
  int slope_ = g_.random.oneOf({1, 1, 1, -1, -1, 2, -2});
};

// Ordinary statements, some of whose indices and divisors go wrong. Only the right one must show.
Code strayRisk(Generator& g) {
  using enum Feature;
  const Scoped features(g.features,
                        Features::only({Arrays, Lending, Ownership, SideEffects, Jumps, Closures}));
  const Scoped depth(g.expressionDepth, 2);
  g.frame = {.result = kUnit,
             .depth = 1,
             .runsOnce = true,
             .theme = g.random.percent(60) ? kI64 : kString};
  Code lines;
  for (const Type& element :
       {g.frame.theme, g.random.percent(50) ? g.frame.theme : arrayType(g.frame.theme)})
    lines += letFixedArray(g, element);
  g.frame.isRisky = true;
  if (g.random.percent(30))
    return cat({lines, "if past ", braced(followAsStatement(g, draw(g, panicRecipes()))), "\n"});
  for (int count = 0; count < 4 && lines.find("past") == Code::npos; ++count)
    lines += builtInStatement(g);
  return lines + showVariables(g, 0);
}

constexpr Production<Code> kRisks[] = {
    {Feature::Core, 10, overflowRisk},
    {Feature::Core, 2, libraryRisk},
    {Feature::Core, 4, [](Generator& g) { return TightLoop(g).write(); }},
    {Feature::Core, 2, strayRisk},
    {Feature::Core, 1, [](Generator& g) { return gridKernel(g, Overrun::Yes); }},
    {Feature::Core, 7, tangle},
};

}  // namespace

Code addRisk(Generator& g) {
  const Scoped frame(g.frame, Frame{});
  const Code body = produce(g, kRisks);
  const Code name = g.itemName(body.find(kLawCheck) != Code::npos ? kEdgeLawPrefix : "risk");
  g.addItem(cat({"fn ", name, "(past: bool) ", braced(body)}));
  return name;
}

}  // namespace sprout::difftest::generate
