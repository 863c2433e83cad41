// Properties on expressions of literals, written with no more brackets than precedence asks for.
// Each is worked out three times: here, as a constant, and at run time.

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "difftest/generate/properties/properties.h"
#include "difftest/generate/samples/sample.h"

namespace sprout::difftest::generate {
namespace {

constexpr int kCastValues = 8;

enum class Level : std::uint8_t {
  Or,
  And,
  Comparison,
  BitOr,
  BitXor,
  BitAnd,
  Shift,
  Sum,
  Product,
  Cast,
  Unary
};

struct Term {
  Sample value;
  Code constant;
  Code hidden;  // The same, with some of its literals in `black_box`.
  Level level = Level::Unary;
  bool endsInType = false;  // A `<` after it would open type arguments.
};

struct Operator {
  std::string_view symbol;
  Level level;
};
constexpr Operator kNumberOperators[] = {
    {"+", Level::Sum},     {"-", Level::Sum},    {"*", Level::Product}, {"/", Level::Product},
    {"%", Level::Product}, {"&", Level::BitAnd}, {"|", Level::BitOr},   {"^", Level::BitXor},
    {"<<", Level::Shift},  {">>", Level::Shift}};
constexpr std::size_t kFloatOperatorCount = 5;
constexpr Operator kBoolOperators[] = {{"&&", Level::And},
                                       {"||", Level::Or},
                                       {"&", Level::BitAnd},
                                       {"|", Level::BitOr},
                                       {"^", Level::BitXor}};

Term bracketedIf(bool isNeeded, Term term) {
  if (!isNeeded) return term;
  return {std::move(term.value), "(" + term.constant + ")", "(" + term.hidden + ")"};
}

Term joinTerms(Term left, Operator op, Term right, Sample value) {
  const bool isChained = left.level == Level::Comparison && op.level == Level::Comparison;
  left = bracketedIf(left.level < op.level || isChained || (left.endsInType && op.symbol[0] == '<'),
                     left);
  right = bracketedIf(right.level <= op.level, right);
  return {std::move(value), cat({left.constant, " ", op.symbol, " ", right.constant}),
          cat({left.hidden, " ", op.symbol, " ", right.hidden}), op.level, right.endsInType};
}

Integer wrapped(Integer value, const Type& type) {
  const Integer low = minimumOf(type);
  return ((value - low) & (maximumOf(type) - low)) + low;
}

template <class Real>
double applyToReals(char symbol, Real a, Real b) {
  switch (symbol) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / b;
    default: return std::fmod(a, b);
  }
}

// Nothing, if it would panic.
std::optional<Integer> applyToIntegers(char symbol, const Type& type, Integer a, Integer b) {
  const auto checked = [&](Integer exact) {
    return wrapped(exact, type) == exact ? std::optional(exact) : std::nullopt;
  };
  switch (symbol) {
    case '+': return checked(a + b);
    case '-': return checked(a - b);
    case '*': return std::max(a, b) > INT64_MAX ? std::nullopt : checked(a * b);
    case '/': return b == 0 ? std::nullopt : checked(a / b);
    case '%': return b == 0 || !checked(a / b) ? std::nullopt : checked(a % b);
    case '&': return a & b;
    case '|': return a | b;
    case '^': return a ^ b;
    default: break;
  }
  if (b < 0 || b >= widthOf(type)) return std::nullopt;
  return symbol == '<' ? wrapped(a * (Integer{1} << b), type) : a >> b;
}

Sample converted(const Sample& from, const Type& to) {
  const bool isFromFloat = from.type->kind == Kind::Float;
  if (to->name == "f32")
    return {.type = to,
            .real = isFromFloat ? static_cast<float>(from.real) : static_cast<float>(from.number)};
  if (to->name == "f64")
    return {.type = to, .real = isFromFloat ? from.real : static_cast<double>(from.number)};
  if (!isFromFloat) return {to, wrapped(from.number, to)};
  const double real = std::isnan(from.real) ? 0 : std::clamp(from.real, -0x1p70, 0x1p70);
  return {to, std::clamp(static_cast<Integer>(real), minimumOf(to), maximumOf(to))};
}

Code takenFromLargerValue(Generator& g, const Sample& value) {
  const Sample other = chooseSample(g, value.type, 1);
  if (value.type->name == "u8" && g.random.percent(60)) return byteString({other, value}) + "[1]";
  const char* form = g.random.oneOf(
      {"[{1}, {0}][1]", "[{0}; 3][2]", "({0}, {1}).0", "[({1}, [{0}])][0].1[0]", "Reverse({0}).0"});
  return fmt::format(fmt::runtime(form), typedScalar(value), typedScalar(other));
}

class TermWriter {
 public:
  explicit TermWriter(Generator& g) : g_(g) {}

  Type anyNumberType() { return g_.random.percent(25) ? anyFloatType(g_) : anyIntegerType(g_); }

  Term term(const Type& type, int depth) {
    if (depth == 0 || type->kind > Kind::Bool) return literal(chooseSample(g_, type, 1));
    const int kind = g_.random.between(0, 9);
    if (kind == 0) return negated(term(type, depth - 1));
    if (type == kBool) return kind < 6 ? comparison(depth) : logic(depth);
    return kind < 3 ? cast(type, depth) : operation(type, depth);
  }

 private:
  Term literal(const Sample& value) {
    const Code text = g_.random.percent(15) ? takenFromLargerValue(g_, value) : typedScalar(value);
    return {value, text, g_.random.percent(65) ? cat({"black_box(", text, ")"}) : text};
  }

