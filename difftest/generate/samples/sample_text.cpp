// How samples are written: in a program, by `show` and as JSON.

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

#include <fmt/core.h>
#include <utf8/unchecked.h>

#include "difftest/generate/samples/sample.h"

namespace sprout::difftest::generate {
namespace {

using SampleWriter = std::function<Code(const Sample&)>;

std::vector<Code> writeParts(const Sample& sample, const SampleWriter& write) {
  std::vector<Code> parts;
  std::ranges::transform(sample.parts, std::back_inserter(parts), write);
  return parts;
}

Variant variantOf(const Sample& sample) {
  return variantsOf(sample.type)[static_cast<std::size_t>(sample.number)];
}

// An array, tuple, struct or variant, whose name is `Variant::path` or `Variant::name`.
Code writeCompound(const Sample& sample, std::string Variant::* name, const SampleWriter& write) {
  const std::vector<Code> parts = writeParts(sample, write);
  if (sample.type->kind == Kind::Array) return cat({"[", commaList(parts), "]"});
  const Variant variant = variantOf(sample);
  return withFields(variant, variant.*name, parts);
}

std::string significantDigits(std::string text) {
  text = text.substr(0, text.find('e'));
  std::erase(text, '.');
  text.erase(text.find_last_not_of('0') + 1);
  return text.erase(0, text.find_first_not_of("-0"));
}

// Halfway between two shortest texts, fmt takes the even one and Sprout the one further from zero.
std::string withTieRoundedUp(std::string shortest, double real) {
  const std::string digits = significantDigits(shortest);
  if (digits.ends_with('2') && significantDigits(fmt::format("{:.40e}", real)) == digits + "5")
    shortest[shortest.rfind('2', shortest.find('e'))] = '3';
  return shortest;
}

std::string shownReal(const Sample& sample) {
  if (std::isnan(sample.real)) return "NaN";
  const std::string text = withTieRoundedUp(sample.type->name == "f32"
                                                ? fmt::format("{}", static_cast<float>(sample.real))
                                                : fmt::format("{}", sample.real),
                                            sample.real);
  if (const std::size_t at = text.find('e'); at != std::string::npos)
    return text.substr(0, at + 1) + std::to_string(std::stoi(text.substr(at + 1)));
  return std::isinf(sample.real) || text.find('.') != std::string::npos ? text : text + ".0";
}

Code spellInteger(Generator& g, const Sample& sample) {
  const Integer size = sample.number < 0 ? -sample.number : sample.number;
  const bool isByte = sample.type->name == "u8" && size >= ' ' && size < 0x7f;
  if (isByte && g.random.percent(30))
    return "b" + generate::quoted(std::string(1, static_cast<char>(size)), '\'');
  Code digits = fmt::format(fmt::runtime(g.random.oneOf(
                                {"{}", "{:#x}", "0x{:X}", "0o{:o}", size < 999 ? "{:#b}" : "{}"})),
                            size);
  if (digits.size() > 3 && g.random.percent(40)) digits.insert(digits.size() - 1, "_");
  return cat({sample.number < 0 ? "-" : "", digits, g.random.percent(30) ? sample.type->name : ""});
}

Code spellReal(Generator& g, const Sample& sample) {
  Code digits = g.random.percent(25) ? fmt::format("{:.17E}", sample.real) : shown(sample);
  if (g.random.percent(30)) digits.insert(digits.find_first_of("0123456789") + 1, "_");
  return digits + (g.random.percent(30) ? sample.type->name : "");
}

Code spellText(Generator& g, const Sample& sample) {
  const bool isCharacter = sample.type->kind == Kind::Char;
  const std::string text = displayed(sample);
  const auto isPrintable = [](unsigned char byte) { return byte >= ' ' && byte != 0x7f; };
  if (!isCharacter && std::ranges::all_of(text, isPrintable) && g.random.percent(50)) {
    const char* hashes = text.find('"') != Code::npos || g.random.percent(50) ? "#" : "";
    return cat({"r", hashes, "\"", text, "\"", hashes});
  }
  const char quote = isCharacter ? '\'' : '"';
  Code literal(1, quote);
  for (const Sample& character : isCharacter ? Samples{sample} : sample.parts) {
    const Code plain = generate::quoted(displayed(character), quote);
    // A continued line skips all the white space that follows.
    if (!isCharacter && character.number > ' ' && g.random.percent(8))
      literal += g.random.oneOf({"\\\n", "\\\n\t", "\\\r\n \t\n"});
    const char* escape =
        character.number < 0x80 && g.random.percent(50) ? "\\x{:02x}" : "\\u{{{:X}}}";
    literal += g.random.percent(25) ? fmt::format(fmt::runtime(escape), character.number)
                                    : plain.substr(1, plain.size() - 2);
  }
  return literal + quote;
}

std::string encodedText(std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\n\r\t";
  std::string json = "\"";
  for (const char byte : text) {
    if (const std::size_t at = kEscaped.find(byte); at != std::string_view::npos) {
      json += {'\\', "\"\\nrt"[at]};
    } else {
      json += byte >= 0 && byte < ' ' ? fmt::format("\\u{:04x}", static_cast<int>(byte))
                                      : std::string(1, byte);
    }
  }
  return json + "\"";
}

std::string encodedList(const std::vector<Code>& items, const char* open, const char* close) {
  std::string list;
  for (const Code& item : items) list += cat({list.empty() ? "" : ",", item});
  return cat({open, list, close});
}

std::string encodedData(const Sample& sample) {
  std::vector<Code> parts = writeParts(sample, encoded);
  if (is(sample.type, "Option")) return parts.empty() ? "null" : parts.front();
  const Variant variant = variantOf(sample);
  const bool isEnum = sample.type->data->isEnum;
  if (parts.empty()) return isEnum ? encodedText(variant.name) : "null";
  std::string payload = parts.size() == 1 ? parts.front() : encodedList(parts, "[", "]");
  if (variant.style == FieldStyle::Named) {
    for (std::size_t i = 0; i < parts.size(); ++i)
      parts[i].insert(0, encodedText(variant.fieldName(i)) + ":");
    payload = encodedList(parts, "{", "}");
  }
  return isEnum ? cat({"{", encodedText(variant.name), ":", payload, "}"}) : payload;
}

}  // namespace

Code sourceOf(const Sample& sample) {
  if (sample.type->kind > Kind::String) return writeCompound(sample, &Variant::path, sourceOf);
  if (std::isfinite(sample.real)) return shown(sample);
  const char* infinity = sample.real < 0 ? "::NEG_INFINITY" : "::INFINITY";
  return sample.type->name + (std::isnan(sample.real) ? "::NAN" : infinity);
}

Code spellingOf(Generator& g, const Sample& sample, Leaves leaves) {
  const Kind kind = sample.type->kind;
  const auto isFirst = [&](const Sample& part) {
    return shown(part) == shown(sample.parts.front());
  };
  if (kind == Kind::Array && !sample.parts.empty() && std::ranges::all_of(sample.parts, isFirst) &&
      g.random.percent(70))
    return cat({"[", spellingOf(g, sample.parts.front(), leaves), "; ",
                std::to_string(sample.parts.size()), "]"});
  if (sample.type->name == "[u8]" && g.random.percent(50)) return byteString(sample.parts);
  if (kind > Kind::String) {
    return writeCompound(sample, &Variant::path,
                         [&](const Sample& part) { return spellingOf(g, part, leaves); });
  }
  Code literal = sourceOf(sample);
  if (kind == Kind::Integer && g.random.percent(30)) literal = spellInteger(g, sample);
  if (kind == Kind::Float && std::isfinite(sample.real)) literal = spellReal(g, sample);
  if (kind >= Kind::Char && g.random.percent(40)) literal = spellText(g, sample);
  return leaves == Leaves::Hidden && g.random.percent(50) ? cat({"black_box(", literal, ")"})
                                                          : literal;
}

Code builtAtRunTime(const Sample& sample) {
  if (sample.type->kind > Kind::String)
    return writeCompound(sample, &Variant::path, builtAtRunTime);
  return cat({sample.type == kString ? "fresh(" : "black_box(", sourceOf(sample), ")"});
}

Code byteString(const Samples& bytes) {
  Code literal = "b\"";
  for (const Sample& byte : bytes) literal += fmt::format("\\x{:02x}", byte.number);
  return literal + '"';
}

Code typedScalar(const Sample& sample) {
  const bool takesSuffix = sample.type->kind <= Kind::Float && std::isfinite(sample.real);
  return sourceOf(sample) + (takesSuffix ? sample.type->name : "");
}

std::string displayed(const Sample& sample) {
  std::string text;
  if (sample.type->kind == Kind::Char) {
    utf8::unchecked::append(static_cast<char32_t>(sample.number), std::back_inserter(text));
  } else if (sample.type->kind == Kind::String) {
    for (const Sample& character : sample.parts) text += displayed(character);
  } else {
    text = shown(sample);
  }
  return text;
}

std::string shown(const Sample& sample) {
  switch (sample.type->kind) {
    case Kind::Integer: return decimal(sample.number);
    case Kind::Float: return shownReal(sample);
    case Kind::Bool: return sample.number != 0 ? "true" : "false";
    case Kind::Char: return generate::quoted(displayed(sample), '\'');
    case Kind::String: return generate::quoted(displayed(sample));
    default: return writeCompound(sample, &Variant::name, shown);
  }
}

std::string encoded(const Sample& sample) {
  switch (sample.type->kind) {
    case Kind::Char:
    case Kind::String: return encodedText(displayed(sample));
    case Kind::Tuple:
    case Kind::Array:
      return sample.type == kUnit ? "null" : encodedList(writeParts(sample, encoded), "[", "]");
    case Kind::Data: return encodedData(sample);
    default: return std::isfinite(sample.real) ? shown(sample) : "null";
  }
}

}  // namespace sprout::difftest::generate
