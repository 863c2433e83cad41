#include "difftest/support/text.h"

#include <algorithm>
#include <cctype>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

namespace sprout::difftest {
namespace {

bool needsNoQuotes(unsigned char byte) {
  return std::isalnum(byte) != 0 || std::string_view("_-+=./:,@%").find(byte) != std::string::npos;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) + 1 - first);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  while (true) {
    const std::size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + separator.size());
  }
}

std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines = split(text, "\n");
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

std::string joined(const Words& words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) {
    if (&word != words.data()) text += separator;
    text += word;
  }
  return text;
}

void extend(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

Words substituted(Words words, std::string_view placeholder, std::string_view value) {
  for (std::string& word : words) boost::replace_all(word, placeholder, value);
  return words;
}

bool mentions(const Words& words, std::string_view placeholder) {
  return std::ranges::any_of(
      words, [&](const std::string& word) { return word.find(placeholder) != std::string::npos; });
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<Words> splitShellWords(std::string_view text) {
  Words words;
  bool inWord = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char character = text[i];
    if (quote == 0 && (character == ' ' || character == '\t')) {
      inWord = false;
      continue;
    }
    if (!inWord) words.emplace_back();
    inWord = true;
    const bool escapes = character == '\\' && i + 1 < text.size() && quote != '\'' &&
                         (quote == 0 || text.find_first_of("\"\\$`", i + 1) == i + 1);
    if (escapes) {
      words.back() += text[++i];
    } else if (quote != 0 && character == quote) {
      quote = 0;
    } else if (quote == 0 && (character == '\'' || character == '"')) {
      quote = character;
    } else {
      words.back() += character;
    }
  }
  if (quote != 0) return std::nullopt;
  return words;
}

std::string shellQuoted(std::string_view word) {
  if (!word.empty() && std::ranges::all_of(word, needsNoQuotes)) return std::string(word);
  std::string text(word);
  if (visible(word) == word) return "'" + boost::replace_all_copy(text, "'", "'\\''") + "'";
  boost::replace_all(text, "\\", "\\\\");
  boost::replace_all(text, "'", "\\'");
  return "$'" + visible(text) + "'";
}

std::string shellQuoted(const Words& words) {
  Words quoted;
  for (const std::string& word : words) quoted.push_back(shellQuoted(word));
  return joined(quoted, " ");
}

}  // namespace sprout::difftest
