// The error that holds any other.

use rt::memory::{function, Value};
use rt::prelude::{Eq, Show, String};

/// Makes its text each time that it is shown, as Sprout's does.
#[derive(Clone, Copy)]
pub struct Error(&'static dyn Fn() -> String);

impl Error {
    pub fn new_(text: String) -> Error {
        Error::__of(text)
    }

    pub fn __of(cause: impl Show) -> Error {
        Error(function(Box::new(move || cause.to_string_())))
    }
}

impl Show for Error {
    fn show_(self) -> String {
        self.0()
    }
}

impl Eq for Error {
    fn eq_(self, other: Error) -> bool {
        self.0() == other.0()
    }
}

pub trait Context<T>: Value {
    fn with_context_(self, text: &dyn Fn() -> String) -> Result<T, Error>;

    fn context_(self, text: String) -> Result<T, Error> {
        self.with_context_(&|| text)
    }
}

impl<T: Value> Context<T> for Option<T> {
    fn with_context_(self, text: &dyn Fn() -> String) -> Result<T, Error> {
        self.ok_or_else(|| Error::new_(text()))
    }
}

impl<T: Value, E: Show> Context<T> for Result<T, E> {
    fn with_context_(self, text: &dyn Fn() -> String) -> Result<T, Error> {
        self.map_err(|cause| {
            let text = text();
            Error(function(Box::new(move || rt::text(format!("{text}: {}", rt::Shown(cause))))))
        })
    }
}
