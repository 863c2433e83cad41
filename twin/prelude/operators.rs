// The arithmetic operators on types other than numbers, and on type parameters.

use rt::memory::Value;
use rt::prelude::String;
use rt::string::StringMethods;

macro_rules! operator {
    ($trait:ident $member:ident $function:ident $mixed:ident $symbol:tt) => {
        pub trait $trait<Rhs: Value = Self>: Value {
            type Output: Value;
            fn $member(self, rhs: Rhs) -> Self::Output;
        }

        #[track_caller]
        pub fn $function<T: $trait>(a: T, b: T) -> T::Output {
            a.$member(b)
        }

        #[track_caller]
        pub fn $mixed<T: $trait<U>, U: Value>(a: T, b: U) -> T::Output {
            a.$member(b)
        }

        operator!($trait $member $symbol for i8 i16 i32 i64 u8 u16 u32 u64 f32 f64);
    };
    ($trait:ident $member:ident $symbol:tt for $($number:ty)*) => {$(
        impl $trait for $number {
            type Output = Self;
            #[track_caller]
            fn $member(self, rhs: Self) -> Self {
                self $symbol rhs
            }
        }
    )*};
}
operator!(Add add_ add add_mixed +);
operator!(Sub sub_ sub sub_mixed -);
operator!(Mul mul_ mul mul_mixed *);
operator!(Div div_ div div_mixed /);
operator!(Rem rem_ rem rem_mixed %);

impl Add for String {
    type Output = Self;
    fn add_(mut self, rhs: String) -> String {
        self.push_str_(rhs);
        self
    }
}

pub trait Neg: Value {
    type Output: Value;
    fn neg_(self) -> Self::Output;
}

#[track_caller]
pub fn neg<T: Neg>(value: T) -> T::Output {
    value.neg_()
}

macro_rules! negation {
    ($($number:ty)*) => {$(
        impl Neg for $number {
            type Output = Self;
            #[track_caller]
            fn neg_(self) -> Self {
                -self
            }
        }
    )*};
}
negation!(i8 i16 i32 i64 f32 f64);
