// The sorted collections, as plain lists in the order of their keys.

use rt::array::{ArrayMethods, Index};
use rt::compare::{order, require_consistent};
use rt::iter_sources::{Elements, IterMethods};
use rt::json::Value as Document;
use rt::memory::{spend_steps, Value};
use rt::option::OptionMethods;
use rt::prelude::{Eq, Hash, Json, Map, Ord, Ordering, Show, String};
use rt::walk::{Walk, WalkMethods};
use rt::{Array, Shown};
use std::fmt::{self, Formatter};

#[derive(Clone, Copy)]
pub struct SortedMap<K: 'static, V: 'static>(Array<(K, V)>);

impl<K: Value, V: Value> SortedMap<K, V> {
    pub fn new_() -> Self {
        SortedMap(&[])
    }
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
        self.0
    }
    pub fn iter_(self) -> Elements<(K, V)> {
        self.0.iter_()
    }
    pub fn first_(self) -> Option<(K, V)> {
        self.0.first_()
    }
    pub fn last_(self) -> Option<(K, V)> {
        self.0.last_()
    }
    pub fn pop_first_(&mut self) -> Option<(K, V)> {
        let first = self.first_();
        self.0 = self.0.skip_(1);
        first
    }
    pub fn pop_last_(&mut self) -> Option<(K, V)> {
        self.0.pop_()
    }
    pub fn retain_(&mut self, f: &dyn Fn(K, V) -> bool) {
        self.0.retain_(&|(key, value)| f(key, value));
    }
    pub fn clear_(&mut self) {
        self.0 = &[];
    }
    pub fn lent_entries(&mut self) -> impl Iterator<Item = (K, &mut V)> {
        rt::elements(&mut self.0).iter_mut().map(|entry| (entry.0, &mut entry.1))
    }
}

