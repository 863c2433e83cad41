// Cells, and the collections as plain lists that are searched from the start.

use rt::array::{checked_length, ArrayMethods, Index};
use rt::compare::{equal, order, require_consistent};
use rt::memory::{leak, spend_steps, Value};
use rt::option::OptionMethods;
use rt::prelude::{Eq, Hash, Ord, Ordering, Show};
use rt::process::{give_up, side_effect, unspecified};
use rt::walk::{collect, Walk, WalkMethods};
use rt::{Array, Shown};
use std::fmt::{self, Formatter};

/// Holds `None` while `update` has the value.
#[derive(Clone, Copy)]
pub struct Cell<T: 'static>(&'static std::cell::Cell<Option<T>>);

impl<T: Value> Cell<T> {
    pub fn new_(value: T) -> Self {
        Cell(leak(Some(value).into()))
    }
    #[track_caller]
    pub fn get_(self) -> T {
        self.0.get().expect_("cell is in use")
    }
    #[track_caller]
    pub fn set_(self, value: T) {
        self.replace_(value);
    }
    #[track_caller]
    pub fn replace_(self, value: T) -> T {
        self.update_(&|held| std::mem::replace(held, value))
    }
    #[track_caller]
    pub fn update_<R>(self, f: &dyn Fn(&mut T) -> R) -> R {
        side_effect();
        let mut value = self.get_();
        self.0.set(None);
        let result = f(&mut value);
        self.0.set(Some(value));
        result
    }
}

/// Each entry has the hash of its key, which serves only to notice an inconsistent one.
#[derive(Clone, Copy)]
pub struct Map<K: 'static, V: 'static>(Array<(K, V, u64)>);

impl<K: Value, V: Value> Map<K, V> {
    pub fn new_() -> Self {
        Map(&[])
    }
    #[track_caller]
    pub fn with_capacity_(count: i64) -> Self {
        checked_length(count);
        Self::new_()
    }
    #[track_caller]
    pub fn reserve_(&mut self, more: i64) {
        checked_length(more);
    }
    pub fn shrink_to_fit_(&mut self) {}
    pub fn len_(self) -> i64 {
        self.0.len_()
    }
    pub fn is_empty_(self) -> bool {
        self.0.is_empty()
    }
    pub fn keys_(self) -> Array<K> {
        self.0.map_(&|entry| entry.0)
    }
    pub fn values_(self) -> Array<V> {
        self.0.map_(&|entry| entry.1)
    }
    pub fn entries_(self) -> Array<(K, V)> {
        collect(self.walk())
    }
    pub fn clear_(&mut self) {
        self.0 = &[];
    }
    pub fn lent_entries(&mut self) -> impl Iterator<Item = (K, &mut V)> {
        rt::elements(&mut self.0).iter_mut().map(|entry| (entry.0, &mut entry.1))
    }
}

impl<K: Hash, V: Value> Map<K, V> {
    // The position of the key, or else its hash.
    fn search(self, key: K) -> Result<i64, u64> {
        let hash = unspecified(|| key.hash_());
        let found = unspecified(|| self.0.iter().position(|entry| K::eq_(entry.0, key)));
        spend_steps(found.unwrap_or(self.0.len()));
        let at = found.ok_or(hash)?;
        require_consistent(self.0[at].2 == hash && equal(&self.0[at].0, &key));
        Ok(at as i64)
    }
    #[track_caller]
    pub fn at(self, key: K) -> V {
        self.get_(key).expect_("key not found")
    }
    #[track_caller]
    pub fn at_mut(&mut self, key: K) -> &mut V {
        let at = self.search(key).ok().expect_("key not found");
        &mut self.0.at_mut(at).1
    }
    pub fn from_(pairs: Array<(K, V)>) -> Self {
        let mut map = Self::new_();
        for &(key, value) in pairs {
            map.insert_(key, value);
        }
        map
    }
    pub fn contains_key_(self, key: K) -> bool {
        self.search(key).is_ok()
    }
    pub fn get_(self, key: K) -> Option<V> {
        Some(self.0.at(self.search(key).ok()?).1)
    }
    pub fn insert_(&mut self, key: K, value: V) -> Option<V> {
        match self.search(key) {
            Ok(at) => Some(std::mem::replace(&mut self.0.at_mut(at).1, value)),
            Err(hash) => {
                self.0.push_((key, value, hash));
                None
            }
        }
    }
    pub fn remove_(&mut self, key: K) -> Option<V> {
        let at = self.search(key).ok()?;
        Some(self.0.remove_(at).1)
    }
    pub fn update_<R>(&mut self, key: K, start: V, f: &dyn Fn(&mut V) -> R) -> R {
        let at = self.search(key).unwrap_or_else(|hash| {
            self.0.push_((key, start, hash));
            self.len_() - 1
        });
        f(&mut self.0.at_mut(at).1)
    }
    pub fn retain_(&mut self, f: &dyn Fn(K, V) -> bool) {
        self.0.retain_(&|entry| f(entry.0, entry.1));
    }
}

impl<K: Value, V: Value> Walk for Map<K, V> {
    type Item = (K, V);
    fn walk(self) -> impl Iterator<Item = (K, V)> {
        self.0.iter().map(|entry| (entry.0, entry.1))
    }
}

impl<K: Show, V: Show> Show for Map<K, V> {
    rt::show_by_writing!();
    fn write(self, f: &mut Formatter) -> fmt::Result {
        f.debug_map().entries(self.walk().map(|(key, value)| (Shown(key), Shown(value)))).finish()
    }
}

impl<K: Hash, V: Eq> Eq for Map<K, V> {
    fn eq_(self, other: Self) -> bool {
        self.len_() == other.len_()
            && self.walk().all(|(key, value)| equal(&other.get_(key), &Some(value)))
    }
}

