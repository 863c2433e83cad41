#include "twin/prelude.h"

#include <algorithm>
#include <cctype>

#include "frontend/base/support/hash_map.h"

namespace sprout::twin {

std::string_view preludeText() {
  return
#include "prelude.inc"
      ;
}

bool preludeMentions(std::string_view name) {
  static const HashSet<std::string_view> kWords = [] {
    const auto isInWord = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; };
    const std::string_view text = preludeText();
    HashSet<std::string_view> words;
    for (const char* end = text.begin(); end != text.end();) {
      const char* begin = std::find_if(end, text.end(), isInWord);
      end = std::find_if_not(begin, text.end(), isInWord);
      words.emplace(begin, end);
    }
    return words;
  }();
  return kWords.contains(name);
}

}  // namespace sprout::twin
