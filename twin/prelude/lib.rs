// What a twin stands on: Sprout's values and library, made of Rust's `std`.
//
// Every value is `Copy`. An array is a `&'static [T]` and a string a `&'static str`, which never
// change and are never freed, so Rust's patterns apply to them as they are.
//
// A name that ends in `_` is the Sprout member without it. The suffix keeps Rust's own methods,
// such as `i64::pow`, out of the way when rustc picks a method. One that ends in `_of_impl` is an
// inherent member that has the name of one of `Ord`.

extern crate self as rt;

mod array;
mod collections;
mod compare;
mod convert;
mod default;
mod derive;
mod error;
mod iter;
mod iter_sources;
mod json;
mod json_text;
pub mod library;
mod memory;
mod number;
mod operators;
mod option;
mod pattern;
mod process;
mod range;
mod show;
mod sorted;
mod string;
mod walk;

pub use array::{array, elements, repeat, Array};
pub use compare::{eq, ge, gt, le, lt, mix_hash, ne, same_hash};
pub use derive::Shape;
pub use json::{Json, Payload};
pub use memory::{boxed, constant, copy, function, leak, Boxed, Never, Value};
pub use operators::{add, div, mul, neg, rem, sub};
pub use operators::{add_mixed, div_mixed, mul_mixed, rem_mixed, sub_mixed};
pub use process::{eprint, eprintln, fail, print, println, run, Layout, Site};
pub use range::range;
pub use show::{count, text, write_variant, Shown};
pub use walk::{walk, walk_by_next};

/// The names that are in scope everywhere.
pub mod prelude {
    pub use rt::collections::{BinaryHeap, Cell, Deque, Map, Reverse, Set};
    pub use rt::compare::{Eq, Hash, Ord};
    pub use rt::convert::{From, Into};
    pub use rt::default::Default;
    pub use rt::iter::{DoubleEndedIterator, ExactSizeIterator};
    pub use rt::iter::{FromIterator, IntoIterator, Iterator};
    pub use rt::json::Json;
    pub use rt::number::Parse;
    pub use rt::operators::{Add, Div, Mul, Neg, Rem, Sub};
    pub use rt::range::{Range, RangeFrom};
    pub use rt::show::Show;
    pub use rt::sorted::{SortedMap, SortedSet};
    pub use rt::string::String;
    pub use std::cmp::Ordering;
    pub use std::marker::{Copy, Sized};
    pub use std::mem::{replace, swap};
    pub use std::option::Option::{self, None, Some};
    pub use std::result::Result::{self, Err, Ok};
}

/// Every type of the library, by its bare name.
pub mod types {
    pub use rt::error::Error;
    pub use rt::json::Value;
    pub use rt::library::iter::*;
    pub use rt::prelude::*;
}

/// Brings every standard method into scope, and no name.
pub mod methods {
    pub use rt::array::{ArrayMethods as _, Flatten as _, Index as _};
    pub use rt::compare::{Eq as _, Hash as _, Ord as _, OrderingMethods as _};
    pub use rt::convert::{From as _, Into as _};
    pub use rt::default::Default as _;
    pub use rt::error::Context as _;
    pub use rt::iter::{DoubleEndedIterator as _, ExactSizeIterator as _};
    pub use rt::iter::{FromIterator as _, IntoIterator as _, Iterator as _};
    pub use rt::iter_sources::IterMethods as _;
    pub use rt::json::Json as _;
    pub use rt::number::{Parse as _, U16 as _, U32 as _, U64 as _, U8 as _};
    pub use rt::number::{F32 as _, F64 as _, I16 as _, I32 as _, I64 as _, I8 as _};
    pub use rt::operators::{Add as _, Div as _, Mul as _, Neg as _, Rem as _, Sub as _};
    pub use rt::option::{BoolMethods as _, OptionMethods as _, ResultMethods as _};
    pub use rt::pattern::SearchMethods as _;
    pub use rt::show::Show as _;
    pub use rt::string::{AsciiByte as _, AsciiChar as _, CharMethods as _, StringMethods as _};
    pub use rt::walk::WalkMethods as _;
}