#[derive(Clone, Copy)]
pub struct Set<T: 'static>(Map<T, ()>);

impl<T: Value> Set<T> {
    pub fn new_() -> Self {
        Set(Map::new_())
    }
    #[track_caller]
    pub fn with_capacity_(count: i64) -> Self {
        checked_length(count);
        Self::new_()
    }
    #[track_caller]
    pub fn reserve_(&mut self, more: i64) {
        checked_length(more);
    }
    pub fn shrink_to_fit_(&mut self) {}
    pub fn len_(self) -> i64 {
        self.0.len_()
    }
    pub fn is_empty_(self) -> bool {
        self.0.is_empty_()
    }
    pub fn to_array_(self) -> Array<T> {
        self.0.keys_()
    }
}

impl<T: Hash> Set<T> {
    pub fn from_(values: Array<T>) -> Self {
        Set(Map::from_(values.map_(&|value| (value, ()))))
    }
    pub fn contains_(self, value: T) -> bool {
        self.0.contains_key_(value)
    }
    pub fn insert_(&mut self, value: T) -> bool {
        !self.contains_(value) && self.0.insert_(value, ()).is_none()
    }
    pub fn remove_(&mut self, value: T) -> bool {
        self.0.remove_(value).is_some()
    }
    pub fn union_(self, other: Self) -> Self {
        Self::from_(self.to_array_().concat_(other.to_array_()))
    }
    pub fn intersection_(mut self, other: Self) -> Self {
        self.0.retain_(&|value, ()| other.contains_(value));
        self
    }
    pub fn difference_(mut self, other: Self) -> Self {
        self.0.retain_(&|value, ()| !other.contains_(value));
        self
    }
}

impl<T: Value> Walk for Set<T> {
    type Item = T;
    fn walk(self) -> impl Iterator<Item = T> {
        self.0.walk().map(|entry| entry.0)
    }
}

impl<T: Show> Show for Set<T> {
    rt::show_by_writing!();
    fn write(self, f: &mut Formatter) -> fmt::Result {
        f.debug_set().entries(self.walk().map(Shown)).finish()
    }
}

impl<T: Hash> Eq for Set<T> {
    fn eq_(self, other: Self) -> bool {
        self.0.eq_(other.0)
    }
}

#[derive(Clone, Copy)]
pub struct Deque<T: 'static>(Array<T>);

impl<T: Value> Deque<T> {
    pub fn new_() -> Self {
        Deque(&[])
    }
    pub fn from_(values: Array<T>) -> Self {
        Deque(values)
    }
    pub fn len_(self) -> i64 {
        self.0.len_()
    }
    pub fn is_empty_(self) -> bool {
        self.0.is_empty()
    }
    pub fn to_array_(self) -> Array<T> {
        self.0
    }
    pub fn front_(self) -> Option<T> {
        self.0.first_()
    }
    pub fn back_(self) -> Option<T> {
        self.0.last_()
    }
    pub fn get_(self, index: i64) -> Option<T> {
        self.0.get_(index)
    }
    pub fn push_back_(&mut self, value: T) {
        self.0.push_(value);
    }
    pub fn push_front_(&mut self, value: T) {
        self.0.insert_(0, value);
    }
    pub fn pop_back_(&mut self) -> Option<T> {
        self.0.pop_()
    }
    pub fn pop_front_(&mut self) -> Option<T> {
        let front = self.front_();
        self.0 = self.0.skip_(1);
        front
    }
}

impl<T: Value> Walk for Deque<T> {
    type Item = T;
    fn walk(self) -> impl Iterator<Item = T> {
        self.0.walk()
    }
}

impl<T: Show> Show for Deque<T> {
    rt::show_by_writing!();
    fn write(self, f: &mut Formatter) -> fmt::Result {
        self.0.write(f)
    }
}

impl<T: Eq> Eq for Deque<T> {
    fn eq_(self, other: Self) -> bool {
        self.0.eq_(other.0)
    }
}

/// The elements in rising order. Sprout does not say which of two equal ones leaves first.
#[derive(Clone, Copy)]
pub struct BinaryHeap<T: 'static> {
    items: Array<T>,
    is_top_specified: bool,
}

impl<T: Value> BinaryHeap<T> {
    pub fn new_() -> Self {
        BinaryHeap { items: &[], is_top_specified: true }
    }
    pub fn len_(self) -> i64 {
        self.items.len_()
    }
    pub fn is_empty_(self) -> bool {
        self.items.is_empty()
    }
    pub fn peek_(self) -> Option<T> {
        if !self.is_top_specified {
            give_up("two different elements of a heap are equal, so their order is not specified");
        }
        self.items.last_()
    }
}

impl<T: Ord> BinaryHeap<T> {
    fn inspect_top(&mut self) {
        let mut falling = self.items.iter().rev();
        self.is_top_specified = falling.next().is_none_or(|top| {
            let ties = falling.take_while(|other| order(top, other).is_eq());
            ties.inspect(|_| spend_steps(1)).all(|tie| T::is_identical(*top, *tie))
        });
    }
    pub fn push_(&mut self, value: T) {
        let (Ok(at) | Err(at)) = self.items.binary_search_(value);
        self.items.insert_(at, value);
        self.inspect_top();
    }
    pub fn pop_(&mut self) -> Option<T> {
        let top = self.peek_();
        self.items.pop_();
        self.inspect_top();
        top
    }
}

pub use std::cmp::Reverse;

impl<T: Ord> Ord for Reverse<T> {
    fn cmp_(self, other: Self) -> Ordering {
        other.0.cmp_(self.0)
    }
    fn is_identical(self, other: Self) -> bool {
        self.0.is_identical(other.0)
    }
}
