#include "difftest/generate/properties/general.h"

#include <algorithm>
#include <cctype>

#include "difftest/generate/grammar/grammar.h"
#include "difftest/generate/properties/properties.h"
#include "difftest/generate/samples/sample.h"

namespace sprout::difftest::generate {
namespace {

struct GeneralProperty {
  std::string_view text;
  int calls;  // About how many it is worth.
};

const std::vector<GeneralProperty>& allGeneralProperties() {
  static const std::vector<GeneralProperty> kProperties = [] {
    std::vector<GeneralProperty> properties;
    for (const auto& [texts, calls] : {std::pair{languageProperties(), 9},
                                       {numberProperties(), 100},
                                       {textProperties(), 36},
                                       {arrayProperties(), 25},
                                       {collectionProperties(), 16},
                                       {bulkProperties(), 2}}) {
      for (const std::string_view text : texts) properties.push_back({text, calls});
    }
    return properties;
  }();
  return kProperties;
}

Types parameterTypesOf(std::string_view property) {
  Types types;
  const std::string_view head = property.substr(0, property.find('\n'));
  for (std::size_t at = head.find('('); (at = head.find(": ", at)) != Code::npos; at += 2)
    types.push_back(parseType(head.substr(at + 2)));
  return types;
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

Type chooseArgumentType(Generator& g, const Type& variable) {
  if (variable->name == "P") return chooseSubjectType(g, variable->bounds | kKnown);
  for (;;) {
    Type type = g.random.percent(25) ? anyFloatType(g) : anyIntegerType(g);
    if (has(type, variable->bounds)) return type;
  }
}

// Loops over a table for each parameter. Those of one type share theirs, so that they can be equal.
Code callWithSamples(Generator& g, const Code& name, const Types& parameters, int calls) {
  int rows = 1;
  const auto callsWith = [&](int count) {
    int product = 1;
    for (std::size_t i = 0; i < parameters.size(); ++i) product *= count;
    return product;
  };
  while (rows < 12 && callsWith(rows + 1) <= calls) ++rows;

  Code tables;
  Code loops;
  std::vector<Code> arguments;
  for (const Type& type : parameters) {
    const auto first = std::ranges::find(parameters, type) - parameters.begin();
    const Code table = cat({name, "_", std::to_string(first)});
    if (first == std::ssize(arguments)) {
      std::vector<Code> values;
      std::ranges::transform(chooseSamples(g, type, rows), std::back_inserter(values), sourceOf);
      tables +=
          cat({"let ", table, ": [", type->name, "] = black_box([", commaList(values), "]);\n"});
    }
    arguments.emplace_back(1, static_cast<char>('a' + arguments.size()));
    loops += cat({"for ", arguments.back(), " in ", table, " {\n"});
  }
  loops += cat({name, "(", commaList(arguments), ");\n"});
  for (std::size_t i = 0; i < parameters.size(); ++i) loops += "}\n";
  return tables + loops;
}

}  // namespace

Code require(std::string_view test) { return cat({kPropertyCheck, "(", test, ");\n"}); }

Code addProperty(Generator& g, std::string_view stem, std::string_view body) {
  const Code name = g.items.freshName(stem);
  g.items.add(cat({"fn ", name, "() ", braced(body)}));
  return name + "();\n";
}

Code generalProperty(Generator& g, std::uint64_t number) {
  const auto [text, calls] = allGeneralProperties()[number % allGeneralProperties().size()];
  Code property(text);
  Types parameters = parameterTypesOf(property);
  Types variables;
  for (const Type& type : parameters) collectParameters(type, variables);
  for (const Type& variable : variables) {
    const Type chosen = chooseArgumentType(g, variable);
    if (variable->name != "P") property = withTypeWritten(property, variable->name.front(), chosen);
    for (Type& type : parameters) type = substitute(type, {{variable, chosen}});
  }
  constexpr std::size_t kStart = std::size("fn ") - 1;
  const std::size_t length = property.find_first_of("<(") - kStart;
  const Code name = g.items.freshName(property.substr(kStart, length));
  g.items.add(property.replace(kStart, length, name));
  return callWithSamples(g, name, parameters, calls);
}

}  // namespace sprout::difftest::generate
