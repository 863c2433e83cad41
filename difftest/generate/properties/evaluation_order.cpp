// Properties on the order of evaluation. An expression whose operands read and change one place
// must do the same as a version in which each operand is first given a variable of its own.

#include <algorithm>
#include <array>
#include <span>

#include <fmt/core.h>

#include "difftest/generate/properties/properties.h"

namespace sprout::difftest::generate {
namespace {

struct OperandType {
  const char* type;
  std::array<const char*, 3> values;
  std::span<const char* const> forms;  // Beyond those for any type.
};

// `{0}` to `{2}` are the operands, in the order of their evaluation, and `{3}` is the place.
constexpr const char* kFormsForAnyType[] = {
    "({0}, {1}, {2})",
    "[{0}, {1}, {2}]",
    "Some(({0}, [{1}; 2]))",
    "Trio {{ c: {0}, a: {1}, b: {2} }}",
    "Trio {{ b: {0}, ..Trio {{ a: {1}, b: p, c: {2} }} }}",
    "format!(\"{{}} {{}} {{}}\", {0}, {1}, {2})",
    "paired({0}, {1})",
    "(|a, b| [a, b])({0}, {1})",
    "{0}.cmp({1})",
    "{0} == {1}",
    "({0} < {1}, {2})",
    "[{0}, {1}][{{ {2}; 0 }}]",
    "match ({0}, {1}) {{ (a, b) => [b, a, {2}] }}",
    "match {0} {{ _ if {{ {1}; black_box(false) }} => p, a => a }}",
    "match {0} {{ a if a == {1} => p, a => a }}",
    "{3} = {0}",
    "{3} = {{ let first = {0}; {1}; first }}",
    "{3} = [{0}, {1}][0]",
    "{3} = paired({0}, {1}).0",
    "{3} = paired({0}, {1}).1",
    "replace(&mut {3}, {0})",
    "stored({0}, &mut {3}, {1})",
};
constexpr const char* kFormsForSums[] = {"{0} + {1}", "{0} + {1} + {2}", "{3} += {0}",
                                         "{3} += {0} + {1}", "{3} = {0} + {1}"};
constexpr const char* kFormsForArrays[] = {"{0}.concat({1})",         "{3}.extend({0})",
                                           "{3}.push({0}[0])",        "{0}[{1}.len() & 0]",
                                           "{0}[..{1}.len().min(1)]", "{0}[{1}.len() - 1..]"};

const OperandType kOperandTypes[] = {
    {"i64", {"1", "20", "300"}, kFormsForSums},
    {"String", {"fresh(\"p\")", "fresh(\"q\")", "\"r\""}, kFormsForSums},
    {"Tally", {"Tally(1)", "Tally(20)", "Tally(300)"}, kFormsForSums},
    {"[i64]", {"[1; 2]", "[2; 1]", "[3, 4]"}, kFormsForArrays},
};

struct Holder {
  const char* type;
  const char* around;
  const char* place;
  const char* move = nullptr;  // Makes `place` mean another element.
};

// A place that is written takes its index late, which single steps would not do.
Holder chooseHolder(Generator& g, bool isWritten) {
  if (!isWritten && g.random.percent(35)) return {"[{}]", "[{}, q]", "x[at]", "at = 1 - at"};
  if (g.random.percent(10)) return {"Map<i64, {}>", "Map::from([(7, {})])", "x[7]"};
  return g.random.oneOf<Holder>({{"{}", "{}", "x"},
                                 {"{}", "{}", "x"},
                                 {"(i64, {})", "(0, {})", "x.1"},
                                 {"[{}]", "[{}]", "x[0]"}});
}

Code holding(Holder holder, const char* value) {
  return fmt::format(fmt::runtime(holder.around), value);
}

Code readingOperand(Generator& g, Holder holder) {
  const Code place = holder.place;
  return g.random.oneOf<Code>(
      {place, place, place, place, "same(" + place + ")", "p",
       cat({"({ let mut last = q; for _ in 0..2 { last = ", place, "; } last })"})});
}

Code interferingOperand(Generator& g, Holder holder) {
  const Code place = holder.place;
  if (holder.move != nullptr && g.random.percent(60)) return cat({"({ ", holder.move, "; q })"});
  if (g.random.percent(35)) {
    return cat({"(if black_box(true) { ",
                g.random.oneOf({"return None", "break 'l1 None", "break 'l1 None", "None?"}),
                " } else { q })"});
  }
  return asReceiver(g.random.oneOf<Code>({
      cat({"{ ", place, " = q; r }"}),
      cat({"{ ", place, " = r; ", place, " }"}),
      cat({"{ x = ", holding(holder, "r"), "; q }"}),
      cat({"replace(&mut ", place, ", q)"}),
  }));
}

Code nestedAgainstStepwise(Generator& g, const OperandType& operandType) {
  const std::string_view form =
      g.random.percent(60) ? g.random.pick(kFormsForAnyType) : g.random.pick(operandType.forms);
  const Holder holder = chooseHolder(g, form.find("{3}") != Code::npos);
  int count = 0;
  while (count < 3 && form.find(fmt::format("{{{}}}", count)) != Code::npos) ++count;
  const int writer =
      g.random.percent(15) ? count : g.random.between(std::min(count - 1, 1), count - 1);
  std::array<Code, 3> operands;
  Code steps;
  for (int i = 0; i < count; ++i) {
    const bool writes = i == writer || g.random.percent(15);
    operands[i] = writes ? interferingOperand(g, holder) : readingOperand(g, holder);
    steps += fmt::format("let v{} = {}; ", i, operands[i]);
  }
  const auto filled = [&](std::string_view a, std::string_view b, std::string_view c) {
    return cat({"Some(", fmt::format(fmt::runtime(form), a, b, c, holder.place), ")"});
  };
  const auto& [p, q, r] = operandType.values;
  const Code head = cat({" = |x: &mut ", fmt::format(fmt::runtime(holder.type), operandType.type),
                         "| 'l1: { ", holder.move != nullptr ? "let mut at = 0; " : ""});
  const Code start = holding(holder, "p");
  return addProperty(
      g, "prop_sequence",
      cat({"let (p, q, r) = black_box(", tupleOf({p, q, r}), ");\n", "let nested", head,
           filled(operands[0], operands[1], operands[2]), " };\n", "let stepwise", head, steps,
           filled("v0", "v1", "v2"), " };\n", "let (mut a, mut b) = ", tupleOf({start, start}),
           ";\n", require("nested(&mut a) == stepwise(&mut b) && a == b")}));
}

}  // namespace

// Two on one type share most of the instances that they need.
Code evaluationOrderProperty(Generator& g) {
  const OperandType& operandType = g.random.pick(kOperandTypes);
  return cat({nestedAgainstStepwise(g, operandType), nestedAgainstStepwise(g, operandType)});
}

}  // namespace sprout::difftest::generate
