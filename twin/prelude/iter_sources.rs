// Where iterators start and end: the library's collections, and the functions of `std::iter`.

use rt::iter::{lazy, Chain, Cycle, Function, Lazy, MapWhile, Mapped, Native, Peekable};
use rt::iter::{DoubleEndedIterator, ExactSizeIterator, FromIterator, IntoIterator, Iterator};
use rt::iter::{Scan, Scanner, StepBy};
use rt::memory::{freeze, function, Is, Value};
use rt::prelude::{BinaryHeap, Cell, Deque, Hash, Map, Ord, Range, RangeFrom, Set};
use rt::prelude::{SortedMap, SortedSet, String};
use rt::walk::{collect, Walk};
use rt::Array;
use std::iter;

pub type Elements<T> = Lazy<iter::Copied<std::slice::Iter<'static, T>>>;
pub type Entries<K, V> = Elements<(K, V)>;
pub type SortedEntries<K, V> = Elements<(K, V)>;
pub type SortedMembers<T> = Elements<T>;
pub type Steps = Lazy<Native<Range>>;
pub type FromFn<T> = Lazy<iter::FromFn<&'static dyn Fn() -> Option<T>>>;
pub type Successors<T> = Lazy<iter::Successors<T, &'static dyn Fn(&T) -> Option<T>>>;
pub type Repeat<T> = Lazy<iter::Repeat<T>>;

pub fn from_fn<T: Value>(f: &'static dyn Fn() -> Option<T>) -> FromFn<T> {
    lazy(iter::from_fn(f))
}
pub fn repeat_with<T: Value>(f: &'static dyn Fn() -> T) -> FromFn<T> {
    from_fn(function(Box::new(move || Some(f()))))
}
pub fn successors<T: Value>(first: Option<T>, f: Function<T, Option<T>>) -> Successors<T> {
    lazy(iter::successors(first, function(Box::new(move |item: &T| f(*item)))))
}
pub fn repeat<T: Value>(item: T) -> Repeat<T> {
    lazy(iter::repeat(item))
}
pub fn once<T: Value>(item: T) -> Elements<T> {
    rt::array([item]).iter_()
}
pub fn empty<T: Value>() -> Elements<T> {
    rt::array([]).iter_()
}

impl<T: Value> IterMethods<T> for Array<T> {}
pub trait IterMethods<T: Value>: Is<Array<T>> {
    fn iter_(self) -> Elements<T> {
        lazy(self.it().iter().copied())
    }
    fn collect_<C: FromIterator<T>>(self) -> C {
        C::from_iter_(self.it())
    }
    fn unzip_<A: Value, B: Value, L: FromIterator<A>, R: FromIterator<B>>(self) -> (L, R)
    where
        Elements<T>: Iterator<Item = (A, B)>,
    {
        self.iter_().unzip_()
    }
    fn peekable_(self) -> Peekable<Elements<T>> {
        self.iter_().peekable_()
    }
    fn chain_<U: IntoIterator<Item = T>>(self, other: U) -> Chain<Elements<T>, U::IntoIter> {
        self.iter_().chain_(other)
    }
    #[track_caller]
    fn step_by_(self, step: i64) -> StepBy<Elements<T>> {
        self.iter_().step_by_(step)
    }
    fn cycle_(self) -> Cycle<Elements<T>> {
        self.iter_().cycle_()
    }
    fn map_while_<U: Value>(self, f: Function<T, Option<U>>) -> MapWhile<Elements<T>, U> {
        self.iter_().map_while_(f)
    }
    fn scan_<S: Value, U: Value>(self, state: S, f: Scanner<S, T, U>) -> Scan<Elements<T>, S, U> {
        self.iter_().scan_(state, f)
    }
}

impl Iterator for Range {
    type Item = i64;
    fn next_(&mut self) -> Option<i64> {
        Range::next_(self)
    }
    fn bounds(self) -> (usize, Option<usize>) {
        self.walk().size_hint()
    }
}

impl DoubleEndedIterator for Range {
    fn next_back_(&mut self) -> Option<i64> {
        let mut reversed = self.rev_();
        let value = reversed.next_();
        *self = reversed.rev_();
        value
    }
}

impl ExactSizeIterator for Range {
    fn len_(self) -> i64 {
        Range::len_(self)
    }
}

