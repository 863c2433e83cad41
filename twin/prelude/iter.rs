// Iterators. Each adapter is Rust's own, which is cloned before every step so that it can be `Copy`.

use rt::compare::{equal, order};
use rt::memory::{function, leak, Value};
use rt::number::Number;
use rt::prelude::{Eq, Ord, Ordering};
use rt::process::{give_up, require_argument};
use std::iter::Iterator as RustIterator;
use std::iter::{self, DoubleEndedIterator as RustDoubleEnded, ExactSizeIterator as RustExact};

/// A Rust iterator as a Sprout one.
pub struct Lazy<R: 'static>(&'static R);

impl<R> Clone for Lazy<R> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<R> Copy for Lazy<R> {}

pub fn lazy<R>(iterator: R) -> Lazy<R> {
    Lazy(leak(iterator))
}

impl<R: Clone> Lazy<R> {
    fn change<T>(&mut self, step: impl FnOnce(&mut R) -> T) -> T {
        let mut copy = self.0.clone();
        let result = step(&mut copy);
        *self = lazy(copy);
        result
    }
}

impl<R: RustIterator<Item: Value> + Clone> Iterator for Lazy<R> {
    type Item = R::Item;
    fn next_(&mut self) -> Option<R::Item> {
        self.change(R::next)
    }
    fn bounds(self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<R: RustDoubleEnded<Item: Value> + Clone> DoubleEndedIterator for Lazy<R> {
    fn next_back_(&mut self) -> Option<R::Item> {
        self.change(R::next_back)
    }
}

impl<R: RustExact<Item: Value> + Clone> ExactSizeIterator for Lazy<R> {
    fn len_(self) -> i64 {
        match self.bounds() {
            (least, Some(most)) if least == most => least as i64,
            _ => give_up("Rust's adapters cannot see the length of a program's own iterator"),
        }
    }
}

/// A Sprout iterator as a Rust one.
#[derive(Clone)]
pub struct Native<I>(pub I);

impl<I: Iterator> RustIterator for Native<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        self.0.next_()
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.bounds()
    }
}

impl<I: DoubleEndedIterator> RustDoubleEnded for Native<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.0.next_back_()
    }
}

impl<I: ExactSizeIterator> RustExact for Native<I> {
    fn len(&self) -> usize {
        self.0.len_() as usize
    }
}

type Item<I> = <I as Iterator>::Item;
pub type Function<A, R> = &'static dyn Fn(A) -> R;
type Test<I> = &'static dyn Fn(&Item<I>) -> bool;
pub type Scanner<S, T, U> = &'static dyn Fn(&mut S, T) -> Option<U>;

pub type Mapped<I, U> = Lazy<iter::Map<Native<I>, Function<Item<I>, U>>>;
pub type Filter<I> = Lazy<iter::Filter<Native<I>, Test<I>>>;
pub type FilterMap<I, U> = Lazy<iter::FilterMap<Native<I>, Function<Item<I>, Option<U>>>>;
pub type Flatten<I, J> = Lazy<iter::FlatMap<Native<I>, Native<J>, fn(Item<I>) -> Native<J>>>;
pub type Enumerate<I> =
    Lazy<iter::Map<iter::Enumerate<Native<I>>, fn((usize, Item<I>)) -> (i64, Item<I>)>>;
pub type Zip<I, J> = Lazy<iter::Zip<Native<I>, Native<J>>>;
pub type Chain<I, J> = Lazy<iter::Chain<Native<I>, Native<J>>>;
pub type Take<I> = Lazy<iter::Take<Native<I>>>;
pub type Skip<I> = Lazy<iter::Skip<Native<I>>>;
pub type TakeWhile<I> = Lazy<iter::TakeWhile<Native<I>, Test<I>>>;
pub type SkipWhile<I> = Lazy<iter::SkipWhile<Native<I>, Test<I>>>;
pub type MapWhile<I, U> = Lazy<iter::MapWhile<Native<I>, Function<Item<I>, Option<U>>>>;
pub type StepBy<I> = Lazy<iter::StepBy<Native<I>>>;
pub type Scan<I, S, U> = Lazy<iter::Scan<Native<I>, S, Scanner<S, Item<I>, U>>>;
pub type Cycle<I> = Lazy<iter::Cycle<Native<I>>>;
pub type Peekable<I> = Lazy<iter::Peekable<Native<I>>>;
pub type Rev<I> = Lazy<iter::Rev<Native<I>>>;

fn by_reference<T: Value>(test: Function<T, bool>) -> &'static dyn Fn(&T) -> bool {
    function(Box::new(move |item: &T| test(*item)))
}

pub trait Iterator: Value {
    type Item: Value;
    fn next_(&mut self) -> Option<Self::Item>;

