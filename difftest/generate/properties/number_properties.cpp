// Properties of the library for numbers and characters.

#include "difftest/generate/properties/general.h"

namespace sprout::difftest::generate {
namespace {

constexpr std::string_view kNumberProperties[] = {
    R"(fn prop_sums(a: I, b: I) {
let (sum, gap) = (a.wrapping_add(b), a.wrapping_sub(b));
prop_holds(sum == (a ^ b).wrapping_add((a & b) << 1) && gap.wrapping_add(b) == a);
prop_holds(a.checked_add(b) == if (sum < a) == (b < 0) { Some(sum) } else { None });
prop_holds(a.checked_sub(b) == if (gap > a) == (b < 0) { Some(gap) } else { None });
prop_holds(a.saturating_add(b) == a.checked_add(b).unwrap_or(if b < 0 { I::MIN } else { I::MAX }));
prop_holds(a.saturating_sub(b) == a.checked_sub(b).unwrap_or(if b < 0 { I::MAX } else { I::MIN }));
})",
    R"(fn prop_products(a: I, b: I) {
let product = a.wrapping_mul(b);
let fits = a == 0 || product.checked_div(a) == Some(b);
let limit = if (a < 0) == (b < 0) { I::MAX } else { I::MIN };
prop_holds(a.checked_mul(b) == if fits { Some(a * b) } else { None });
prop_holds(a.saturating_mul(b) == if fits { product } else { limit });
})",
    R"(fn prop_quotients(a: I, b: I) {
let fails = b == 0 || (a == I::MIN && b < 0 && !b == 0);
prop_holds(a.checked_div(b) == if fails { None } else { Some(a / b) });
if fails { return; }
let (rest, modulus) = (a % b, a.rem_euclid(b));
prop_holds(a / b * b + rest == a && (rest == 0 || (rest < 0) == (a < 0)));
prop_holds(modulus >= 0 && if b < 0 { modulus + b < 0 } else { modulus < b });
prop_holds(a.div_euclid(b).wrapping_mul(b).wrapping_add(modulus) == a);
})",
    R"(fn prop_bits(a: I, by: i64) {
let width = 8 * std::mem::size_of::<I>();
let ones = (0..width).filter(|i| a >> i & 1 == 1);
prop_holds(a.count_ones() == ones.len() && a.trailing_zeros() == ones.first().unwrap_or(width));
prop_holds(a.leading_zeros() == width - 1 - ones.last().unwrap_or(-1));
prop_holds(ones.all(|i| a.rotate_left(by) >> (i + (by & 63)) % width & 1 == 1));
prop_holds(a.rotate_left(by).rotate_right(by) == a);
})",
    R"(fn prop_powers(a: Z, n: u8) {
let mut power: Option<Z> = Some(1);
for _ in 0..n as i64 % 9 { power = power.and_then(|so_far| so_far.checked_mul(a)); }
prop_holds(power == None || power == Some(a.pow(n as i64 % 9)));
prop_holds(a.signum() == (a > 0) as Z - (a < 0) as Z);
prop_holds(a == Z::MIN || a.abs() == a * a.signum());
})",
    R"(fn prop_digits(a: I) {
prop_holds(format!("{a}").parse::<I>() == Ok(a) && format!("+{a}").parse::<I>().is_ok() == (a >= 0));
prop_holds(format!("{a}0").parse::<I>().ok() == a.checked_mul(10));
prop_holds(format!("{}", a as f64 + 0.5).parse::<I>().is_err());
prop_holds(a < 0 || I::from_str_radix(format!("{a:X}"), 16) == Ok(a));
prop_holds(a < 0 || I::from_str_radix(format!("{a:b}1"), 2).is_ok() == (a <= I::MAX / 2));
})",
    R"(fn prop_rounding(x: F) {
