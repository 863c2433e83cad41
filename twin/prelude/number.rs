// The methods of integers and floats.

use rt::memory::{Is, Value};
use rt::prelude::{Add, Mul, Show, String};
use rt::process::{fail, give_up, require_argument};
use std::hint::black_box;

pub trait Parse: Value {
    fn parse_(text: String) -> Result<Self, String>;
}

pub trait Number: Add<Output = Self> + Mul<Output = Self> {
    const ZERO: Self;
    const ONE: Self;
}

fn refusal(type_name: &str, text: String) -> String {
    rt::text(format!("invalid {type_name}: {}", text.show_()))
}

#[track_caller]
pub fn checked_radix(radix: i64) -> u32 {
    require_argument((2..=36).contains(&radix));
    radix as u32
}

#[track_caller]
pub fn or_overflow<T>(result: Option<T>) -> T {
    match result {
        Some(value) => value,
        None => fail("integer overflow"),
    }
}

// Only 0, 1 and -1 survive an exponent that is no `u32`, and for them its parity decides.
#[track_caller]
fn short_exponent(exponent: i64) -> u32 {
    if exponent < 0 {
        fail("negative exponent");
    }
    u32::try_from(exponent).unwrap_or(64 + (exponent % 2) as u32)
}

macro_rules! parse_as_rust {
    ($($scalar:ty)*) => {$(
        impl Parse for $scalar {
            fn parse_(text: String) -> Result<Self, String> {
                text.parse().map_err(|_| refusal(stringify!($scalar), text))
            }
        }
    )*};
}
parse_as_rust!(i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 bool);

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Number for $number {
            const ZERO: Self = 0 as $number;
            const ONE: Self = 1 as $number;
        }
    )*};
}
numbers!(i8 i16 i32 i64 u8 u16 u32 u64 f32 f64);

// Methods that hand their one argument, of the receiver's type, to Rust's method.
macro_rules! binary {
    ($t:ty => $result:ty: $($ours:ident $rusts:ident),*) => {$(
        #[track_caller]
        fn $ours(self, rhs: $t) -> $result {
            self.it().$rusts(rhs)
        }
    )*};
}