impl<K: Ord, V: Value> SortedMap<K, V> {
    // The position of the key, or else where it would go.
    fn search(self, key: K) -> Result<i64, i64> {
        spend_steps(self.0.len());
        let orders: Vec<Ordering> = self.0.iter().map(|entry| order(&entry.0, &key)).collect();
        require_consistent(orders.is_sorted_by(|a, b| a <= b && !(a.is_eq() && b.is_eq())));
        orders.binary_search(&Ordering::Equal).map(|at| at as i64).map_err(|at| at as i64)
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
    pub fn range_(self, from: K, to: K) -> Elements<(K, V)> {
        let [start, end] = [from, to].map(|key| self.search(key).unwrap_or_else(|at| at));
        self.0.take_(end).skip_(start).iter_()
    }
    pub fn insert_(&mut self, key: K, value: V) -> Option<V> {
        let old = self.get_(key);
        self.update_(key, value, &|place| *place = value);
        old
    }
    pub fn update_<R>(&mut self, key: K, start: V, f: &dyn Fn(&mut V) -> R) -> R {
        let at = self.search(key).unwrap_or_else(|at| {
            self.0.insert_(at, (key, start));
            at
        });
        f(&mut self.0.at_mut(at).1)
    }
    pub fn remove_(&mut self, key: K) -> Option<V> {
        let at = self.search(key).ok()?;
        Some(self.0.remove_(at).1)
    }
}

#[derive(Clone, Copy)]
pub struct SortedSet<T: 'static>(SortedMap<T, ()>);

impl<T: Value> SortedSet<T> {
    pub fn new_() -> Self {
        SortedSet(SortedMap::new_())
    }
    pub fn len_(self) -> i64 {
        self.0.len_()
    }
    pub fn is_empty_(self) -> bool {
        self.0.is_empty_()
    }
    pub fn to_array_(self) -> Array<T> {
        self.0.keys_()
    }
    pub fn iter_(self) -> Elements<T> {
        self.to_array_().iter_()
    }
    pub fn first_(self) -> Option<T> {
        Some(self.0.first_()?.0)
    }
    pub fn last_(self) -> Option<T> {
        Some(self.0.last_()?.0)
    }
    pub fn pop_first_(&mut self) -> Option<T> {
        Some(self.0.pop_first_()?.0)
    }
    pub fn pop_last_(&mut self) -> Option<T> {
        Some(self.0.pop_last_()?.0)
    }
    pub fn retain_(&mut self, f: &dyn Fn(T) -> bool) {
        self.0.retain_(&|value, ()| f(value));
    }
    pub fn clear_(&mut self) {
        self.0.clear_();
    }
}

impl<T: Ord> SortedSet<T> {
    pub fn from_(values: Array<T>) -> Self {
        SortedSet(SortedMap::from_(values.map_(&|value| (value, ()))))
    }
    pub fn contains_(self, value: T) -> bool {
        self.0.contains_key_(value)
    }
    pub fn range_(self, from: T, to: T) -> Elements<T> {
        rt::walk::collect(rt::iter::Native(self.0.range_(from, to)).map(|entry| entry.0)).iter_()
    }
    pub fn insert_(&mut self, value: T) -> bool {
        self.0.insert_(value, ()).is_none()
    }
    pub fn remove_(&mut self, value: T) -> bool {
        self.0.remove_(value).is_some()
    }
    pub fn union_(self, other: Self) -> Self {
        Self::from_(self.to_array_().concat_(other.to_array_()))
    }
    pub fn intersection_(mut self, other: Self) -> Self {
        self.retain_(&|value| other.contains_(value));
        self
    }
    pub fn difference_(mut self, other: Self) -> Self {
        self.retain_(&|value| !other.contains_(value));
        self
    }
}

impl<K: Value, V: Value> Walk for SortedMap<K, V> {
    type Item = (K, V);
    fn walk(self) -> impl Iterator<Item = (K, V)> {
        self.0.walk()
    }
}

impl<T: Value> Walk for SortedSet<T> {
    type Item = T;
    fn walk(self) -> impl Iterator<Item = T> {
        self.0.walk().map(|entry| entry.0)
    }
}

impl<K: Show, V: Show> Show for SortedMap<K, V> {
    rt::show_by_writing!();
    fn write(self, f: &mut Formatter) -> fmt::Result {
        f.debug_map().entries(self.walk().map(|(key, value)| (Shown(key), Shown(value)))).finish()
    }
}

impl<T: Show> Show for SortedSet<T> {
    rt::show_by_writing!();
    fn write(self, f: &mut Formatter) -> fmt::Result {
        f.debug_set().entries(self.walk().map(Shown)).finish()
    }
}

macro_rules! compare_contents {
    ($name:ident<$($parameter:ident),*>) => {
        impl<$($parameter: Eq),*> Eq for $name<$($parameter),*> {
            fn eq_(self, other: Self) -> bool {
                self.0.eq_(other.0)
            }
        }
        impl<$($parameter: Ord),*> Ord for $name<$($parameter),*> {
            fn cmp_(self, other: Self) -> Ordering {
                self.0.cmp_(other.0)
            }
        }
        impl<$($parameter: Hash),*> Hash for $name<$($parameter),*> {
            fn hash_(self) -> u64 {
                self.0.hash_()
            }
        }
    };
}
compare_contents!(SortedMap<K, V>);
compare_contents!(SortedSet<T>);

impl<V: Json> Json for SortedMap<String, V> {
    fn to_json_(self) -> Document {
        Map::from_(self.0).to_json_()
    }
    fn from_json_(value: Document) -> Result<Self, String> {
        Ok(Self::from_(<Map<String, V>>::from_json_(value)?.entries_()))
    }
}

impl<T: Ord + Json> Json for SortedSet<T> {
    fn to_json_(self) -> Document {
        self.to_array_().to_json_()
    }
    fn from_json_(value: Document) -> Result<Self, String> {
        Json::from_json_(value).map(Self::from_)
    }
}
