#include "difftest/generate/laws/general_laws.h"

#include <algorithm>
#include <cctype>

#include "difftest/generate/known/sample.h"

namespace sprout::difftest::generate {
namespace {

struct GeneralLaw {
  std::string_view text;
  int calls;  // About how many it is worth.
};

const std::vector<GeneralLaw>& allGeneralLaws() {
  static const std::vector<GeneralLaw> kLaws = [] {
    std::vector<GeneralLaw> laws;
    for (const auto& [texts, calls] : {std::pair{languageLaws(), 9},
                                       {numberLaws(), 100},
                                       {textLaws(), 36},
                                       {arrayLaws(), 25},
                                       {collectionLaws(), 16},
                                       {bulkLaws(), 2}}) {
      for (const std::string_view text : texts) laws.push_back({text, calls});
    }
    return laws;
  }();
  return kLaws;
}

Types parameterTypesOf(std::string_view law) {
  Types types;
  const std::string_view head = law.substr(0, law.find('\n'));
  for (std::size_t at = head.find('('); (at = head.find(": ", at)) != Code::npos; at += 2)
    types.push_back(parseType(head.substr(at + 2)));
  return types;
}

Code withTypeWritten(std::string_view law, char capital, const Type& type) {
  const auto isInWord = [&](std::size_t at) {
    return std::isalnum(law[at]) != 0 || law[at] == '_' || law[at] == '\'';
  };
  Code text;
  for (std::size_t at = 0; at < law.size(); ++at) {
    const bool isVariable = law[at] == capital && !isInWord(at - 1) && !isInWord(at + 1);
    text += isVariable ? std::string_view(type->name) : law.substr(at, 1);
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

Code require(std::string_view test) { return cat({kLawCheck, "(", test, ");\n"}); }

Code addLaw(Generator& g, std::string_view stem, std::string_view body) {
  const Code name = g.itemName(stem);
  g.addItem(cat({"fn ", name, "() ", braced(body)}));
  return name + "();\n";
}

Code generalLaw(Generator& g, std::uint64_t number) {
  const auto [text, calls] = allGeneralLaws()[number % allGeneralLaws().size()];
  Code law(text);
  Types parameters = parameterTypesOf(law);
  Types variables;
  for (const Type& type : parameters) collectParameters(type, variables);
  for (const Type& variable : variables) {
    const Type chosen = chooseArgumentType(g, variable);
    if (variable->name != "P") law = withTypeWritten(law, variable->name.front(), chosen);
    for (Type& type : parameters) type = substitute(type, {{variable, chosen}});
  }
  constexpr std::size_t kStart = std::size("fn ") - 1;
  const std::size_t length = law.find_first_of("<(") - kStart;
  const Code name = g.itemName(law.substr(kStart, length));
  g.addItem(law.replace(kStart, length, name));
  return callWithSamples(g, name, parameters, calls);
}

}  // namespace sprout::difftest::generate
