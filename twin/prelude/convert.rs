// `From` and `Into`. Rust's own `From` converts the numbers, so none can lose anything.

use rt::memory::Value;
use rt::prelude::String;

pub trait From<T: Value>: Value {
    fn from_(value: T) -> Self;
}

pub trait Into<T: Value>: Value {
    fn into_(self) -> T;
}

impl<T: Value> From<T> for T {
    fn from_(value: T) -> T {
        value
    }
}

impl<T: Value, U: From<T>> Into<U> for T {
    fn into_(self) -> U {
        U::from_(self)
    }
}

impl From<char> for String {
    fn from_(value: char) -> String {
        rt::text(value.to_string())
    }
}

macro_rules! lossless {
    ($source:ty => $($target:ty)*) => {$(
        impl From<$source> for $target {
            fn from_(value: $source) -> $target {
                std::convert::Into::into(value)
            }
        }
    )*};
}
lossless!(u8 => u16 u32 u64 i16 i32 i64 f32 f64 char);
lossless!(u16 => u32 u64 i32 i64 f32 f64);
lossless!(u32 => u64 i64 f64);
lossless!(i8 => i16 i32 i64 f32 f64);
lossless!(i16 => i32 i64 f32 f64);
lossless!(i32 => i64 f64);
lossless!(f32 => f64);
lossless!(bool => u8 u16 u32 u64 i8 i16 i32 i64);
lossless!(char => u32 u64);

impl From<char> for i64 {
    fn from_(value: char) -> i64 {
        value as i64
    }
}
