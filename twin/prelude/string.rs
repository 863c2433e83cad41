// Strings and characters.

use rt::array::{checked_length, checked_range, ArrayMethods, Index};
use rt::memory::{append, Is};
use rt::number::{checked_radix, Parse};
use rt::process::{fail, require_argument};
use rt::walk::collect;
use rt::{text, Array};

pub type String = &'static str;

impl StringMethods for String {}
pub trait StringMethods: Is<String> {
    #[track_caller]
    fn slice(self, start: i64, end: Option<i64>, is_inclusive: bool) -> String {
        let range = checked_range(start, end, is_inclusive, self.it().len());
        for at in [range.start, range.end] {
            if !self.it().is_char_boundary(at) {
                fail(&format!("byte {at} is not a character boundary"));
            }
        }
        &self.it()[range]
    }
    fn new_() -> String {
        ""
    }
    #[track_caller]
    fn with_capacity_(count: i64) -> String {
        checked_length(count);
        ""
    }
    #[track_caller]
    fn reserve_(&mut self, more: i64) {
        checked_length(more);
    }
    fn shrink_to_fit_(&mut self) {}
    fn from_chars_(characters: Array<char>) -> String {
        text(characters.iter().collect())
    }
    fn from_utf8_(bytes: Array<u8>) -> Option<String> {
        std::str::from_utf8(bytes).ok()
    }
    fn from_utf8_lossy_(bytes: Array<u8>) -> String {
        text(std::string::String::from_utf8_lossy(bytes).into_owned())
    }
    fn len_(self) -> i64 {
        self.it().len() as i64
    }
    fn is_empty_(self) -> bool {
        self.it().is_empty()
    }
    #[track_caller]
    fn byte_(self, index: i64) -> u8 {
        self.bytes_().at(index)
    }
    fn bytes_(self) -> Array<u8> {
        self.it().as_bytes()
    }
    fn chars_(self) -> Array<char> {
        collect(self.it().chars())
    }
    fn char_indices_(self) -> Array<(i64, char)> {
        collect(self.it().char_indices().map(|(at, c)| (at as i64, c)))
    }
    fn char_at_(self, index: i64) -> Option<char> {
        self.it().get(usize::try_from(index).ok()?..)?.chars().next()
    }
    fn is_char_boundary_(self, index: i64) -> bool {
        usize::try_from(index).is_ok_and(|index| self.it().is_char_boundary(index))
    }
    #[track_caller]
    fn split_at_(self, index: i64) -> (String, String) {
        (self.slice(0, Some(index), false), self.slice(index, None, false))
    }
    fn split_whitespace_(self) -> Array<String> {
        collect(self.it().split_whitespace())
    }
    fn lines_(self) -> Array<String> {
        collect(self.it().lines())
    }
    fn trim_(self) -> String {
        self.it().trim()
    }
    fn trim_start_(self) -> String {
        self.it().trim_start()
    }
    fn trim_end_(self) -> String {
        self.it().trim_end()
    }
    #[track_caller]
    fn repeat_(self, count: i64) -> String {
        std::str::from_utf8(self.bytes_().repeat_(count)).expect("it repeats a string")
    }
    fn to_ascii_uppercase_(self) -> String {
        text(self.it().to_ascii_uppercase())
    }
    fn to_ascii_lowercase_(self) -> String {
        text(self.it().to_ascii_lowercase())
    }
    fn to_uppercase_(self) -> String {
        text(self.it().to_uppercase())
    }
    fn to_lowercase_(self) -> String {
        text(self.it().to_lowercase())
    }
    fn is_ascii_(self) -> bool {
        self.it().is_ascii()
    }
    fn eq_ignore_ascii_case_(self, other: String) -> bool {
        self.it().eq_ignore_ascii_case(other)
    }
    fn parse_<T: Parse>(self) -> Result<T, String> {
        T::parse_(self.it())
    }
    fn push_(&mut self, character: char) {
        push_text(self.it_mut(), character.encode_utf8(&mut [0; 4]));
    }
    fn push_str_(&mut self, more: String) {
        push_text(self.it_mut(), more);
    }
    fn pop_(&mut self) -> Option<char> {
        let mut characters = self.it().chars();
        let last = characters.next_back();
        *self.it_mut() = characters.as_str();
        last
    }
    fn clear_(&mut self) {
        *self.it_mut() = "";
    }
}

fn push_text(target: &mut String, more: &str) {
    // SAFETY: two strings in a row are a string.
    *target = unsafe { std::str::from_utf8_unchecked(append(target.as_bytes(), more.as_bytes())) };
}

macro_rules! ascii {
    ($methods:ident $t:ty) => {
        impl $methods for $t {}
        pub trait $methods: Is<$t> {
            ascii!(-> $t: to_ascii_uppercase_ to_ascii_uppercase,
                to_ascii_lowercase_ to_ascii_lowercase);
            ascii!(-> bool: is_ascii_ is_ascii, is_ascii_digit_ is_ascii_digit,
                is_ascii_hexdigit_ is_ascii_hexdigit, is_ascii_alphabetic_ is_ascii_alphabetic,
                is_ascii_alphanumeric_ is_ascii_alphanumeric,
                is_ascii_uppercase_ is_ascii_uppercase, is_ascii_lowercase_ is_ascii_lowercase,
                is_ascii_whitespace_ is_ascii_whitespace,
                is_ascii_punctuation_ is_ascii_punctuation);
        }
    };
    (-> $result:ty: $($ours:ident $rusts:ident),*) => {$(
        fn $ours(self) -> $result {
            self.it().$rusts()
        }
    )*};
}
ascii!(AsciiByte u8);
ascii!(AsciiChar char);

impl CharMethods for char {}
pub trait CharMethods: Is<char> {
    ascii!(-> bool: is_whitespace_ is_whitespace, is_alphabetic_ is_alphabetic,
        is_numeric_ is_numeric, is_alphanumeric_ is_alphanumeric, is_lowercase_ is_lowercase,
        is_uppercase_ is_uppercase, is_control_ is_control);
    fn to_uppercase_(self) -> String {
        text(self.it().to_uppercase().collect())
    }
    fn to_lowercase_(self) -> String {
        text(self.it().to_lowercase().collect())
    }
    #[track_caller]
    fn is_digit_(self, radix: i64) -> bool {
        self.it().is_digit(checked_radix(radix))
    }
    fn len_utf8_(self) -> i64 {
        self.it().len_utf8() as i64
    }
    #[track_caller]
    fn to_digit_(self, radix: i64) -> Option<i64> {
        self.it().to_digit(checked_radix(radix)).map(i64::from)
    }
    #[track_caller]
    fn from_digit_(digit: i64, radix: i64) -> Option<char> {
        require_argument((0..=36).contains(&radix));
        char::from_digit(u32::try_from(digit).ok()?, radix as u32)
    }
    fn from_u32_(code: u32) -> Option<char> {
        char::from_u32(code)
    }
}
