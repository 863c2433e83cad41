// The methods of `Option`, `Result` and `bool`, which are Rust's own types.

use rt::memory::{Is, Value};
use rt::prelude::{Show, String};
use rt::process::fail;

impl<T: Value> OptionMethods<T> for Option<T> {}
pub trait OptionMethods<T: Value>: Is<Option<T>> {
    fn is_some_(self) -> bool {
        self.it().is_some()
    }
    fn is_none_(self) -> bool {
        self.it().is_none()
    }
    fn is_some_and_(self, f: &dyn Fn(T) -> bool) -> bool {
        self.it().is_some_and(f)
    }
    fn unwrap_or_default_(self) -> T
    where
        T: rt::prelude::Default,
    {
        self.it().unwrap_or_else(T::default_)
    }
    fn is_none_or_(self, f: &dyn Fn(T) -> bool) -> bool {
        self.it().is_none_or(f)
    }
    fn map_or_else_<U>(self, fallback: &dyn Fn() -> U, f: &dyn Fn(T) -> U) -> U {
        self.it().map_or_else(fallback, f)
    }
    #[track_caller]
    fn unwrap_(self) -> T {
        self.expect_("unwrap on None")
    }
    #[track_caller]
    fn expect_(self, text: String) -> T {
        let Some(value) = self.it() else { fail(text) };
        value
    }
    fn unwrap_or_(self, fallback: T) -> T {
        self.it().unwrap_or(fallback)
    }
    fn unwrap_or_else_(self, f: &dyn Fn() -> T) -> T {
        self.it().unwrap_or_else(f)
    }
    fn map_<U>(self, f: &dyn Fn(T) -> U) -> Option<U> {
        self.it().map(f)
    }
    fn map_or_<U>(self, fallback: U, f: &dyn Fn(T) -> U) -> U {
        self.it().map_or(fallback, f)
    }
    fn and_then_<U>(self, f: &dyn Fn(T) -> Option<U>) -> Option<U> {
        self.it().and_then(f)
    }
    fn or_(self, other: Option<T>) -> Option<T> {
        self.it().or(other)
    }
    fn or_else_(self, f: &dyn Fn() -> Option<T>) -> Option<T> {
        self.it().or_else(f)
    }
    fn filter_(self, f: &dyn Fn(T) -> bool) -> Option<T> {
        self.it().filter(|value| f(*value))
    }
    fn ok_or_<E>(self, error: E) -> Result<T, E> {
        self.it().ok_or(error)
    }
    fn ok_or_else_<E>(self, f: &dyn Fn() -> E) -> Result<T, E> {
        self.it().ok_or_else(f)
    }
    fn take_(&mut self) -> Option<T> {
        self.it_mut().take()
    }
}

impl<T: Value, E: Value> ResultMethods<T, E> for Result<T, E> {}
pub trait ResultMethods<T: Value, E: Value>: Is<Result<T, E>> {
    fn is_ok_(self) -> bool {
        self.it().is_ok()
    }
    fn is_err_(self) -> bool {
        self.it().is_err()
    }
    fn unwrap_or_default_(self) -> T
    where
        T: rt::prelude::Default,
    {
        self.it().unwrap_or_else(|_| T::default_())
    }
    fn is_ok_and_(self, f: &dyn Fn(T) -> bool) -> bool {
        self.it().is_ok_and(f)
    }
    fn is_err_and_(self, f: &dyn Fn(E) -> bool) -> bool {
        self.it().is_err_and(f)
    }
    #[track_caller]
    fn unwrap_err_(self) -> E
    where
        T: Show,
    {
        match self.it() {
            Ok(value) => fail(&format!("unwrap_err on Ok({:?})", rt::Shown(value))),
            Err(error) => error,
        }
    }
    #[track_caller]
    fn expect_err_(self, text: String) -> E
    where
        T: Show,
    {
        self.it().map_or_else(Ok, Err).expect_showing_error(text)
    }
    #[track_caller]
    fn unwrap_(self) -> T
    where
        E: Show,
    {
        match self.it() {
            Ok(value) => value,
            Err(error) => fail(&format!("unwrap on Err({:?})", rt::Shown(error))),
        }
    }
    #[track_caller]
    fn expect_(self, text: String) -> T {
        self.it().ok().expect_(text)
    }
    #[track_caller]
    fn expect_showing_error(self, text: String) -> T
    where
        E: Show,
    {
        match self.it() {
            Ok(value) => value,
            Err(error) => fail(&format!("{text}: {:?}", rt::Shown(error))),
        }
    }
    fn unwrap_or_(self, fallback: T) -> T {
        self.it().unwrap_or(fallback)
    }
    fn unwrap_or_else_(self, f: &dyn Fn(E) -> T) -> T {
        self.it().unwrap_or_else(f)
    }
    fn map_<U>(self, f: &dyn Fn(T) -> U) -> Result<U, E> {
        self.it().map(f)
    }
    fn map_err_<F>(self, f: &dyn Fn(E) -> F) -> Result<T, F> {
        self.it().map_err(f)
    }
    fn and_then_<U>(self, f: &dyn Fn(T) -> Result<U, E>) -> Result<U, E> {
        self.it().and_then(f)
    }
    fn ok_(self) -> Option<T> {
        self.it().ok()
    }
    fn err_(self) -> Option<E> {
        self.it().err()
    }
}

impl BoolMethods for bool {}
pub trait BoolMethods: Is<bool> {
    fn then_some_<T>(self, value: T) -> Option<T> {
        self.it().then_some(value)
    }
    fn then_<T>(self, f: &dyn Fn() -> T) -> Option<T> {
        self.it().then(f)
    }
}
