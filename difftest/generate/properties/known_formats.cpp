// Properties on the options of format strings.

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "difftest/generate/properties/properties.h"
#include "difftest/generate/samples/sample.h"

namespace sprout::difftest::generate {
namespace {

// The options of one hole and the text that they give, which grow together from the inside.
struct Formatted {
  Code options;
  std::string text;
  std::string prefix;  // What `#` has put before the digits.
};

// Rust's exponent has no `+` and no leading zero.
std::string withExponent(double value, int digits) {
  const std::string text = fmt::format("{:.{}e}", value, digits);
  const std::size_t exponent = text.find('e') + 1;
  return text.substr(0, exponent) + std::to_string(std::stoi(text.substr(exponent)));
}

Formatted chooseNotation(Generator& g, const Sample& value) {
  const Type& type = value.type;
  if (type->kind == Kind::Integer && g.random.percent(50)) {
    const Code notation = g.random.oneOf({"x", "X", "b", "o"});
    const Integer bits = value.number & (maximumOf(type) - minimumOf(type));
    const Code prefix = g.random.percent(35) ? "0" + (notation == "X" ? "x" : notation) : "";
    return {notation, prefix + fmt::format(fmt::runtime("{:" + notation + "}"), bits), prefix};
  }
  if (type->kind == Kind::Float && std::isfinite(value.real) && g.random.percent(70)) {
    const int digits = g.random.oneOf({0, 0, 1, 2, 3, 9, 20});
    if (g.random.percent(30))
      return {fmt::format(".{}e", digits), withExponent(value.real, digits)};
    return {fmt::format(".{}", digits), fmt::format("{:.{}f}", value.real, digits)};
  }
  return g.random.percent(35) ? Formatted{"?", shown(value)} : Formatted{"", displayed(value)};
}

int charactersIn(std::string_view text) {
  return static_cast<int>(
      std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

Formatted chooseFormat(Generator& g, const Sample& value) {
  auto [options, text, prefix] = chooseNotation(g, value);
  const bool isNumber = has(value.type, kNumber);
  const bool hasDigits = isNumber && std::isfinite(value.real);
  const char* sign = hasDigits && g.random.percent(25) ? "+" : "";
  const Code flags = cat({sign, prefix.empty() ? "" : "#"});
  if (!text.starts_with('-')) text.insert(0, sign);
  if (g.random.percent(15)) return {flags + options, text};

  const int width = std::max(charactersIn(text) + g.random.between(-1, 5), 1);
  const int gap = std::max(width - charactersIn(text), 0);
  options.insert(0, std::to_string(width));
  if (hasDigits && g.random.percent(35))
    return {cat({flags, "0", options}),
            text.insert(text.find_first_not_of("+-") + prefix.size(), gap, '0')};

  const Code side = g.random.oneOf({"", "<", "^", ">"});
  const Code fill = side.empty() ? "" : g.random.oneOf({"", "*", "0", "é", "<"});
  const int before = side == "^" ? gap / 2 : side == ">" || (side.empty() && isNumber) ? gap : 0;
  for (int i = 0; i < gap; ++i)
    text.insert(i < before ? 0 : text.size(), fill.empty() ? " " : fill);
  return {cat({fill, side, flags, options}), text};
}

}  // namespace

Code formatProperty(Generator& g) {
  Code checks;
  for (int count = 0; count < 5; ++count) {
    const Type type = parseType(g.random.oneOf(
        {"i64", "i8", "u16", "i32", "u64", "f64", "f32", "String", "String", "char", "bool"}));
    const Sample value = chooseSample(g, type, 1);
    const auto [options, text, prefix] = chooseFormat(g, value);
    checks += require(
        cat({"format!(\"{:", options, "}\", ",
             type->kind >= Kind::Char || type->name == "f64" ? spellingOf(g, value, Leaves::Visible)
                                                             : typedScalar(value),
             ") == ", generate::quoted(text)}));
  }
  return addProperty(g, "prop_format", checks);
}

}  // namespace sprout::difftest::generate
