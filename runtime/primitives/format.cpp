#include "runtime/primitives/format.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <iterator>
#include <span>

namespace sprout::runtime {
namespace {

// No double has more digits than these before and after its point.
constexpr int kMaxWholeDigits = 309;
constexpr int kMaxFractionDigits = 1074;

void insertCopies(Text*& text, std::int64_t at, std::string_view piece, std::int64_t count) {
  if (count <= 0) return;
  std::int64_t size = 0;
  if (__builtin_mul_overflow(count, piece.size(), &size)) sprout_out_of_memory();
  roomFor<char>(text, size);
  char* gap = elementsOf<char>(text) + at;
  std::memmove(gap + size, gap, text->length - at);
  for (char* to = gap; to != gap + size; to += piece.size()) {
    copyBytes(to, piece.data(), piece.size());
  }
  text->length += size;
}

std::int64_t missingWidth(const Text* text, std::int64_t start, std::int64_t width) {
  const std::int64_t count = countCharacters(between(view(text), start, text->length));
  return width > count ? width - count : 0;
}

bool appendIfNotFinite(Text*& out, double value) {
  if (std::isfinite(value)) return false;
  append(out, std::isnan(value) ? "NaN" : value < 0 ? "-inf" : "inf");
  return true;
}

// Lays out `digits`, whose first stands for that power of ten, as Rust's `{:?}` does.
char* layOutDigits(char* out, std::string_view digits, int exponent) {
  const auto put = [&](std::size_t start, std::size_t end) {
    copyBytes(out, digits.data() + start, end - start);
    out += end - start;
  };
  const int count = digits.size();
  if (exponent < -4 || exponent >= 16) {
    put(0, 1);
    if (count > 1) *out++ = '.';
    put(1, count);
    *out++ = 'e';
    return std::to_chars(out, out + 4, exponent).ptr;
  }
  const int whole = std::clamp(exponent + 1, 0, count);
  put(0, whole);
  out = std::fill_n(out, exponent < 0 ? 1 : exponent + 1 - whole, '0');
  *out++ = '.';
  out = std::fill_n(out, whole == count ? 1 : -exponent - 1, '0');
  put(whole, count);
  return out;
}

// How many decimals the exact value has, which is how many binary places it has. Not above 0 for a
// whole number.
int countExactDecimals(double value) {
  constexpr int kFractionBits = 52;
  constexpr int kBias = 1023;
  const auto bits = std::bit_cast<std::uint64_t>(std::abs(value));
  const int exponent = static_cast<int>(bits >> kFractionBits) - kBias;
  return kFractionBits - std::countr_zero(bits | std::uint64_t{1} << kFractionBits) - exponent;
}

// The digits of a number without its point, and the power of ten that the first stands for.
struct Scientific {
  std::string_view digits;
  int exponent;
};

// Takes apart d.ddde+dd or de+dd, and overwrites its point.
Scientific readScientific(char* start, const char* end) {
  const char* mark = end[-4] == 'e' ? end - 4 : end - 5;
  int exponent = 0;
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, exponent);
  if (start[1] == '.') start[1] = start[0];
  return {{start + (mark - start > 1 ? 1 : 0), mark}, exponent};
}

template <class Float>
Scientific shortestDigits(Float value, std::span<char, 32> room) {
  const char* end = std::to_chars(room.data(), room.data() + room.size(), std::abs(value),
                                  std::chars_format::scientific)
                        .ptr;
  const Scientific number = readScientific(room.data(), end);
  // Halfway between two shortest texts, `to_chars` takes the even one and Rust the greater. Such a
  // value ends in 25 or 75, and only for the first do they differ.
  const int decimals = static_cast<int>(number.digits.size()) - 1 - number.exponent;
  char& last = room[number.digits.end() - 1 - room.data()];
  if (last == '2' && countExactDecimals(value) == decimals + 1) last = '3';
  return number;
}

template <class Float>
void appendShortest(Text*& out, Float value) {
  if (appendIfNotFinite(out, value)) return;
  char room[32];
  const auto [digits, exponent] = shortestDigits(value, room);
  char text[32] = "-";
  append(out, {text, layOutDigits(text + (std::signbit(value) ? 1 : 0), digits, exponent)});
}

// Fills the digits after the point up to `precision`.
void appendScientific(Text*& out, bool negative, Scientific number, std::int64_t precision,
                      char mark) {
  const std::int64_t decimals = number.digits.size() - 1;
  if (negative) push(out, '-');
  push(out, number.digits[0]);
  if (decimals > 0 || precision > 0) push(out, '.');
  append(out, between(number.digits, 1, number.digits.size()));
  insertCopies(out, out->length, "0", precision - decimals);
  push(out, mark);
  sprout_write_integer(&out, number.exponent, number.exponent < 0);
}

// Divides by a power of ten, with ties going to even.
std::uint64_t dropDigits(std::uint64_t number, std::int64_t count) {
  std::uint64_t unit = 1;
  for (; count > 0; --count) unit *= 10;
  const std::uint64_t kept = number / unit;
  const std::uint64_t rest = number % unit;
  return kept + (rest + kept % 2 > unit - rest ? 1 : 0);
}

void appendEscape(Text*& out, char byte) {
  switch (byte) {
    case '\n': return append(out, "\\n");
    case '\r': return append(out, "\\r");
    case '\t': return append(out, "\\t");
    case '\0': return append(out, "\\0");
    case '\\':
    case '\'':
    case '"': push(out, '\\'); return push(out, byte);
    default:
      append(out, "\\u{");
      sprout_write_digits(&out, byte, 16, false);
      push(out, '}');
  }
}

}  // namespace

