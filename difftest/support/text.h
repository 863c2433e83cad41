#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/markup/visible.h"

namespace sprout::difftest {

using Words = std::vector<std::string>;

std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
// Without their "\n". A final line end starts no further line.
std::vector<std::string_view> linesOf(std::string_view text);
std::string joined(const Words& words, std::string_view separator);
void extend(Words& words, const Words& more);
// Puts `value` wherever a word holds `placeholder`.
Words substituted(Words words, std::string_view placeholder, std::string_view value);
bool mentions(const Words& words, std::string_view placeholder);
// "1 case", "2 cases".
std::string counted(std::size_t count, std::string_view noun);

template <class Number>
std::optional<Number> parseNumber(std::string_view text) {
  Number number{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return number;
}

using host::visible;

// Splits as a shell does, with quotes and backslashes but no expansions. Nothing if a quote is
// open.
std::optional<Words> splitShellWords(std::string_view text);
// The text that a shell reads back as exactly these words.
std::string shellQuoted(std::string_view word);
std::string shellQuoted(const Words& words);

}  // namespace sprout::difftest