impl Iterator for RangeFrom {
    type Item = i64;
    fn next_(&mut self) -> Option<i64> {
        RangeFrom::next_(self)
    }
}

impl Range {
    pub fn iter_(self) -> Steps {
        lazy(Native(self))
    }
    pub fn into_iter_(self) -> Steps {
        self.iter_()
    }
}

impl<K: Value, V: Value> Map<K, V> {
    pub fn iter_(self) -> Entries<K, V> {
        self.entries_().iter_()
    }
}

impl<T: Value> Set<T> {
    pub fn iter_(self) -> Mapped<Entries<T, ()>, T> {
        collect(self.walk().map(|member| (member, ()))).iter_().map_(&|entry| entry.0)
    }
}

impl<T: Value> Deque<T> {
    pub fn iter_(self) -> Mapped<Steps, T> {
        let at = move |index| self.to_array_()[index as usize];
        rt::range(0, self.len_(), false).iter_().map_(function(Box::new(at)))
    }
}

macro_rules! into_iterators {
    ($([$($name:ident),*] $type:ty => $item:ty, $iterator:ty = $convert:expr;)*) => {$(
        impl<$($name: Value),*> IntoIterator for $type {
            type Item = $item;
            type IntoIter = $iterator;
            fn into_iter_(self) -> $iterator {
                let convert: fn(Self) -> $iterator = $convert;
                convert(self)
            }
        }
    )*};
}
into_iterators! {
    [T] Array<T> => T, Elements<T> = Self::iter_;
    [T] Option<T> => T, Elements<T> = |value| freeze(Vec::from_iter(value)).iter_();
    [T, E] Result<T, E> => T, Elements<T> = |value| freeze(Vec::from_iter(value)).iter_();
    [K, V] Map<K, V> => (K, V), Entries<K, V> = Self::iter_;
    [T] Set<T> => T, Mapped<Entries<T, ()>, T> = Self::iter_;
    [T] Deque<T> => T, Mapped<Steps, T> = Self::iter_;
    [K, V] SortedMap<K, V> => (K, V), SortedEntries<K, V> = Self::iter_;
    [T] SortedSet<T> => T, SortedMembers<T> = Self::iter_;
}

macro_rules! collections {
    ($([$($generics:tt)*] $item:ty => $type:ty = $from_array:expr;)*) => {$(
        impl<$($generics)*> FromIterator<$item> for $type {
            fn from_iter_<I: IntoIterator<Item = $item>>(items: I) -> Self {
                let from_array: fn(Array<$item>) -> Self = $from_array;
                from_array(collect(Native(items.into_iter_())))
            }
        }
    )*};
}
collections! {
    [T: Value] T => Array<T> = |all| all;
    [] char => String = |all| rt::text(all.iter().collect());
    [] String => String = |all| rt::text(all.concat());
    [K: Hash, V: Value] (K, V) => Map<K, V> = Map::from_;
    [T: Hash] T => Set<T> = Set::from_;
    [T: Value] T => Deque<T> = Deque::from_;
    [K: Ord, V: Value] (K, V) => SortedMap<K, V> = SortedMap::from_;
    [T: Ord] T => SortedSet<T> = SortedSet::from_;
    [T: Ord] T => BinaryHeap<T> = |all| {
        let mut heap = BinaryHeap::new_();
        all.iter().for_each(|item| heap.push_(*item));
        heap
    };
}

impl<T: Value, E: Value, C: FromIterator<T>> FromIterator<Result<T, E>> for Result<C, E> {
    fn from_iter_<I: IntoIterator<Item = Result<T, E>>>(items: I) -> Self {
        let failure = Cell::new_(None);
        let note = move |item: Result<T, E>| item.map_err(|error| failure.set_(Some(error))).ok();
        let collection = C::from_iter_(items.into_iter_().map_while_(function(Box::new(note))));
        failure.get_().map_or(Ok(collection), Err)
    }
}

impl<T: Value, C: FromIterator<T>> FromIterator<Option<T>> for Option<C> {
    fn from_iter_<I: IntoIterator<Item = Option<T>>>(items: I) -> Self {
        items.into_iter_().map_(&|item| item.ok_or(())).collect_::<Result<C, ()>>().ok()
    }
}