macro_rules! integer {
    ($methods:ident $t:ident $unsigned:ident $($own:item)*) => {
        impl $methods for $t {}
        pub trait $methods: Is<$t> {
            $($own)*
            binary!($t => $t: wrapping_add_ wrapping_add, wrapping_sub_ wrapping_sub,
                wrapping_mul_ wrapping_mul, saturating_add_ saturating_add,
                saturating_sub_ saturating_sub, saturating_mul_ saturating_mul);
            binary!($t => Option<$t>: checked_add_ checked_add, checked_sub_ checked_sub,
                checked_mul_ checked_mul, checked_div_ checked_div, checked_rem_ checked_rem,
                checked_div_euclid_ checked_div_euclid, checked_rem_euclid_ checked_rem_euclid);
            binary!($t => ($t, bool): overflowing_add_ overflowing_add,
                overflowing_sub_ overflowing_sub, overflowing_mul_ overflowing_mul);
            binary!($t => $t: wrapping_div_ wrapping_div, wrapping_rem_ wrapping_rem);
            binary!($t => $unsigned: abs_diff_ abs_diff);

            #[track_caller]
            fn pow_(self, exponent: i64) -> $t {
                or_overflow(self.checked_pow_(exponent))
            }
            #[track_caller]
            fn checked_pow_(self, exponent: i64) -> Option<$t> {
                self.it().checked_pow(short_exponent(exponent))
            }
            #[track_caller]
            fn saturating_pow_(self, exponent: i64) -> $t {
                self.it().saturating_pow(short_exponent(exponent))
            }
            #[track_caller]
            fn wrapping_pow_(self, exponent: i64) -> $t {
                short_exponent(exponent);
                let high = self.it().wrapping_pow((exponent >> 32) as u32);
                let high = high.wrapping_pow(1 << 16).wrapping_pow(1 << 16);
                high.wrapping_mul(self.it().wrapping_pow(exponent as u32))
            }
            fn checked_neg_(self) -> Option<$t> {
                self.it().checked_neg()
            }
            fn wrapping_neg_(self) -> $t {
                self.it().wrapping_neg()
            }
            fn checked_shl_(self, n: i64) -> Option<$t> {
                self.it().checked_shl(n.try_into().ok()?)
            }
            fn checked_shr_(self, n: i64) -> Option<$t> {
                self.it().checked_shr(n.try_into().ok()?)
            }
            fn wrapping_shl_(self, n: i64) -> $t {
                self.it().wrapping_shl(n as u32)
            }
            fn wrapping_shr_(self, n: i64) -> $t {
                self.it().wrapping_shr(n as u32)
            }
            // Rust has the next six only for unsigned types, or only in its later releases.
            fn is_multiple_of_(self, divisor: $t) -> bool {
                let (n, divisor) = (i128::from(self.it()), i128::from(divisor));
                n.checked_rem(divisor).unwrap_or(n) == 0
            }
            #[track_caller]
            fn div_ceil_(self, rhs: $t) -> $t {
                let quotient = self.it().div_euclid(rhs);
                quotient + $t::from(rhs > 0 && self.it() % rhs != 0)
            }
            fn midpoint_(self, other: $t) -> $t {
                ((i128::from(self.it()) + i128::from(other)) / 2) as $t
            }
            #[track_caller]
            fn isqrt_(self) -> $t {
                let n = i128::from(self.it());
                require_argument(n >= 0);
                let with_bit = |root: i128, bit: u32| root | 1 << bit;
                (0..32).rev().fold(0, |root, bit| {
                    if with_bit(root, bit).pow(2) <= n { with_bit(root, bit) } else { root }
                }) as $t
            }
            fn is_power_of_two_(self) -> bool {
                u64::try_from(self.it()).is_ok_and(u64::is_power_of_two)
            }
            #[track_caller]
            fn next_power_of_two_(self) -> $t {
                let power = u128::try_from(self.it()).unwrap_or(0).next_power_of_two();
                or_overflow(power.try_into().ok())
            }
            #[track_caller]
            fn ilog_(self, base: $t) -> i64 {
                require_argument(self.it() > 0 && base > 1);
                self.it().ilog(base).into()
            }
            #[track_caller]
            fn ilog2_(self) -> i64 {
                self.ilog_(2)
            }
            #[track_caller]
            fn ilog10_(self) -> i64 {
                self.ilog_(10)
            }
            fn count_zeros_(self) -> i64 {
                self.it().count_zeros().into()
            }
            fn to_le_bytes_(self) -> rt::Array<u8> {
                rt::array(self.it().to_le_bytes())
            }
            fn to_be_bytes_(self) -> rt::Array<u8> {
                rt::array(self.it().to_be_bytes())
            }
            #[track_caller]
            fn from_le_bytes_(bytes: rt::Array<u8>) -> $t {
                require_argument(bytes.len() == size_of::<$t>());
                $t::from_le_bytes(std::array::from_fn(|i| bytes[i]))
            }
            #[track_caller]
            fn from_be_bytes_(bytes: rt::Array<u8>) -> $t {
                Self::from_le_bytes_(bytes).swap_bytes()
            }
            #[track_caller]
            fn rem_euclid_(self, rhs: $t) -> $t {
                self.it().rem_euclid(rhs)
            }
            #[track_caller]
            fn div_euclid_(self, rhs: $t) -> $t {
                self.it().div_euclid(rhs)
            }
            fn count_ones_(self) -> i64 {
                self.it().count_ones().into()
            }
            fn leading_zeros_(self) -> i64 {
                self.it().leading_zeros().into()
            }
            fn trailing_zeros_(self) -> i64 {
                self.it().trailing_zeros().into()
            }
            fn rotate_left_(self, n: i64) -> $t {
                self.it().rotate_left(n as u32)
            }
            fn rotate_right_(self, n: i64) -> $t {
                self.it().rotate_right(n as u32)
            }
            #[track_caller]
            fn from_str_radix_(text: String, radix: i64) -> Result<$t, String> {
                $t::from_str_radix(text, checked_radix(radix))
                    .map_err(|_| refusal(stringify!($t), text))
            }
        }
    };
}

