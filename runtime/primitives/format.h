#pragma once

// The functions behind `show` and format strings. Each appends to `out`, or changes what it
// holds from byte `start` on.

#include <cstdint>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

extern "C" {

// With `negative`, the bits are those of an i64.
void sprout_write_integer(Text** out, std::uint64_t bits, bool negative);
void sprout_write_digits(Text** out, std::uint64_t value, std::int64_t radix, bool upper);
// The shortest text that reads back to the value.
void sprout_write_f64(Text** out, double value);
void sprout_write_f32(Text** out, float value);
// The exact decimal value, rounded with ties to even. A precision below 0 counts as 0.
void sprout_write_fixed(Text** out, double value, std::int64_t precision);
// One digit before the point, `precision` after it, the `mark` and the power of ten. A precision
// below 0 asks for as many digits as identify the value.
void sprout_write_integer_exponent(Text** out, std::uint64_t bits, bool negative,
                                   std::int64_t precision, std::uint32_t mark);
void sprout_write_float_exponent(Text** out, double value, bool isF32, std::int64_t precision,
                                 std::uint32_t mark);
// At most the first `count` characters.
void sprout_write_truncated(const Text* text, Text** out, std::int64_t count);
// Between two of the ASCII character `quote`, with Sprout's escapes.
void sprout_write_quoted(Text** out, const Text* text, std::uint32_t quote);

void sprout_add_plus(Text** out, std::int64_t start);
// Puts the zeros after the sign, and after `0x` and its like.
void sprout_pad_zeros(Text** out, std::int64_t start, std::int64_t width);
// `align` is kAlignLeft, kAlignCenter or kAlignRight.
void sprout_pad(Text** out, std::int64_t start, std::int64_t width, std::uint32_t fill,
                std::int64_t align);
}

// Appends the text in quotes, and lets `escape` write each control character, backslash and quote.
template <class Escape>
void appendQuoted(Text*& out, std::string_view text, char quote, Escape escape) {
  push(out, quote);
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const unsigned char byte = text[at];
    if (byte >= ' ' && text[at] != quote && byte != '\\' && byte != 0x7F) continue;
    append(out, between(text, start, at));
    escape(text[at]);
    start = at + 1;
  }
  append(out, between(text, start, text.size()));
  push(out, quote);
}

}  // namespace sprout::runtime