    fn bounds(self) -> (usize, Option<usize>) {
        (0, None)
    }
    fn map_<U: Value>(self, f: Function<Self::Item, U>) -> Mapped<Self, U> {
        lazy(Native(self).map(f))
    }
    fn filter_(self, f: Function<Self::Item, bool>) -> Filter<Self> {
        lazy(Native(self).filter(by_reference(f)))
    }
    fn filter_map_<U: Value>(self, f: Function<Self::Item, Option<U>>) -> FilterMap<Self, U> {
        lazy(Native(self).filter_map(f))
    }
    fn flat_map_<U: IntoIterator>(
        self,
        f: Function<Self::Item, U>,
    ) -> Flatten<Mapped<Self, U>, U::IntoIter> {
        self.map_(f).flatten_()
    }
    fn flatten_(self) -> Flatten<Self, <Self::Item as IntoIterator>::IntoIter>
    where
        Self::Item: IntoIterator,
    {
        lazy(Native(self).flat_map(|part| Native(part.into_iter_())))
    }
    fn enumerate_(self) -> Enumerate<Self> {
        lazy(Native(self).enumerate().map(|(position, item)| (position as i64, item)))
    }
    fn zip_<U: IntoIterator>(self, other: U) -> Zip<Self, U::IntoIter> {
        lazy(Native(self).zip(Native(other.into_iter_())))
    }
    fn chain_<U: IntoIterator<Item = Self::Item>>(self, other: U) -> Chain<Self, U::IntoIter> {
        lazy(Native(self).chain(Native(other.into_iter_())))
    }
    fn take_(self, count: i64) -> Take<Self> {
        lazy(Native(self).take(count.max(0) as usize))
    }
    fn skip_(self, count: i64) -> Skip<Self> {
        lazy(Native(self).skip(count.max(0) as usize))
    }
    fn take_while_(self, f: Function<Self::Item, bool>) -> TakeWhile<Self> {
        lazy(Native(self).take_while(by_reference(f)))
    }
    fn skip_while_(self, f: Function<Self::Item, bool>) -> SkipWhile<Self> {
        lazy(Native(self).skip_while(by_reference(f)))
    }
    fn map_while_<U: Value>(self, f: Function<Self::Item, Option<U>>) -> MapWhile<Self, U> {
        lazy(Native(self).map_while(f))
    }
    #[track_caller]
    fn step_by_(self, step: i64) -> StepBy<Self> {
        require_argument(step > 0);
        lazy(Native(self).step_by(step as usize))
    }
    fn scan_<S: Value, U: Value>(self, state: S, f: Scanner<S, Self::Item, U>) -> Scan<Self, S, U> {
        lazy(Native(self).scan(state, f))
    }
    fn inspect_(self, f: Function<Self::Item, ()>) -> Mapped<Self, Self::Item> {
        self.map_(function(Box::new(move |item| (f(item), item).1)))
    }
    fn cycle_(self) -> Cycle<Self> {
        lazy(Native(self).cycle())
    }
    fn peekable_(self) -> Peekable<Self> {
        lazy(Native(self).peekable())
    }
    fn rev_(self) -> Rev<Self>
    where
        Self: DoubleEndedIterator,
    {
        lazy(Native(self).rev())
    }
    fn fold_<A: Value>(self, start: A, f: &'static dyn Fn(A, Self::Item) -> A) -> A {
        Native(self).fold(start, f)
    }
    fn reduce_(self, f: &dyn Fn(Self::Item, Self::Item) -> Self::Item) -> Option<Self::Item> {
        Native(self).reduce(f)
    }
    fn for_each_(self, f: &dyn Fn(Self::Item)) {
        Native(self).for_each(f);
    }
    // A closure would not hand on the caller's position.
    #[track_caller]
    fn sum_<N: Number>(self) -> N
    where
        Self: Iterator<Item = N>,
    {
        let mut total = N::ZERO;
        for item in Native(self) {
            total = total.add_(item);
        }
        total
    }
    #[track_caller]
    fn product_<N: Number>(self) -> N
    where
        Self: Iterator<Item = N>,
    {
        let mut total = N::ONE;
        for item in Native(self) {
            total = total.mul_(item);
        }
        total
    }
    fn count_(self) -> i64 {
        Native(self).count() as i64
    }
    fn last_(self) -> Option<Self::Item> {
        Native(self).last()
    }
    fn min_of_items(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        Native(self).min_by(order)
    }
    fn max_of_items(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        Native(self).max_by(order)
    }
    fn min_by_(self, f: &dyn Fn(Self::Item, Self::Item) -> Ordering) -> Option<Self::Item> {
        Native(self).min_by(|a, b| f(*a, *b))
    }
    fn max_by_(self, f: &dyn Fn(Self::Item, Self::Item) -> Ordering) -> Option<Self::Item> {
        Native(self).max_by(|a, b| f(*a, *b))
    }
    fn min_by_key_<K: Ord>(self, f: &dyn Fn(Self::Item) -> K) -> Option<Self::Item> {
        Some(Native(self).map(|item| (f(item), item)).min_by(|a, b| order(&a.0, &b.0))?.1)
    }
    fn max_by_key_<K: Ord>(self, f: &dyn Fn(Self::Item) -> K) -> Option<Self::Item> {
        Some(Native(self).map(|item| (f(item), item)).max_by(|a, b| order(&a.0, &b.0))?.1)
    }
    fn collect_<C: FromIterator<Self::Item>>(self) -> C {
        C::from_iter_(self)
    }
    fn partition_<C: FromIterator<Self::Item>>(self, f: &dyn Fn(Self::Item) -> bool) -> (C, C) {
        let (passed, failed): (Vec<_>, Vec<_>) = Native(self).partition(|item| f(*item));
        (C::from_iter_(rt::memory::freeze(passed)), C::from_iter_(rt::memory::freeze(failed)))
    }
    fn unzip_<A: Value, B: Value, L: FromIterator<A>, R: FromIterator<B>>(self) -> (L, R)
    where
        Self: Iterator<Item = (A, B)>,
    {
        let (lefts, rights): (Vec<A>, Vec<B>) = Native(self).unzip();
        (L::from_iter_(rt::memory::freeze(lefts)), R::from_iter_(rt::memory::freeze(rights)))
    }
    fn nth_(&mut self, index: i64) -> Option<Self::Item> {
        advance(self, |items| items.nth(usize::try_from(index).ok()?))
    }
    fn find_map_<U: Value>(&mut self, f: &dyn Fn(Self::Item) -> Option<U>) -> Option<U> {
        advance(self, |items| items.find_map(f))
    }
    fn find_(&mut self, f: &dyn Fn(Self::Item) -> bool) -> Option<Self::Item> {
        advance(self, |items| items.find(|item| f(*item)))
    }
    fn position_(&mut self, f: &dyn Fn(Self::Item) -> bool) -> Option<i64> {
        Some(advance(self, |items| items.position(f))? as i64)
    }
    fn any_(&mut self, f: &dyn Fn(Self::Item) -> bool) -> bool {
        advance(self, |items| items.any(f))
    }
    fn all_(&mut self, f: &dyn Fn(Self::Item) -> bool) -> bool {
        advance(self, |items| items.all(f))
    }
}

