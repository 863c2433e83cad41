#include "host/markup/visible.h"

#include <fmt/core.h>
#include <utf8/unchecked.h>

namespace sprout::host {
namespace {

bool isPrintable(char32_t character) {
  if (character == '\n' || character == '\t') return true;
  const bool control = character < 0x20 || (character >= 0x7f && character < 0xa0);
  const bool forbiddenInXml = character == 0xfffe || character == 0xffff;
  return !control && !forbiddenInXml;
}

void appendEscaped(std::string& text, std::string_view bytes) {
  for (const unsigned char byte : bytes) text += fmt::format("\\x{:02x}", byte);
}

}  // namespace

std::string visible(std::string_view bytes) {
  std::string text;
  const char* const end = bytes.data() + bytes.size();
  for (const char* next = bytes.data(); next != end;) {
    for (const char* invalid = utf8::find_invalid(next, end); next != invalid;) {
      const char* start = next;
      if (isPrintable(utf8::unchecked::next(next))) {
        text.append(start, next);
      } else {
        appendEscaped(text, {start, next});
      }
    }
    if (next != end) appendEscaped(text, {next++, 1});
  }
  return text;
}

}  // namespace sprout::host