  Term negated(Term operand) {
    operand = bracketedIf(operand.level < Level::Unary, operand);
    Sample& value = operand.value;
    const Type type = value.type;
    const bool mayNegate = has(type, kSigned) && value.number != minimumOf(type);
    const bool negates = type->kind == Kind::Float || (mayNegate && g_.random.percent(60));
    if (type->kind == Kind::Float) value.real = -value.real;
    if (type->kind == Kind::Integer)
      value.number = wrapped(negates ? -value.number : ~value.number, type);
    if (type == kBool) value.number ^= 1;
    return {value, (negates ? "-" : "!") + operand.constant,
            (negates ? "-" : "!") + operand.hidden};
  }

  Term cast(const Type& to, int depth) {
    const bool isFromOther = to->kind == Kind::Integer && g_.random.percent(20);
    const Type from = isFromOther ? parseType(g_.random.oneOf({"bool", "char"})) : anyNumberType();
    Term operand = term(from, g_.random.between(0, depth - 1));
    operand = bracketedIf(operand.level < Level::Cast, operand);
    return {converted(operand.value, to), cat({operand.constant, " as ", to->name}),
            cat({operand.hidden, " as ", to->name}), Level::Cast, true};
  }

  Term operation(const Type& type, int depth) {
    const Term left = term(type, g_.random.between(0, depth - 1));
    if (type->kind == Kind::Float) {
      const Operator op = kNumberOperators[g_.random.below(kFloatOperatorCount)];
      const Term right = term(type, depth - 1);
      const double a = left.value.real;
      const double b = right.value.real;
      const double real = type->name == "f32" ? applyToReals<float>(op.symbol[0], a, b)
                                              : applyToReals(op.symbol[0], a, b);
      return joinTerms(left, op, right, {.type = type, .real = real});
    }
    // The bit operators never fail, so this ends.
    for (;;) {
      const Operator op = g_.random.pick(kNumberOperators);
      const bool mixesTypes = op.level == Level::Shift && g_.random.percent(50);
      for (int attempt = 0; attempt < 4; ++attempt) {
        const Type rightType = mixesTypes ? anyIntegerType(g_) : type;
        const Term right = term(rightType, g_.random.between(0, depth - 1));
        if (const auto number =
                applyToIntegers(op.symbol[0], type, left.value.number, right.value.number))
          return joinTerms(left, op, right, {type, *number});
      }
    }
  }

  Term comparison(int depth) {
    const bool isOfNumbers = g_.random.percent(50);
    const Type type = isOfNumbers
                          ? anyNumberType()
                          : parseType(g_.random.oneOf({"bool", "char", "String", "String"}));
    const Samples pair = chooseSamples(g_, type, 2);
    const std::size_t first = g_.random.below(2);
    const Term left = isOfNumbers ? term(type, depth - 1) : literal(pair[first]);
    const Term right = literal(g_.random.percent(25) ? left.value : pair[1 - first]);
    const std::partial_ordering order = type->kind == Kind::Float
                                            ? left.value.real <=> right.value.real
                                            : compare(left.value, right.value);
    const auto [symbol, holds] =
        g_.random.oneOf<std::pair<const char*, bool>>({{"<", order < 0},
                                                       {"<=", order <= 0},
                                                       {">", order > 0},
                                                       {">=", order >= 0},
                                                       {"==", order == 0},
                                                       {"!=", order != 0}});
    return joinTerms(left, {symbol, Level::Comparison}, right, {kBool, holds ? 1 : 0});
  }

  Term logic(int depth) {
    const Operator op = g_.random.pick(kBoolOperators);
    const Term left = term(kBool, depth - 1);
    const Term right = term(kBool, depth - 1);
    const auto bit = applyToIntegers(op.symbol[0], kI64, left.value.number, right.value.number);
    return joinTerms(left, op, right, {kBool, bit.value_or(0)});
  }

  Generator& g_;
};

}  // namespace

Code castProperty(Generator& g) {
  const Type type = TermWriter(g).anyNumberType();
  const Samples values = chooseSamples(g, type, kCastValues);
  const auto castsTo = [&](const char* name, const Type& target, const Type& widest) {
    std::vector<Code> casts;
    Sample answers{arrayType(widest)};
    for (const Sample& value : values) {
      casts.push_back(cat(
          {asOperand(g.random.percent(40) ? takenFromLargerValue(g, value) : typedScalar(value)),
           " as ", target->name, " as ", widest->name}));
      answers.parts.push_back(converted(converted(value, target), widest));
    }
    return cat({"const ", name, ": ", answers.type->name, " = [", commaList(casts), "];\n",
                require(cat({name, ".show() == ", generate::quoted(shown(answers))}))});
  };
  return addProperty(
      g, "prop_casts",
      cat({castsTo("A", anyIntegerType(g), kI64), castsTo("B", anyIntegerType(g), kI64),
           castsTo("C", anyFloatType(g), parseType("f64"))}));
}

Code arithmeticProperty(Generator& g) {
  TermWriter writer(g);
  Code lines;
  for (const char* name : {"A", "B", "C", "D"}) {
    const Type type = g.random.percent(35) ? kBool : writer.anyNumberType();
    const Term term = writer.term(type, g.random.between(1, 3));
    // The text tells the zeros apart, and finds a NaN equal to itself.
    const Code test = type->kind == Kind::Float
                          ? ".show() == " + generate::quoted(shown(term.value))
                          : " == " + sourceOf(term.value);
    lines += cat({"const ", name, ": ", type->name, " = ", term.constant, ";\n",
                  require(name + test), require(cat({"(", term.hidden, ")", test}))});
  }
  return addProperty(g, "prop_arithmetic", lines);
}

}  // namespace sprout::difftest::generate
