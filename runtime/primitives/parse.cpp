#include "runtime/primitives/parse.h"

#include <charconv>

#include <fast_float/fast_float.h>

#include "runtime/primitives/format.h"

namespace sprout::runtime {
namespace {

// Takes a sign off the text, and returns whether it was a minus.
bool takeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

template <class Float>
bool parseFloat(std::string_view text, double& result) {
  const bool negative = takeSign(text);
  // C also takes `nan(…)`.
  if (text.starts_with('-') || text.ends_with(')')) return false;
  // Out of range, the result is zero or infinite, as in Rust.
  Float magnitude = 0;
  const auto [end, error] = fast_float::from_chars(text.begin(), text.end(), magnitude);
  result = negative ? -magnitude : magnitude;
  return error != std::errc::invalid_argument && end == text.end();
}

}  // namespace

bool sprout_parse_integer(const Text* text, std::int64_t radix, std::uint64_t max, bool isSigned,
                          std::uint64_t* result) {
  std::string_view digits = view(text);
  const bool negative = takeSign(digits);
  std::uint64_t magnitude = 0;
  const auto [end, error] = radix == 10
                                ? std::from_chars(digits.begin(), digits.end(), magnitude)
                                : std::from_chars(digits.begin(), digits.end(), magnitude, radix);
  *result = negative ? -magnitude : magnitude;
  if (error != std::errc() || end != digits.end()) return false;
  return negative ? isSigned && magnitude <= max + 1 : magnitude <= max;
}

bool sprout_parse_float(const Text* text, bool isF32, double* result) {
  return isF32 ? parseFloat<float>(view(text), *result) : parseFloat<double>(view(text), *result);
}

Text* sprout_parse_error(const Text* typeName, const Text* text) {
  Text* message = makeText("invalid ");
  append(message, view(typeName));
  append(message, ": ");
  sprout_write_quoted(&message, text, '"');
  return message;
}

}  // namespace sprout::runtime
