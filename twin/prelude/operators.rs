// The arithmetic operators on types other than numbers, and on type parameters.

use rt::memory::Value;
use rt::prelude::String;
use rt::string::StringMethods;

macro_rules! operator {
    ($trait:ident $member:ident $function:ident $symbol:tt) => {
        pub trait $trait: Value {
            fn $member(self, rhs: Self) -> Self;
        }

        #[track_caller]
        pub fn $function<T: $trait>(a: T, b: T) -> T {
            a.$member(b)
        }

        operator!($trait $member $symbol for i8 i16 i32 i64 u8 u16 u32 u64 f32 f64);
    };
    ($trait:ident $member:ident $symbol:tt for $($number:ty)*) => {$(
        impl $trait for $number {
            #[track_caller]
            fn $member(self, rhs: Self) -> Self {
                self $symbol rhs
            }
        }
    )*};
}
operator!(Add add_ add +);
operator!(Sub sub_ sub -);
operator!(Mul mul_ mul *);
operator!(Div div_ div /);
operator!(Rem rem_ rem %);

impl Add for String {
    fn add_(mut self, rhs: String) -> String {
        self.push_str_(rhs);
        self
    }
}

pub trait Neg: Value {
    fn neg_(self) -> Self;
}

#[track_caller]
pub fn neg<T: Neg>(value: T) -> T {
    value.neg_()
}

macro_rules! negation {
    ($($number:ty)*) => {$(
        impl Neg for $number {
            #[track_caller]
            fn neg_(self) -> Self {
                -self
            }
        }
    )*};
}
negation!(i8 i16 i32 i64 f32 f64);