void sprout_write_integer(Text** out, std::uint64_t bits, bool negative) {
  char text[21] = "-";
  char* digits = text + (negative ? 1 : 0);
  append(*out, {text, std::to_chars(digits, std::end(text), negative ? -bits : bits).ptr});
}

void sprout_write_digits(Text** out, std::uint64_t value, std::int64_t radix, bool upper) {
  char digits[64];
  char* end = std::to_chars(digits, std::end(digits), value, radix).ptr;
  for (char& digit : std::span(digits, end)) digit += upper && digit >= 'a' ? 'A' - 'a' : 0;
  append(*out, {digits, end});
}

void sprout_write_f64(Text** out, double value) { appendShortest(*out, value); }
void sprout_write_f32(Text** out, float value) { appendShortest(*out, value); }

void sprout_write_fixed(Text** out, double value, std::int64_t precision) {
  if (appendIfNotFinite(*out, value)) return;
  const int exact = std::clamp<std::int64_t>(precision, 0, kMaxFractionDigits);
  char text[kMaxWholeDigits + kMaxFractionDigits + 2];
  char* end = std::to_chars(text, std::end(text), value, std::chars_format::fixed, exact).ptr;
  append(*out, {text, end});
  insertCopies(*out, (*out)->length, "0", precision - exact);
}

void sprout_write_integer_exponent(Text** out, std::uint64_t bits, bool negative,
                                   std::int64_t precision, std::uint32_t mark) {
  char room[20];
  const auto digitsOf = [&](std::uint64_t number) {
    return std::string_view(room, std::to_chars(room, std::end(room), number).ptr);
  };
  const std::uint64_t magnitude = negative ? -bits : bits;
  const std::int64_t decimals = digitsOf(magnitude).size() - 1;
  const std::int64_t dropped = precision < 0 ? 0 : std::max<std::int64_t>(decimals - precision, 0);
  std::string_view digits = digitsOf(dropDigits(magnitude, dropped));
  const int exponent = digits.size() - 1 + dropped;
  while (digits.size() > 1 && digits.back() == '0') digits.remove_suffix(1);
  appendScientific(*out, negative, {digits, exponent}, precision, mark);
}

void sprout_write_float_exponent(Text** out, double value, bool isF32, std::int64_t precision,
                                 std::uint32_t mark) {
  if (appendIfNotFinite(*out, value)) return;
  char room[kMaxFractionDigits + 8];
  Scientific number;
  if (precision >= 0) {
    const int exact = std::min<std::int64_t>(precision, kMaxFractionDigits);
    number = readScientific(room, std::to_chars(room, std::end(room), std::abs(value),
                                                std::chars_format::scientific, exact)
                                      .ptr);
  } else if (isF32) {
    number = shortestDigits(static_cast<float>(value), std::span(room).first<32>());
  } else {
    number = shortestDigits(value, std::span(room).first<32>());
  }
  appendScientific(*out, std::signbit(value), number, precision, mark);
}

void sprout_write_truncated(const Text* text, Text** out, std::int64_t count) {
  const std::string_view all = view(text);
  const char* end = all.begin();
  for (; count > 0 && end != all.end(); --count) utf8::unchecked::next(end);
  append(*out, {all.begin(), end});
}

void sprout_write_quoted(Text** out, const Text* text, std::uint32_t quote) {
  const std::string_view bytes = viewForAppending(*out, text);
  appendQuoted(*out, bytes, quote, [out](char byte) { appendEscape(*out, byte); });
}

void sprout_add_plus(Text** out, std::int64_t start) {
  const std::string_view number = between(view(*out), start, (*out)->length);
  if (!number.starts_with('-') && number != "NaN") insertCopies(*out, start, "+", 1);
}

void sprout_pad_zeros(Text** out, std::int64_t start, std::int64_t width) {
  std::string_view digits = between(view(*out), start, (*out)->length);
  if (digits.starts_with('-') || digits.starts_with('+')) digits.remove_prefix(1);
  if (digits.starts_with("0x") || digits.starts_with("0o") || digits.starts_with("0b"))
    digits.remove_prefix(2);
  insertCopies(*out, (*out)->length - digits.size(), "0", missingWidth(*out, start, width));
}

void sprout_pad(Text** out, std::int64_t start, std::int64_t width, std::uint32_t fill,
                std::int64_t align) {
  const std::int64_t missing = missingWidth(*out, start, width);
  const std::int64_t before = align == kAlignLeft     ? 0
                              : align == kAlignCenter ? missing / 2
                                                      : missing;
  char bytes[4];
  const std::string_view piece(bytes, utf8::unchecked::append(fill, bytes));
  insertCopies(*out, start, piece, before);
  insertCopies(*out, (*out)->length, piece, missing - before);
}

}  // namespace sprout::runtime
