// What `for` walks, and the methods that arrays and ranges share.

use rt::compare::{order, Ord};
use rt::memory::{freeze, reserve, Value};
use rt::number::Number;
use rt::range::Range;
use rt::Array;

pub trait Walk: Value {
    type Item: Value;
    fn walk(self) -> impl Iterator<Item = Self::Item>;
}

impl<T: Value> Walk for Array<T> {
    type Item = T;
    fn walk(self) -> impl Iterator<Item = T> {
        self.iter().copied()
    }
}

pub fn walk<W: Walk>(source: W) -> impl Iterator<Item = W::Item> {
    source.walk()
}

pub fn walk_by_next<S, T>(mut source: S, next: fn(&mut S) -> Option<T>) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || next(&mut source))
}

pub fn collect<T>(items: impl Iterator<Item = T>) -> Array<T> {
    reserve::<T>(items.size_hint().0);
    freeze(items.collect())
}

impl<T: Value> WalkMethods<T> for Array<T> {}
pub trait WalkMethods<T: Value>: Walk<Item = T> {
    fn map_<U>(self, f: &dyn Fn(T) -> U) -> Array<U> {
        collect(self.walk().map(f))
    }
    fn par_map_<U>(self, f: &dyn Fn(T) -> U) -> Array<U> {
        self.map_(f)
    }
    fn filter_(self, f: &dyn Fn(T) -> bool) -> Array<T> {
        collect(self.walk().filter(|item| f(*item)))
    }
    fn filter_map_<U>(self, f: &dyn Fn(T) -> Option<U>) -> Array<U> {
        collect(self.walk().filter_map(f))
    }
    fn flat_map_<U: Value>(self, f: &dyn Fn(T) -> Array<U>) -> Array<U> {
        collect(self.walk().flat_map(f).copied())
    }
    fn fold_<A>(self, start: A, f: &dyn Fn(A, T) -> A) -> A {
        self.walk().fold(start, f)
    }
    fn any_(self, f: &dyn Fn(T) -> bool) -> bool {
        self.walk().any(f)
    }
    fn all_(self, f: &dyn Fn(T) -> bool) -> bool {
        self.walk().all(f)
    }
    fn find_(self, f: &dyn Fn(T) -> bool) -> Option<T> {
        self.walk().find(|item| f(*item))
    }
    fn count_(self, f: &dyn Fn(T) -> bool) -> i64 {
        self.walk().filter(|item| f(*item)).count() as i64
    }
    fn min_by_key_<K: Ord>(self, f: &dyn Fn(T) -> K) -> Option<T> {
        Some(self.walk().map(|item| (f(item), item)).min_by(|a, b| order(&a.0, &b.0))?.1)
    }
    fn max_by_key_<K: Ord>(self, f: &dyn Fn(T) -> K) -> Option<T> {
        Some(self.walk().map(|item| (f(item), item)).max_by(|a, b| order(&a.0, &b.0))?.1)
    }
    // A closure would not hand on the caller's position.
    #[track_caller]
    fn sum_(self) -> T
    where
        T: Number,
    {
        let mut total = T::ZERO;
        for item in self.walk() {
            total = total.add_(item);
        }
        total
    }
}

// A range is an iterator too, so its own methods must be inherent to come first.
macro_rules! eager_on_range {
    ($($name:ident$(<$type:ident: $bound:path>)?($($parameter:ident: $kind:ty),*) -> $result:ty;)*) => {
        impl Range {$(
            #[track_caller]
            pub fn $name$(<$type: $bound>)?(self, $($parameter: $kind),*) -> $result {
                WalkMethods::$name(Eager(self), $($parameter),*)
            }
        )*}
    };
}
eager_on_range! {
    map_<U: Value>(f: &dyn Fn(i64) -> U) -> Array<U>;
    par_map_<U: Value>(f: &dyn Fn(i64) -> U) -> Array<U>;
    filter_(f: &dyn Fn(i64) -> bool) -> Array<i64>;
    filter_map_<U: Value>(f: &dyn Fn(i64) -> Option<U>) -> Array<U>;
    flat_map_<U: Value>(f: &dyn Fn(i64) -> Array<U>) -> Array<U>;
    fold_<A: Value>(start: A, f: &dyn Fn(A, i64) -> A) -> A;
    any_(f: &dyn Fn(i64) -> bool) -> bool;
    all_(f: &dyn Fn(i64) -> bool) -> bool;
    find_(f: &dyn Fn(i64) -> bool) -> Option<i64>;
    count_(f: &dyn Fn(i64) -> bool) -> i64;
    min_by_key_<K: Ord>(f: &dyn Fn(i64) -> K) -> Option<i64>;
    max_by_key_<K: Ord>(f: &dyn Fn(i64) -> K) -> Option<i64>;
    sum_() -> i64;
}

#[derive(Clone, Copy)]
struct Eager(Range);

impl WalkMethods<i64> for Eager {}
impl Walk for Eager {
    type Item = i64;
    fn walk(self) -> impl Iterator<Item = i64> {
        self.0.walk()
    }
}
