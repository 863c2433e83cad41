// Laws on the order of evaluation. An expression whose operands read and change one place must do
// the same as its twin, in which each operand is first given a variable of its own.

#include <array>

#include <fmt/core.h>

#include "difftest/generate/generator.h"

namespace sprout::difftest::generate {
namespace {

struct Material {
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
    "{3} = {0}",
    "{3} = paired({0}, {1}).0",
    "{3} = paired({0}, {1}).1",
    "replace(&mut {3}, {0})",
    "stored({0}, &mut {3}, {1})",
};
constexpr const char* kFormsForSums[] = {"{0} + {1}", "{0} + {1} + {2}", "{3} += {0}",
                                         "{3} += {0} + {1}", "{3} = {0} + {1}"};
constexpr const char* kFormsForArrays[] = {"{0}.concat({1})", "{3}.extend({0})", "{3}.push({0}[0])",
                                           "{0}[{1}.len() - 1]", "{0}[..{1}.len()]"};

const Material kMaterials[] = {
    {{"1", "20", "300"}, kFormsForSums},
    {{"fresh(\"p\")", "fresh(\"q\")", "\"r\""}, kFormsForSums},
    {{"Tally(1)", "Tally(20)", "Tally(300)"}, kFormsForSums},
    {{"[1; 1]", "[2; 1]", "[3]"}, kFormsForArrays},
};

struct Holder {
  const char* around;
  const char* place;
};

Holder chooseHolder(Generator& g) {
  if (g.random.percent(10)) return {"Map::from([(7, {})])", "x[7]"};
  return g.random.oneOf<Holder>({{"{}", "x"}, {"{}", "x"}, {"(0, {})", "x.1"}, {"[{}]", "x[0]"}});
}

Code holding(Holder holder, const char* value) {
  return fmt::format(fmt::runtime(holder.around), value);
}

Code chooseOperand(Generator& g, Holder holder) {
  const Code place = holder.place;
  if (g.random.percent(40))
    return g.random.oneOf<Code>({place, place, place, "same(" + place + ")", "p"});
  return asReceiver(g.random.oneOf<Code>({
      cat({"{ ", place, " = q; r }"}),
      cat({"{ ", place, " = r; ", place, " }"}),
      cat({"{ x = ", holding(holder, "r"), "; q }"}),
      cat({"replace(&mut ", place, ", q)"}),
      "if black_box(true) { break 'l1 None } else { q }",
  }));
}

}  // namespace

Code evaluationOrderLaw(Generator& g) {
  const Material& material = g.random.pick(kMaterials);
  const Holder holder = chooseHolder(g);
  const std::string_view form =
      g.random.percent(60) ? g.random.pick(kFormsForAnyType) : g.random.pick(material.forms);
  const std::array operands = {chooseOperand(g, holder), chooseOperand(g, holder),
                               chooseOperand(g, holder)};
  Code steps;
  for (std::size_t i = 0; form.find(fmt::format("{{{}}}", i)) != Code::npos && i < operands.size();
       ++i)
    steps += fmt::format("let v{} = {};\n", i, operands[i]);
  const auto filled = [&](std::string_view a, std::string_view b, std::string_view c) {
    return cat({"Some(", fmt::format(fmt::runtime(form), a, b, c, holder.place), ")"});
  };
  const auto& [p, q, r] = material.values;
  const Code start = holding(holder, "p");
  return addLaw(g, "law_sequence",
                cat({"let (p, q, r) = black_box(", tupleOf({p, q, r}), ");\nlet mut x = ", start,
                     ";\n", "let nested = ('l1: { ", filled(operands[0], operands[1], operands[2]),
                     " }, replace(&mut x, ", start, "));\n",
                     "let stepwise = 'l1: ", braced(steps + filled("v0", "v1", "v2") + "\n"), ";\n",
                     require("nested == (stepwise, x)")}));
}

}  // namespace sprout::difftest::generate
