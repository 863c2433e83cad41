#include "frontend/base/diagnostics/render/terminal_text.h"

#include "frontend/base/source/utf8.h"

namespace sprout {
namespace {

constexpr std::string_view kTabAsSpaces = "    ";

char32_t standInFor(char32_t c) {
  constexpr char32_t kControlPictures = U'\u2400';
  if (c < ' ') return kControlPictures + c;
  const bool isControl = c >= 0x7F && c < 0xA0;
  const bool breaksOrReorders = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return isControl || breaksOrReorders ? U'\uFFFD' : c;
}

template <class Consume>
void forEachPrinted(std::string_view text, Consume consume) {
  while (!text.empty()) {
    const Character character = firstCharacter(text);
    text.remove_prefix(character.length);
    if (character.value == '\t') {
      for (const char space : kTabAsSpaces) consume(space);
    } else {
      consume(standInFor(character.value));
    }
  }
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  forEachPrinted(text, [&](char32_t character) { appendCharacter(result, character); });
  return result;
}

std::size_t printedWidth(std::string_view text) {
  std::size_t width = 0;
  forEachPrinted(text, [&](char32_t character) { width += displayWidth(character); });
  return width;
}

std::string Palette::paint(Ink ink, std::string_view text) const {
  constexpr std::string_view kCodes[] = {"1;31", "1;33", "1;34", "1;32", "1"};
  if (!color || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<int>(ink)], text);
}

}  // namespace sprout
