#include "runtime/primitives/text.h"

#include <algorithm>
#include <cstring>
#include <utility>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "runtime/abi/abi.h"
#include "runtime/process/report.h"

namespace sprout::runtime {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

// `memmem` takes linear time, which `string_view::find` does not promise, but is slow to start.
std::size_t findFrom(std::string_view text, std::string_view pattern, std::size_t start) {
  const std::size_t size = text.size() - start;
  if (pattern.size() == 1) return text.find(pattern[0], start);
  if (size <= 128) return text.find(pattern, start);
  const void* found = memmem(text.data() + start, size, pattern.data(), pattern.size());
  return found == nullptr ? kNotFound : static_cast<const char*>(found) - text.data();
}

// Gathers the first pieces on the stack, so that a short list is allocated once, at its size.
class PieceList {
 public:
  [[gnu::always_inline]] void add(std::string_view piece) {
    if (isFull()) flush();
    pending_[count_++] = makeText(piece);
  }

  bool isFull() const { return count_ == std::size(pending_); }

  Array* finish() {
    flush();
    return list_;
  }

 private:
  void flush() {
    if (list_ == nullptr) list_ = sprout_array_new(&kPlain<Text*>, count_);
    copyBytes(reinterpret_cast<char*>(roomFor<Text*>(list_, count_)),
              reinterpret_cast<char*>(pending_), count_ * sizeof(void*));
    list_->length += std::exchange(count_, 0);
  }

