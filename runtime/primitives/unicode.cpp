#include "runtime/primitives/unicode.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "runtime/primitives/text.h"

namespace sprout::runtime {
namespace {

// A class is the rising list of the codes at which it starts and stops in turn.
using CharacterClass = std::span<const char32_t>;

// Every `step`th character from `first` to `last` has its other case at this distance.
struct CaseRun {
  char32_t first;
  char32_t last;
  std::uint32_t step;
  std::int32_t distance;
};

// A character whose other case is several. Those that are not needed are 0.
struct CaseExpansion {
  char32_t from;
  char32_t to[3];
};

#include "runtime/primitives/unicode_tables.inc"

bool isInClass(CharacterClass edges, char32_t character) {
  return (std::ranges::upper_bound(edges, character) - edges.begin()) % 2 == 1;
}

void appendInCase(Text*& out, char32_t character, std::span<const CaseRun> runs,
                  std::span<const CaseExpansion> expansions) {
  const auto run = std::ranges::lower_bound(runs, character, {}, &CaseRun::last);
  if (run != runs.end() && run->first <= character && (character - run->first) % run->step == 0)
    return appendChar(out, character + run->distance);
  const auto expansion = std::ranges::lower_bound(expansions, character, {}, &CaseExpansion::from);
  if (expansion == expansions.end() || expansion->from != character)
    return appendChar(out, character);
  for (const char32_t part : expansion->to) {
    if (part != 0) appendChar(out, part);
  }
}

// Changes ASCII itself, and lets `appendOther` do each other character, given where that lies.
template <class AppendOther>
Text* convertCase(const Text* text, bool toUpper, AppendOther appendOther) {
  if (countCharacters(view(text)) == text->length) return sprout_change_case(text, toUpper);
  Text* result = sprout_array_new(&kPlain<char>, text->length);
  const char32_t firstLetter = toUpper ? 'a' : 'A';
  for (const char *at = view(text).begin(), *end = view(text).end(); at != end;) {
    const char* start = at;
    const char32_t character = utf8::unchecked::next(at);
    if (character < 0x80) {
      push<char>(result, character ^ (character - firstLetter < 26 ? 'a' ^ 'A' : 0));
    } else {
      appendOther(result, character, start, at);
    }
  }
  return result;
}

// Whether the first character that case does not ignore, going from `at` to `end`, has a case.
bool meetsCased(const char* at, const char* end) {
  while (at != end) {
    const char32_t character = at < end ? utf8::unchecked::next(at) : utf8::unchecked::prior(at);
    if (!isInClass(kCaseIgnorable, character)) return isInClass(kCased, character);
  }
  return false;
}

struct Utf8Prefix {
  std::size_t length;
  bool isWhole;
};

// The first character, or as much of it as is right; at least one byte.
Utf8Prefix firstSequence(std::string_view bytes) {
  const unsigned char lead = bytes[0];
  if (lead < 0xC2 || lead > 0xF4) return {1, lead < 0x80};
  const std::size_t needed = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  // The second byte rules out long forms, surrogates and codes above U+10FFFF.
  const unsigned char second = bytes.size() > 1 ? bytes[1] : 0;
  const int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const int greatest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (second < least || second > greatest) return {1, false};
  std::size_t length = 2;
  while (length < std::min(needed, bytes.size()) && isContinuationByte(bytes[length])) ++length;
  return {length, length == needed};
}

}  // namespace

bool sprout_is_alphabetic(std::uint32_t character) { return isInClass(kAlphabetic, character); }
bool sprout_is_numeric(std::uint32_t character) { return isInClass(kNumeric, character); }
bool sprout_is_lowercase(std::uint32_t character) { return isInClass(kLowercase, character); }
bool sprout_is_uppercase(std::uint32_t character) { return isInClass(kUppercase, character); }

Text* sprout_to_lowercase(const Text* text) {
  const std::string_view all = view(text);
  return convertCase(
      text, false, [all](Text*& out, char32_t character, const char* start, const char* end) {
        // A sigma has another form at the end of a word.
        if (character == U'Σ' && meetsCased(start, all.begin()) && !meetsCased(end, all.end()))
          return appendChar(out, U'ς');
        appendInCase(out, character, kLowerRuns, kLowerExpansions);
      });
}

Text* sprout_to_uppercase(const Text* text) {
  return convertCase(text, true, [](Text*& out, char32_t character, const char*, const char*) {
    appendInCase(out, character, kUpperRuns, kUpperExpansions);
  });
}

Text* sprout_repair_utf8(const Text* bytes) {
  Text* text = sprout_array_new(&kPlain<char>, bytes->length);
  for (std::string_view rest = view(bytes); !rest.empty();) {
    const auto [length, isWhole] = firstSequence(rest);
    append(text, isWhole ? between(rest, 0, length) : "\uFFFD");
    rest.remove_prefix(length);
  }
  return text;
}

}  // namespace sprout::runtime
