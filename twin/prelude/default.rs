// `Default` for the library's types.

use rt::memory::{boxed, Boxed, Value};
use rt::prelude::{
    BinaryHeap, Cell, Deque, Map, Range, Reverse, Set, SortedMap, SortedSet, String,
};
use rt::Array;

pub trait Default: Value {
    fn default_() -> Self;
}

macro_rules! defaults {
    ($([$($generics:tt)*] $type:ty = $value:expr;)*) => {$(
        impl<$($generics)*> Default for $type {
            fn default_() -> Self {
                $value
            }
        }
    )*};
    ($($type:ty)*) => {
        defaults!($([] $type = std::default::Default::default();)*);
    };
}
defaults!(i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 bool char String);
defaults! {
    [] Range = rt::range(0, 0, false);
    [T: Value] Array<T> = &[];
    [T: Value] Option<T> = None;
    [K: Value, V: Value] Map<K, V> = Map::new_();
    [T: Value] Set<T> = Set::new_();
    [K: Value, V: Value] SortedMap<K, V> = SortedMap::new_();
    [T: Value] SortedSet<T> = SortedSet::new_();
    [T: Value] Deque<T> = Deque::new_();
    [T: Value] BinaryHeap<T> = BinaryHeap::new_();
    [T: Default] Cell<T> = Cell::new_(T::default_());
    [T: Default] Reverse<T> = Reverse(T::default_());
    [T: Default, Unused: Value] Boxed<T, Unused> = boxed(T::default_());
}