  Text* pending_[64];
  std::size_t count_ = 0;
  Array* list_ = nullptr;
};

// Gives the piece that starts at `at`, and moves `at` past it and the separator.
[[gnu::always_inline]] inline std::string_view stepOverPiece(std::string_view text,
                                                             std::string_view separator,
                                                             std::int64_t& at) {
  const std::size_t end = std::min(findFrom(text, separator, at), text.size());
  return between(text, std::exchange(at, end + separator.size()), end);
}

// Visits what lies between the separators. An empty one stands at every character boundary.
template <class Visit>
void forEachPiece(std::string_view text, std::string_view separator, Visit visit) {
  if (separator.empty()) {
    visit(between(text, 0, 0));
    for (const char *next = text.data(), *end = next + text.size(); next != end;) {
      const char* start = next;
      utf8::unchecked::next(next);
      visit(std::string_view(start, next));
    }
    return visit(between(text, 0, 0));
  }
  for (std::int64_t at = 0; at <= std::ssize(text);) visit(stepOverPiece(text, separator, at));
}

// Gives the line that starts at `at`, without its line end, and moves `at` past both.
std::string_view stepOverLine(std::string_view text, std::int64_t& at) {
  std::string_view line = stepOverPiece(text, "\n", at);
  if (at <= std::ssize(text) && line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

// Returns where the run of white space, or of anything else, ends.
template <bool kSpace>
[[gnu::always_inline]] inline const char* skipRun(const char* at, const char* end) {
  while (at != end) {
    if (static_cast<signed char>(*at) > ' ') {  // The usual case: visible ASCII.
      if (kSpace) break;
      ++at;
      continue;
    }
    const char* next = at;
    if (sprout_is_whitespace(utf8::unchecked::next(next)) != kSpace) break;
    at = next;
  }
  return at;
}

// Gives the first word from `at` on, which is empty if there is none, and moves `at` past it.
[[gnu::always_inline]] inline std::string_view stepOverWord(std::string_view text,
                                                            std::int64_t& at) {
  const char* start = skipRun<true>(text.begin() + at, text.end());
  const char* end = skipRun<false>(start, text.end());
  at = end - text.begin();
  return {start, end};
}

// Has no early exit, so that it runs on whole vectors.
template <class Code>
bool isAscii(std::span<const Code> codes) {
  std::make_unsigned_t<Code> allBits = 0;
  for (const Code code : codes) allBits |= code;
  return allBits < 0x80;
}

Text* retained(const Text* text) {
  auto* shared = const_cast<Text*>(text);
  incrementCount(shared->count);
  return shared;
}

// A map's seed has 32 bits, and XXH3 wants all 64 to be unknown.
[[gnu::noinline]] std::uint64_t hashWithSeed(const void* bytes, std::size_t size,
                                             std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes, size, seed * 0x9E3779B97F4A7C15);
}

Text* reversedCopy(std::string_view bytes) {
  Text* copy = makeText(bytes);
  std::reverse(elementsOf<char>(copy), elementsOf<char>(copy) + copy->length);
  return copy;
}

// Looks at ever longer tails, reversed, so that the time is linear in the distance from the end.
std::size_t findLastOfMany(std::string_view text, std::string_view pattern) {
  Text* backPattern = reversedCopy(pattern);
  std::size_t found = kNotFound;
  for (std::size_t tail = 0; found == kNotFound && tail < text.size();) {
    tail = std::min(text.size(), 2 * tail + pattern.size() + 128);
    Text* backText = reversedCopy(between(text, text.size() - tail, text.size()));
    found = findFrom(view(backText), view(backPattern), 0);
    releasePlain(backText);
  }
  releasePlain(backPattern);
  return found == kNotFound ? kNotFound : text.size() - found - pattern.size();
}

}  // namespace

bool isUtf8(std::string_view bytes) {
  return isAscii(std::span(bytes)) || utf8::is_valid(bytes.begin(), bytes.end());
}

void sprout_append_text(Text** text, const Text* more) {
  const std::string_view bytes = viewForAppending(*text, more);
  copyBytes(elementsOf<char>(*text) + (*text)->length, bytes.data(), bytes.size());
  (*text)->length += bytes.size();
}

void sprout_append_char(Text** text, std::uint32_t character) { appendChar(*text, character); }

Text* sprout_slice_text(const Text* text, std::int64_t start, std::int64_t end, bool inclusive,
                        Site site) {
  const std::int64_t extra = inclusive ? 1 : 0;
  if (start < 0 || end > text->length - extra || start > end + extra) {
    sprout_panic_range(site, start, end, inclusive, text->length);
  }
  for (const std::int64_t at : {start, end + extra}) {
    if (at < text->length && isContinuationByte(view(text)[at])) {
      panic(site, {"byte ", Decimal(at), " is not a character boundary"});
    }
  }
  return partOf(text, between(view(text), start, end + extra));
}

void sprout_panic_range(Site site, std::int64_t start, std::int64_t end, bool inclusive,
                        std::int64_t length) {
  panic(site, {"range ", Decimal(start), inclusive ? "..=" : "..", Decimal(end),
               kOutOfBoundsMessage, Decimal(length)});
}

bool sprout_equal_texts(const Text* left, const Text* right) {
  return equalBytes(view(left), view(right));
}

std::int64_t sprout_compare_texts(const Text* left, const Text* right) {
  const int order =
      std::memcmp(left->elements, right->elements, std::min(left->length, right->length));
  return order != 0 ? order : left->length - right->length;
}

std::uint64_t sprout_hash_text(const Text* text, std::uint64_t seed) {
  return sprout_hash_elements(text, 1, seed);
}

bool sprout_equal_elements(const Array* array, const Array* prefix, std::int64_t size) {
  const std::size_t bytes = prefix->length * size;
  return equalBytes(between(view(array), 0, bytes), between(view(prefix), 0, bytes));
}

std::uint64_t sprout_hash_elements(const Array* array, std::int64_t size, std::uint64_t seed) {
  const std::size_t bytes = array->length * size;
  return seed == 0 ? XXH3_64bits(array->elements, bytes)
                   : hashWithSeed(array->elements, bytes, seed);
}

bool sprout_is_utf8(const Text* bytes) { return isUtf8(view(bytes)); }

bool sprout_is_whitespace(std::uint32_t character) {
  if (character < 0x80) return character == ' ' || (character >= '\t' && character <= '\r');
  switch (character) {
    case 0x85:
    case 0xA0:
    case 0x1680:
    case 0x2028:
    case 0x2029:
    case 0x202F:
    case 0x205F:
    case 0x3000: return true;
    default: return character >= 0x2000 && character <= 0x200A;
  }
}

std::uint32_t sprout_decode_char(const Text* text, std::int64_t at) {
  return utf8::unchecked::peek_next(view(text).data() + at);
}

Array* sprout_text_to_chars(const Text* text) {
  const std::string_view bytes = view(text);
  const std::int64_t count = countCharacters(bytes);
  Array* characters = sprout_array_new(&kPlain<std::uint32_t>, count);
  auto* first = elementsOf<std::uint32_t>(characters);
  if (count == text->length) {
    std::copy(bytes.begin(), bytes.end(), first);
  } else {
    utf8::unchecked::utf8to32(bytes.begin(), bytes.end(), first);
  }
  characters->length = count;
  return characters;
}

Text* sprout_text_from_chars(const Array* characters) {
  const std::span codes = spanOf<std::uint32_t>(characters);
  Text* text = sprout_array_new(&kPlain<char>, codes.size());
  if (isAscii(codes)) {
    std::ranges::copy(codes, elementsOf<char>(text));
    text->length = codes.size();
  } else {
    for (const std::uint32_t character : codes) appendChar(text, character);
  }
  return text;
}

bool sprout_text_has_at(const Text* text, const Text* pattern, std::int64_t at) {
  return at >= 0 && pattern->length <= text->length - at &&
         equalBytes(between(view(text), at, at + pattern->length), view(pattern));
}

std::int64_t sprout_find_first(const Text* text, const Text* pattern, std::int64_t from) {
  return findFrom(view(text), view(pattern), from);
}

std::int64_t sprout_find_last(const Text* text, const Text* pattern, std::int64_t to) {
  const std::string_view searched = between(view(text), 0, to);
  if (pattern->length <= 8) return searched.rfind(view(pattern));
  return findLastOfMany(searched, view(pattern));
}

std::int64_t sprout_find_first_char(const Text* text, std::uint32_t character, std::int64_t from) {
  char bytes[4];
  return findFrom(view(text), {bytes, utf8::unchecked::append(character, bytes)}, from);
}

std::int64_t sprout_find_last_char(const Text* text, std::uint32_t character, std::int64_t to) {
  const std::string_view searched = between(view(text), 0, to);
  if (character < 0x80) return searched.rfind(static_cast<char>(character));
  char bytes[4];
  return searched.rfind(std::string_view(bytes, utf8::unchecked::append(character, bytes)));
}

Array* sprout_split_text(const Text* text, const Text* separator) {
  PieceList pieces;
  forEachPiece(view(text), view(separator), [&](std::string_view piece) { pieces.add(piece); });
  return pieces.finish();
}

Array* sprout_next_text_pieces(const Text* text, const Text* separator, std::int64_t* at) {
  PieceList pieces;
  while (*at <= text->length && !pieces.isFull())
    pieces.add(stepOverPiece(view(text), view(separator), *at));
  return pieces.finish();
}

Array* sprout_split_words(const Text* text) {
  PieceList words;
  std::string_view word;
  for (std::int64_t at = 0; !(word = stepOverWord(view(text), at)).empty();) words.add(word);
  return words.finish();
}

Array* sprout_next_words(const Text* text, std::int64_t* at) {
  PieceList words;
  std::string_view word;
  while (!words.isFull() && !(word = stepOverWord(view(text), *at)).empty()) words.add(word);
  if (word.empty()) *at = text->length + 1;
  return words.finish();
}

Array* sprout_split_lines(const Text* text) {
  PieceList lines;
  for (std::int64_t at = 0; at < text->length;) lines.add(stepOverLine(view(text), at));
  return lines.finish();
}

Text* sprout_next_line(const Text* text, std::int64_t* at) {
  return makeText(stepOverLine(view(text), *at));
}

Text* sprout_next_word(const Text* text, std::int64_t* at) {
  return makeText(stepOverWord(view(text), *at));
}

Text* sprout_trim_text(const Text* text, bool atStart, bool atEnd) {
  const char* start = view(text).begin();
  const char* end = view(text).end();
  if (atStart) start = skipRun<true>(start, end);
  while (atEnd && end != start) {
    const char* last = end;
    if (!sprout_is_whitespace(utf8::unchecked::prior(last))) break;
    end = last;
  }
  return end - start == text->length ? retained(text) : partOf(text, {start, end});
}

Text* sprout_replace_text(const Text* text, const Text* from, const Text* to) {
  Text* result = sprout_array_new(&kPlain<char>, text->length);
  std::string_view before;
  forEachPiece(view(text), view(from), [&](std::string_view piece) {
    append(result, before);
    append(result, piece);
    before = view(to);
  });
  return result;
}

Text* sprout_change_case(const Text* text, bool toUpper) {
  Text* result = makeText(view(text));
  const char firstLetter = toUpper ? 'a' : 'A';
  for (char& byte : std::span(elementsOf<char>(result), result->length)) {
    byte ^= static_cast<unsigned char>(byte - firstLetter) < 26 ? 'a' ^ 'A' : 0;
  }
  return result;
}

}  // namespace sprout::runtime
