// Calls of the general properties (sources.h), at types and on arguments that are drawn at random.

#include <algorithm>
#include <cctype>

#include "difftest/generate/grammar/grammar.h"
#include "difftest/generate/properties/properties.h"
#include "difftest/generate/properties/sources.h"
#include "difftest/generate/samples/sample.h"

namespace sprout::difftest::generate {
namespace {

constexpr int kMostRows = 12;
// Tables of samples cannot give this many different calls.
constexpr int kCallsThatNeedDice = 150;
constexpr int kLinesOfShortProperty = 14;

struct Input {
  Code maker;  // A function of sources/inputs.spr, if there is one for this parameter.
  Type type;
  Code table;
};

std::vector<Input> inputsOf(std::string_view property) {
  std::vector<Input> inputs;
  const std::string_view head = property.substr(0, property.find("{\n"));
  for (std::size_t at = head.find('('); (at = head.find(": ", at)) != Code::npos; at += 2) {
    const std::size_t start = head.find_last_of("( \n", at) + 1;
    const Code maker = cat({"any_", head.substr(start, at - start)});
    inputs.push_back({hasHelper(maker) ? maker : "", parseType(head.substr(at + 2))});
  }
  return inputs;
}

Code withTypeWritten(std::string_view property, char capital, const Type& type) {
  const auto isInWord = [&](std::size_t at) {
    return std::isalnum(property[at]) != 0 || property[at] == '_' || property[at] == '\'';
  };
  Code text;
  for (std::size_t at = 0; at < property.size(); ++at) {
    const bool isVariable = property[at] == capital && !isInWord(at - 1) && !isInWord(at + 1);
    text += isVariable ? std::string_view(type->name) : property.substr(at, 1);
  }
  return text;
}

bool staysGeneric(const Type& variable) { return variable->name == "P" || variable->name == "O"; }

Type chooseArgumentType(Generator& g, const Type& variable) {
  if (staysGeneric(variable)) {
    // The library has ways of its own for the simplest types.
    const Type simple = parseType(g.random.oneOf({"u8", "i64", "String", "f64", "char", "()"}));
    const bool isSimple = has(simple, variable->bounds) && g.random.percent(30);
    return isSimple ? simple : chooseSubjectType(g, variable->bounds | kKnown);
  }
  for (;;) {
    Type type = g.random.percent(25) ? anyFloatType(g) : anyIntegerType(g);
    if (has(type, variable->bounds)) return type;
  }
}

// Inputs of one type share their table, so that they can be equal.
Code declareTables(Generator& g, std::vector<Input>& inputs, int rows) {
  Code lines;
  for (Input& input : inputs) {
    input.table = std::ranges::find(inputs, input.type, &Input::type)->table;
    if (!input.table.empty()) continue;
    input.table = g.items.freshName("samples");
    std::vector<Code> values;
    std::ranges::transform(chooseSamples(g, input.type, rows), std::back_inserter(values),
                           sourceOf);
    lines += cat({"let ", input.table, ": [", input.type->name, "] = black_box([",
                  commaList(values), "]);\n"});
  }
  return lines;
}

Code callOnEveryCombination(Generator& g, const Code& name, std::vector<Input> inputs, int calls) {
  const auto callsWith = [&](int rows) {
    int product = 1;
    for (std::size_t i = 0; i < inputs.size(); ++i) product *= rows;
    return product;
  };
  int rows = 1;
  while (rows < kMostRows && callsWith(rows + 1) <= calls) ++rows;

  Code lines = declareTables(g, inputs, rows);
  std::vector<Code> arguments;
  for (const Input& input : inputs) {
    arguments.push_back("a" + std::to_string(arguments.size()));
    lines += cat({"for ", arguments.back(), " in ", input.table, " {\n"});
  }
  lines += cat({name, "(", commaList(arguments), ");\n"});
  for (std::size_t i = 0; i < inputs.size(); ++i) lines += "}\n";
  return lines;
}

Code callWithDice(Generator& g, const Code& name, std::vector<Input> inputs, int calls) {
  const Code tables = declareTables(g, inputs, kMostRows * 2 / 3);
  std::vector<Code> arguments;
  for (const auto& [maker, type, table] : inputs) {
    if (!maker.empty()) {
      arguments.push_back(cat({maker, "(&mut dice, ", table, ")"}));
    } else if (type->kind == Kind::Integer) {
      arguments.push_back(
          cat({"[dice.pick(", table, "), dice.bits() as ", type->name, "][dice.below(2)]"}));
    } else {
      arguments.push_back(cat({"dice.pick(", table, ")"}));
    }
  }
  return cat({tables, "let mut dice = Dice(", decimal(g.random.next()), ");\nfor _ in 0..",
              decimal(calls), " {\n", name, "(", commaList(arguments), ");\n}\n"});
}

bool needsDice(const SourceItem& property) {
  return property.calls >= kCallsThatNeedDice ||
         std::ranges::any_of(inputsOf(property.text),
                             [](const Input& input) { return !input.maker.empty(); });
}

}  // namespace

Code require(std::string_view test) { return cat({kPropertyCheck, "(", test, ");\n"}); }

Code addProperty(Generator& g, std::string_view stem, std::string_view body) {
  const Code name = g.items.freshName(stem);
  g.items.add(cat({"fn ", name, "() ", braced(body)}));
  return name + "();\n";
}

Code generalProperty(Generator& g, const SourceItem& property) {
  Code text = property.text;
  std::vector<Input> inputs = inputsOf(text);
  Types variables;
  for (const Input& input : inputs) collectParameters(input.type, variables);
  for (const Type& variable : variables) {
    const Type chosen = chooseArgumentType(g, variable);
    if (!staysGeneric(variable)) text = withTypeWritten(text, variable->name.front(), chosen);
    for (Input& input : inputs) input.type = substitute(input.type, {{variable, chosen}});
  }
  const Code name = g.items.freshName(property.name);
  g.items.add(text.replace(text.find(property.name), property.name.size(), name));
  return (needsDice(property) ? callWithDice : callOnEveryCombination)(g, name, inputs,
                                                                       property.calls);
}

Code anyGeneralProperty(Generator& g) {
  return generalProperty(g, g.random.pick(generalProperties()));
}

Code shortGeneralProperty(Generator& g) {
  for (;;) {
    const SourceItem& property = g.random.pick(generalProperties());
    if (lineCount(property.text) <= kLinesOfShortProperty && !needsDice(property))
      return generalProperty(g, property);
  }
}

}  // namespace sprout::difftest::generate
