#pragma once

// Turns the text of an option into a value. To give options a new type, declare a `parseValue`
// beside that type.

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sprout::host {

// Thrown for a wrong value. The parser words it as "`--jobs` takes WANTED, not `x`".
struct BadValue {
  std::string wanted;
};

std::string parseNonEmpty(const std::string& text);
std::uint32_t parseCount(const std::string& text, std::uint32_t least);
// The position of `text` among the choices.
std::size_t parseChoice(const std::string& text, std::initializer_list<std::string_view> choices);

// For an enumeration whose members are in the order of the choices.
template <class Result>
Result parseChoice(const std::string& text, std::initializer_list<std::string_view> choices) {
  return static_cast<Result>(parseChoice(text, choices));
}

void parseValue(const std::string& text, std::string& nonEmpty);
void parseValue(const std::string& text, std::uint64_t& value);
void parseValue(const std::string& text, unsigned& positive);
void parseValue(const std::string& text, double& positive);

template <class Value>
void parseValue(const std::string& text, std::optional<Value>& value) {
  parseValue(text, value.emplace());
}

// The option may be given many times.
template <class Value>
void parseValue(const std::string& text, std::vector<Value>& values) {
  parseValue(text, values.emplace_back());
}

}  // namespace sprout::host