let (size, low, high) = (x.abs(), x.abs().floor(), x.abs().ceil());
prop_holds(x.is_nan() == (x != x) && x.is_finite() == (size <= F::MAX));
if !x.is_finite() { return; }
let sign: F = if x < 0.0 { -1.0 } else { 1.0 };
prop_holds(sign * size == x && low <= size && high - low == if low == size { 0.0 } else { 1.0 });
prop_holds(x.trunc() == sign * low && x.floor() == -(-x).ceil());
prop_holds(x.round() == sign * if size - low < 0.5 { low } else { high });
})",
    R"(fn prop_floats(x: F, y: F) {
prop_holds(x.show().parse::<F>().map(F::to_bits) == Ok(x.to_bits()));
prop_holds(F::from_bits(x.to_bits()).show() == x.show());
prop_holds((x.cmp(y) == Ordering::Less) == (x < y || (y.is_nan() && !x.is_nan())));
prop_holds(x.cmp(y) == y.cmp(x).reverse() && ([x] == [y]) == (x == y));
})",
    R"(fn prop_curves(any: F) {
let x = any.abs().min(9.0) + 1.5;
let near = |a: F, b: F| (a - b).abs() < 0.001;
prop_holds(near(x.sqrt(), x.powf(0.5)) && near(x.hypot(2.0), (x * x + 4.0).sqrt()));
prop_holds(near(x.ln().exp(), x) && near(x.log2() / x.log10(), 3.32193) && near(F::E.ln(), 1.0));
prop_holds(near(x.atan().tan(), x) && near(x.atan2(2.0), (x / 2.0).atan()));
prop_holds(near((1.0 / x).asin().sin(), (1.0 / x).acos().cos()) && near(F::PI.cos(), -1.0));
})",
    R"(fn prop_letters() {
for code in 0..256 {
let (byte, c) = (code as u8, code as u8 as char);
let (small, big) = (97 <= code && code <= 122, 65 <= code && code <= 90);
prop_holds(c.is_ascii_lowercase() == small && byte.is_ascii_uppercase() == big);
prop_holds(c.to_ascii_uppercase() as i64 == code - 32 * small as i64);
prop_holds(byte.to_ascii_lowercase() as i64 == code + 32 * big as i64);
prop_holds(c.is_ascii_alphabetic() == (small || big) && c.is_ascii() == (code < 128));
prop_holds(c.is_ascii_punctuation() == (32 < code && code < 127 && !c.is_ascii_alphanumeric()));
prop_holds(c.is_ascii_whitespace() == matches!(code, 9 | 10 | 12 | 13 | 32));
prop_holds(c.is_whitespace() == matches!(code, 9..=13 | 32 | 0x85 | 0xa0));
}
})",
    R"(fn prop_numerals(n: u8) {
let radix = n as i64 % 35 + 2;
for code in 47..124 {
let c = code as u8 as char;
let digit = "0123456789abcdefghijklmnopqrstuvwxyz".find(c.to_ascii_lowercase().to_string());
prop_holds(c.to_digit(radix) == digit.filter(|d| d < radix));
prop_holds(digit.and_then(|d| char::from_digit(d, radix)).is_some() == c.to_digit(radix).is_some());
prop_holds(c.is_ascii_digit() == digit.is_some_and(|d| d < 10));
prop_holds(c.is_ascii_hexdigit() == digit.is_some_and(|d| d < 16));
}
})",
    R"(fn prop_codes(offset: i8) {
for edge in [0x80, 0x800, 0xd800, 0xe000, 0x10000, 0x110000] {
let code = (edge + offset as i64 % 2) as u32;
let size = 1 + (code >= 0x80) as i64 + (code >= 0x800) as i64 + (code >= 0x10000) as i64;
let found = char::from_u32(code).map(|c| (c as u32, c.len_utf8(), c.to_string().len()));
prop_holds(found == Some((code, size, size)).filter(|_| code >> 11 != 27 && code >> 16 <= 16));
}
})",
};

}  // namespace

PropertyTexts numberProperties() { return kNumberProperties; }

}  // namespace sprout::difftest::generate
