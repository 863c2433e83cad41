#include "frontend/base/source/utf8.h"

#include <iterator>

#include <utf8/unchecked.h>
#include <utf8proc.h>

namespace sprout {

Character firstCharacter(std::string_view text) {
  constexpr std::size_t kLongestCharacter = 4;
  text = text.substr(0, kLongestCharacter);
  if (utf8::find_invalid(text.begin(), text.end()) == text.begin()) return {U'\uFFFD', 1, false};
  const char* end = text.data();
  const char32_t value = utf8::unchecked::next(end);
  return {value, static_cast<std::size_t>(end - text.data()), true};
}

void appendCharacter(std::string& text, char32_t character) {
  utf8::unchecked::append(character, std::back_inserter(text));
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