fn advance<I: Iterator, T>(iterator: &mut I, search: impl FnOnce(&mut Native<I>) -> T) -> T {
    let mut native = Native(*iterator);
    let result = search(&mut native);
    *iterator = native.0;
    result
}

pub trait DoubleEndedIterator: Iterator {
    fn next_back_(&mut self) -> Option<Self::Item>;

    fn nth_back_(&mut self, index: i64) -> Option<Self::Item> {
        advance(self, |items| items.nth_back(usize::try_from(index).ok()?))
    }
    fn rfind_(&mut self, f: &dyn Fn(Self::Item) -> bool) -> Option<Self::Item> {
        advance(self, |items| items.rfind(|item| f(*item)))
    }
    fn rposition_(&mut self, f: &dyn Fn(Self::Item) -> bool) -> Option<i64>
    where
        Self: ExactSizeIterator,
    {
        Some(advance(self, |items| items.rposition(f))? as i64)
    }
}

pub trait ExactSizeIterator: Iterator {
    fn len_(self) -> i64;
}

pub trait IntoIterator: Value {
    type Item: Value;
    type IntoIter: Iterator<Item = Self::Item>;
    fn into_iter_(self) -> Self::IntoIter;
}

impl<I: Iterator> IntoIterator for I {
    type Item = I::Item;
    type IntoIter = I;
    fn into_iter_(self) -> I {
        self
    }
}

pub trait FromIterator<T: Value>: Value {
    fn from_iter_<I: IntoIterator<Item = T>>(items: I) -> Self;
}

impl<I: Iterator> Peekable<I> {
    pub fn peek_(&mut self) -> Option<I::Item> {
        self.change(|items| items.peek().copied())
    }
    pub fn next_if_(&mut self, f: &dyn Fn(I::Item) -> bool) -> Option<I::Item> {
        self.change(|items| items.next_if(|item| f(*item)))
    }
    pub fn next_if_eq_(&mut self, expected: I::Item) -> Option<I::Item>
    where
        I::Item: Eq,
    {
        self.next_if_(&|item| equal(&item, &expected))
    }
}
