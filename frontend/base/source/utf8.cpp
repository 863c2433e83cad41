#include "frontend/base/source/utf8.h"

#include <utf8proc.h>

namespace sprout {

Character firstCharacter(std::string_view text) {
  utf8proc_int32_t value = 0;
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  const utf8proc_ssize_t length = utf8proc_iterate(bytes, std::ssize(text), &value);
  if (length <= 0) return {U'\uFFFD', 1, false};
  return {static_cast<char32_t>(value), static_cast<std::size_t>(length), true};
}

void appendCharacter(std::string& text, char32_t character) {
  utf8proc_uint8_t bytes[4];
  text.append(bytes, bytes + utf8proc_encode_char(character, bytes));
}

int displayWidth(char32_t character) { return utf8proc_charwidth(character); }

bool isLetterOrDigit(char32_t character) {
  return std::string_view("LMN").find(*utf8proc_category_string(character)) != std::string::npos;
}

bool isInvisible(char32_t character) {
  const std::string_view category = utf8proc_category_string(character);
  return category.starts_with('Z') || category == "Cc" || category == "Cf";
}

}  // namespace sprout
