// The methods of integers and floats.

use rt::memory::{Is, Value};
use rt::prelude::{Add, Mul, Show, String};
use rt::process::{fail, require_argument};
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
        fn $ours(self, rhs: $t) -> $result {
            self.it().$rusts(rhs)
        }
    )*};
}

macro_rules! integer {
    ($methods:ident $t:ident $($signed:item)*) => {
        impl $methods for $t {}
        pub trait $methods: Is<$t> {
            $($signed)*
            binary!($t => $t: wrapping_add_ wrapping_add, wrapping_sub_ wrapping_sub,
                wrapping_mul_ wrapping_mul, saturating_add_ saturating_add,
                saturating_sub_ saturating_sub, saturating_mul_ saturating_mul);
            binary!($t => Option<$t>: checked_add_ checked_add, checked_sub_ checked_sub,
                checked_mul_ checked_mul, checked_div_ checked_div);

            #[track_caller]
            fn pow_(self, exponent: i64) -> $t {
                if exponent < 0 {
                    fail("negative exponent");
                }
                // Only 0, 1 and -1 survive a larger exponent, and for them its parity decides.
                let exponent = u32::try_from(exponent).unwrap_or(64 + (exponent % 2) as u32);
                or_overflow(self.it().checked_pow(exponent))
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
    ($methods:ident $t:ident) => {
        integer!($methods $t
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
signed!(I8 i8);
signed!(I16 i16);
signed!(I32 i32);
signed!(I64 i64);
integer!(U8 u8);
integer!(U16 u16);
integer!(U32 u32);
integer!(U64 u64);

// The arguments are hidden, since Sprout promises what the C library gives at run time.
macro_rules! float {
    ($methods:ident $t:ident $bits:ty) => {
        impl $methods for $t {}
        pub trait $methods: Is<$t> {
            const PI: $t = std::$t::consts::PI;
            const E: $t = std::$t::consts::E;

            float!($t => $t: abs_ abs, sqrt_ sqrt, floor_ floor, ceil_ ceil, trunc_ trunc,
                round_ round, sin_ sin, cos_ cos, tan_ tan, asin_ asin, acos_ acos, atan_ atan,
                exp_ exp, ln_ ln, log2_ log2, log10_ log10);
            float!($t => bool: is_nan_ is_nan, is_finite_ is_finite);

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
