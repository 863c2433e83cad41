// Values as text. Rust reads the format strings and applies their options.

use rt::memory::{freeze, Boxed, Value};
use rt::prelude::String;
use rt::process::give_up;
use rt::Shape;
use std::fmt::{self, Debug, Display, Formatter, Write};

pub trait Show: Value {
    fn show_(self) -> String;

    fn to_string_(self) -> String {
        text(Shown(self).to_string())
    }
    /// Writes `{:?}` without options.
    fn write(self, f: &mut Formatter) -> fmt::Result {
        f.write_str(self.show_())
    }
    /// Writes `{}`, or `{:?}` if `is_debug`, with the options in `f`.
    fn format(self, f: &mut Formatter, is_debug: bool) -> fmt::Result {
        if is_debug && f.alternate() {
            return f.pad(&format!("{:#?}", Shown(self)));
        }
        f.pad(self.show_())
    }
}

pub fn text(owned: std::string::String) -> String {
    std::str::from_utf8(freeze(owned.into_bytes())).expect("it was a string")
}

/// A width or a precision.
pub fn count(value: i64) -> usize {
    if value > i64::from(u16::MAX) {
        give_up("Rust has no widths above 65535");
    }
    value.max(0) as usize
}

/// An argument of a format string.
pub struct Shown<T>(pub T);

impl<T: Show> Display for Shown<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0.format(f, false)
    }
}

impl<T: Show> Debug for Shown<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if f.width().is_none() && f.precision().is_none() && !f.sign_plus() {
            return self.0.write(f);
        }
        self.0.format(f, true)
    }
}

macro_rules! forward_radix {
    ($($radix:ident)*) => {$(
        impl<T: fmt::$radix> fmt::$radix for Shown<T> {
            fn fmt(&self, f: &mut Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}
forward_radix!(LowerHex UpperHex Binary Octal LowerExp UpperExp);

/// The `format` of a `dyn`, which is padded like any text whatever it holds.
#[macro_export]
macro_rules! format_as_text {
    () => {
        fn format(self, f: &mut ::std::fmt::Formatter, is_debug: bool) -> ::std::fmt::Result {
            use rt::prelude::Show;
            f.pad(if is_debug { Show::show_(self) } else { Show::to_string_(self) })
        }
    };
}

/// The `show` of a type that has its own `write`.
#[macro_export]
macro_rules! show_by_writing {
    () => {
        fn show_(self) -> rt::prelude::String {
            rt::text(format!("{:?}", rt::Shown(self)))
        }
    };
}

macro_rules! show_as_rust {
    ($($scalar:ty)*) => {$(
        impl Show for $scalar {
            show_by_writing!();
            fn write(self, f: &mut Formatter) -> fmt::Result {
                Debug::fmt(&self, f)
            }
            fn format(self, f: &mut Formatter, _is_debug: bool) -> fmt::Result {
                Debug::fmt(&self, f)
            }
        }
    )*};
}
show_as_rust!(i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 bool);

// Rust also escapes characters beyond ASCII that it takes to be unprintable.
fn write_quoted(f: &mut Formatter, content: &str, quote: char) -> fmt::Result {
    f.write_char(quote)?;
    for c in content.chars() {
        if c == quote || c == '\\' || c.is_ascii_control() {
            write!(f, "{}", c.escape_debug())?;
        } else {
            f.write_char(c)?;
        }
    }
    f.write_char(quote)
}

macro_rules! show_quoted {
    ($textual:ty, $quote:literal) => {
        impl Show for $textual {
            show_by_writing!();
            fn write(self, f: &mut Formatter) -> fmt::Result {
                write_quoted(f, &self.to_string(), $quote)
            }
            fn format(self, f: &mut Formatter, is_debug: bool) -> fmt::Result {
                if is_debug {
                    f.pad(self.show_())
                } else {
                    Display::fmt(&self, f)
                }
            }
        }
    };
}
show_quoted!(char, '\'');
show_quoted!(String, '"');

impl<T: Show> Show for rt::Array<T> {
    show_by_writing!();
    fn write(self, f: &mut Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter().map(|item| Shown(*item))).finish()
    }
}

impl<T: Show, U: Value> Show for Boxed<T, U> {
    show_by_writing!();
    fn write(self, f: &mut Formatter) -> fmt::Result {
        T::write(*self.0, f)
    }
}

pub fn write_variant(
    f: &mut Formatter,
    name: &str,
    shape: Shape,
    fields: &[(&str, &dyn Debug)],
) -> fmt::Result {
    match shape {
        Shape::Tuple if fields.is_empty() => f.write_str("()"),
        Shape::Named => fields
            .iter()
            .fold(&mut f.debug_struct(name), |s, part| s.field(part.0, part.1))
            .finish(),
        _ => fields.iter().fold(&mut f.debug_tuple(name), |t, part| t.field(part.1)).finish(),
    }
}
