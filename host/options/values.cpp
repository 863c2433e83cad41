#include "host/options/values.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

namespace sprout::host {
namespace {

template <class Number>
bool parseNumber(const std::string& text, Number& number) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end;
}

}  // namespace

std::string parseNonEmpty(const std::string& text) {
  if (text.empty()) throw BadValue{"a value"};
  return text;
}

std::uint32_t parseCount(const std::string& text, std::uint32_t least) {
  std::uint32_t count = 0;
  if (!parseNumber(text, count) || count < least)
    throw BadValue{fmt::format("a whole number from {} to {}", least, UINT32_MAX)};
  return count;
}

std::size_t parseChoice(const std::string& text, std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, text);
  if (found != choices.end()) return found - choices.begin();
  std::string wanted;
  for (const std::string_view& choice : choices) {
    if (!wanted.empty()) wanted += &choice == choices.end() - 1 ? " or " : ", ";
    wanted += choice;
  }
  throw BadValue{wanted};
}

void parseValue(const std::string& text, std::string& nonEmpty) { nonEmpty = parseNonEmpty(text); }

void parseValue(const std::string& text, std::uint64_t& value) {
  if (!parseNumber(text, value)) throw BadValue{"a whole number"};
}

void parseValue(const std::string& text, unsigned& positive) {
  if (!parseNumber(text, positive) || positive == 0) throw BadValue{"a whole number above 0"};
}

void parseValue(const std::string& text, double& positive) {
  if (!parseNumber(text, positive) || !std::isfinite(positive) || positive <= 0)
    throw BadValue{"a number above 0"};
}

}  // namespace sprout::host