macro_rules! signed {
    ($methods:ident $t:ident $unsigned:ident) => {
        integer!($methods $t $unsigned
            fn checked_abs_(self) -> Option<$t> {
                self.it().checked_abs()
            }
            fn wrapping_abs_(self) -> $t {
                self.it().wrapping_abs()
            }
            fn unsigned_abs_(self) -> $unsigned {
                self.it().unsigned_abs()
            }
            fn is_positive_(self) -> bool {
                self.it().is_positive()
            }
            fn is_negative_(self) -> bool {
                self.it().is_negative()
            }
            #[track_caller]
            fn abs_(self) -> $t {
                or_overflow(self.it().checked_abs())
            }
            fn signum_(self) -> $t {
                self.it().signum()
            }
        );
    };
}
signed!(I8 i8 u8);
signed!(I16 i16 u16);
signed!(I32 i32 u32);
signed!(I64 i64 u64);
integer!(U8 u8 u8);
integer!(U16 u16 u16);
integer!(U32 u32 u32);
integer!(U64 u64 u64
    fn widening_mul_(self, other: u64) -> (u64, u64) {
        let product = u128::from(self.it()) * u128::from(other);
        (product as u64, (product >> 64) as u64)
    }
    #[track_caller]
    fn mul_mod_(self, other: u64, modulus: u64) -> u64 {
        if modulus == 0 {
            fail("division by zero");
        }
        (u128::from(self.it()) * u128::from(other) % u128::from(modulus)) as u64
    }
);

// The arguments are hidden, since Sprout promises what the C library gives at run time.
macro_rules! float {
    ($methods:ident $t:ident $bits:ty) => {
        impl $methods for $t {}
        pub trait $methods: Is<$t> {
            const PI: $t = std::$t::consts::PI;
            const E: $t = std::$t::consts::E;

            float!($t => $t: abs_ abs, sqrt_ sqrt, floor_ floor, ceil_ ceil, trunc_ trunc,
                round_ round, sin_ sin, cos_ cos, tan_ tan, asin_ asin, acos_ acos, atan_ atan,
                exp_ exp, ln_ ln, log2_ log2, log10_ log10, cbrt_ cbrt, exp2_ exp2, sinh_ sinh,
                cosh_ cosh, tanh_ tanh, signum_ signum, fract_ fract, recip_ recip,
                to_degrees_ to_degrees, to_radians_ to_radians);
            float!($t => bool: is_nan_ is_nan, is_finite_ is_finite, is_infinite_ is_infinite);
            binary!($t => $t: rem_euclid_ rem_euclid);

            // Rust does not say which of 0.0 and -0.0 these two give.
            fn min_of_impl(self, other: $t) -> $t {
                if self.it() == other { self.it() } else { self.it().min(other) }
            }
            fn max_of_impl(self, other: $t) -> $t {
                if self.it() == other { other } else { self.it().max(other) }
            }
            #[track_caller]
            fn clamp_of_impl(self, low: $t, high: $t) -> $t {
                require_argument(low <= high);
                self.it().clamp(low, high)
            }
            fn atan2_(self, x: $t) -> $t {
                black_box(self.it()).atan2(black_box(x))
            }
            fn powf_(self, exponent: $t) -> $t {
                black_box(self.it()).powf(black_box(exponent))
            }
            fn powi_<E: TryInto<i32>>(self, exponent: E) -> $t {
                let Ok(exponent) = exponent.try_into() else {
                    give_up("Rust's `powi` takes only an `i32`")
                };
                black_box(self.it()).powi(black_box(exponent))
            }
            fn partial_cmp_(self, other: $t) -> Option<std::cmp::Ordering> {
                self.it().partial_cmp(&other)
            }
            fn log_(self, base: $t) -> $t {
                black_box(self.it()).log(black_box(base))
            }
            fn mul_add_(self, factor: $t, term: $t) -> $t {
                self.it().mul_add(factor, term)
            }
            fn midpoint_(self, other: $t) -> $t {
                let sum = self.it() + other;
                if sum.is_finite() { sum / 2.0 } else { self.it() / 2.0 + other / 2.0 }
            }
            fn is_sign_negative_(self) -> bool {
                Self::from_bits_(self.to_bits_()).is_sign_negative()
            }
            fn is_sign_positive_(self) -> bool {
                !self.is_sign_negative_()
            }
            fn copysign_(self, other: $t) -> $t {
                self.it().copysign(Self::from_bits_(other.to_bits_()))
            }
            fn hypot_(self, y: $t) -> $t {
                black_box(self.it()).hypot(black_box(y))
            }
            fn to_bits_(self) -> $bits {
                let quiet = $t::INFINITY.to_bits() | 1 << ($t::MANTISSA_DIGITS - 2);
                if self.it().is_nan() { quiet } else { self.it().to_bits() }
            }
            fn from_bits_(bits: $bits) -> $t {
                $t::from_bits($t::from_bits(bits).to_bits_())
            }
        }
    };
    ($t:ty => $result:ty: $($ours:ident $rusts:ident),*) => {$(
        fn $ours(self) -> $result {
            black_box(self.it()).$rusts()
        }
    )*};
}
float!(F32 f32 u32);
float!(F64 f64 u64);
