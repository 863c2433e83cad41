#include "difftest/campaign/features.h"

#include <cctype>
#include <set>

#include "difftest/report/report.h"
#include "frontend/syntax/lex/lexer.h"

namespace sprout::difftest {

Words textFeatures(const std::string& source) {
  std::string text = source;
  std::erase_if(text, [](unsigned char each) { return std::isspace(each) != 0; });
  return {fingerprint({text})};
}

Words sproutFeatures(const std::string& source) {
  // Rare tokens say most, so those that hold any program together are left out.
  static const std::set<std::string_view> kTelling = {
      "+",     "*",     "/",    "%",      "<<",    ">>",     "^",    "|",
      "&&",    "||",    "==",   "!=",     "<=",    ">=",     "..",   "..=",
      "?",     "[",     "as",   "if",     "match", "for",    "loop", "while",
      "break", "trait", "impl", "struct", "const", "return", "enum", "-"};
  SourceMap sources;
  Diagnostics ignored;
  const std::vector<syntax::Token> tokens =
      syntax::lex(sources.file(sources.add("", source)), ignored).tokens;
  const auto textAt = [&](std::size_t index) { return sources.text(tokens[index].span); };
  std::set<std::string_view> features;
  std::set<std::string_view> declared = {"black_box"};
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    std::string_view text = textAt(i);
    // `x /= y` divides as `x / y` does.
    if (!kTelling.contains(text) && text.ends_with('=')) text.remove_suffix(1);
    const bool isCalledMember = tokens[i].kind == syntax::TokenKind::Identifier &&
                                (textAt(i - 1) == "." || textAt(i - 1) == "::") &&
                                textAt(i + 1) == "(" &&
                                std::islower(static_cast<unsigned char>(text.front())) != 0;
    if (textAt(i - 1) == "fn") declared.insert(text);
    if (kTelling.contains(text) || isCalledMember) features.insert(text);
  }
  std::erase_if(features, [&](std::string_view feature) { return declared.contains(feature); });
  return features.empty() ? Words{"none"} : Words(features.begin(), features.end());
}

}  // namespace sprout::difftest
