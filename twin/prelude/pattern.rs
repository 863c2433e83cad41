// Searching a string. Rust's own `Pattern` cannot be named, so each method is written once for
// every kind of pattern.

use rt::array::checked_length;
use rt::memory::{Is, Value};
use rt::prelude::String;
use rt::walk::collect;
use rt::{text, Array};

#[derive(Clone, Copy)]
pub enum Needle {
    Text(String),
    Char(char),
    AnyOf(Array<char>),
    Test(&'static dyn Fn(char) -> bool),
}

pub trait Pattern: Value {
    fn needle(self) -> Needle;
}

macro_rules! patterns {
    ($($kind:ident $t:ty),*) => {$(
        impl Pattern for $t {
            fn needle(self) -> Needle {
                Needle::$kind(self)
            }
        }
    )*};
}
patterns!(Text String, Char char, AnyOf Array<char>, Test &'static dyn Fn(char) -> bool);

macro_rules! with {
    ($pattern:ident => $result:expr) => {
        match $pattern.needle() {
            Needle::Text($pattern) => $result,
            Needle::Char($pattern) => $result,
            Needle::AnyOf($pattern) => $result,
            Needle::Test($pattern) => $result,
        }
    };
}

impl SearchMethods for String {}
pub trait SearchMethods: Is<String> {
    fn contains_<P: Pattern>(self, pattern: P) -> bool {
        with!(pattern => self.it().contains(pattern))
    }
    fn starts_with_<P: Pattern>(self, prefix: P) -> bool {
        with!(prefix => self.it().starts_with(prefix))
    }
    fn ends_with_<P: Pattern>(self, suffix: P) -> bool {
        with!(suffix => self.it().ends_with(suffix))
    }
    fn find_<P: Pattern>(self, pattern: P) -> Option<i64> {
        with!(pattern => self.it().find(pattern)).map(|at| at as i64)
    }
    fn rfind_<P: Pattern>(self, pattern: P) -> Option<i64> {
        with!(pattern => self.it().rfind(pattern)).map(|at| at as i64)
    }
    fn strip_prefix_<P: Pattern>(self, prefix: P) -> Option<String> {
        with!(prefix => self.it().strip_prefix(prefix))
    }
    fn strip_suffix_<P: Pattern>(self, suffix: P) -> Option<String> {
        with!(suffix => self.it().strip_suffix(suffix))
    }
    fn split_<P: Pattern>(self, separator: P) -> Array<String> {
        with!(separator => collect(self.it().split(separator)))
    }
    fn rsplit_<P: Pattern>(self, separator: P) -> Array<String> {
        with!(separator => collect(self.it().rsplit(separator)))
    }
    #[track_caller]
    fn splitn_<P: Pattern>(self, count: i64, separator: P) -> Array<String> {
        let count = checked_length(count);
        with!(separator => collect(self.it().splitn(count, separator)))
    }
    #[track_caller]
    fn rsplitn_<P: Pattern>(self, count: i64, separator: P) -> Array<String> {
        let count = checked_length(count);
        with!(separator => collect(self.it().rsplitn(count, separator)))
    }
    fn split_once_<P: Pattern>(self, separator: P) -> Option<(String, String)> {
        with!(separator => self.it().split_once(separator))
    }
    fn rsplit_once_<P: Pattern>(self, separator: P) -> Option<(String, String)> {
        with!(separator => self.it().rsplit_once(separator))
    }
    fn replace_<P: Pattern>(self, from: P, to: String) -> String {
        text(with!(from => self.it().replace(from, to)))
    }
    fn trim_matches_<P: Pattern>(self, pattern: P) -> String {
        self.trim_start_matches_(pattern).trim_end_matches_(pattern)
    }
    fn trim_start_matches_<P: Pattern>(self, pattern: P) -> String {
        with!(pattern => self.it().trim_start_matches(pattern))
    }
    fn trim_end_matches_<P: Pattern>(self, pattern: P) -> String {
        with!(pattern => self.it().trim_end_matches(pattern))
    }
}
