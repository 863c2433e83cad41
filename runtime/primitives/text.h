#pragma once

// The work behind the methods of String. Positions are in bytes, and -1 means that there is none.

#include <cstdint>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

extern "C" {

void sprout_append_text(Text** text, const Text* more);
void sprout_append_char(Text** text, std::uint32_t character);
// Panics as `text[start..end]` does, or as `text[start..=end]`.
Text* sprout_slice_text(const Text* text, std::int64_t start, std::int64_t end, bool inclusive,
                        Site site);
// The panic of a slice that is out of bounds, for arrays too.
[[noreturn]] void sprout_panic_range(Site site, std::int64_t start, std::int64_t end,
                                     bool inclusive, std::int64_t length);

bool sprout_equal_texts(const Text* left, const Text* right);
// Below, at or above zero.
std::int64_t sprout_compare_texts(const Text* left, const Text* right);
std::uint64_t sprout_hash_text(const Text* text, std::uint64_t seed);
// The same for arrays of integers, each of `size` bytes. The prefix is not the longer one.
bool sprout_equal_elements(const Array* array, const Array* prefix, std::int64_t size);
std::uint64_t sprout_hash_elements(const Array* array, std::int64_t size, std::uint64_t seed);

bool sprout_is_utf8(const Text* bytes);
bool sprout_is_whitespace(std::uint32_t character);
// A character must start there.
std::uint32_t sprout_decode_char(const Text* text, std::int64_t at);
Array* sprout_text_to_chars(const Text* text);
Text* sprout_text_from_chars(const Array* characters);

// False if the pattern does not fit there.
bool sprout_text_has_at(const Text* text, const Text* pattern, std::int64_t at);
// The start of the first match from `from` on, and of the last that lies before `to`.
std::int64_t sprout_find_first(const Text* text, const Text* pattern, std::int64_t from);
std::int64_t sprout_find_last(const Text* text, const Text* pattern, std::int64_t to);
std::int64_t sprout_find_first_char(const Text* text, std::uint32_t character, std::int64_t from);
std::int64_t sprout_find_last_char(const Text* text, std::uint32_t character, std::int64_t to);

Array* sprout_split_text(const Text* text, const Text* separator);
Array* sprout_split_words(const Text* text);
// These two give a batch of the pieces from `at` on. After the last, `at` lies past the end. The
// separator is not empty.
Array* sprout_next_text_pieces(const Text* text, const Text* separator, std::int64_t* at);
Array* sprout_next_words(const Text* text, std::int64_t* at);
Array* sprout_split_lines(const Text* text);
Text* sprout_next_line(const Text* text, std::int64_t* at);
// Empty if only white space is left.
Text* sprout_next_word(const Text* text, std::int64_t* at);
Text* sprout_trim_text(const Text* text, bool atStart, bool atEnd);
Text* sprout_replace_text(const Text* text, const Text* from, const Text* to);
Text* sprout_change_case(const Text* text, bool toUpper);
}

}  // namespace sprout::runtime
