// Arrays. A change makes a new one, and leaves the old to whoever else holds it.

use rt::compare::{equal, order, require_consistent, sorted_by};
use rt::memory::{append, freeze, reserve, spend_steps, unshare, Is, Value};
use rt::number::Number;
use rt::prelude::{Eq, Ord, Ordering, Show, String};
use rt::process::{fail, require_argument, unspecified};
use rt::walk::{collect, Walk, WalkMethods};

pub type Array<T> = &'static [T];

pub fn array<T: Value, const N: usize>(items: [T; N]) -> Array<T> {
    freeze(items.to_vec())
}

/// `[value; count]`
#[track_caller]
pub fn repeat<T: Value>(value: T, count: i64) -> Array<T> {
    array([value]).repeat_(count)
}

/// Lends all the elements at once, for a loop or a pattern.
pub fn elements<T: Value>(items: &mut Array<T>) -> &mut [T] {
    unshare(items)
}

#[track_caller]
pub fn checked_length(length: i64) -> usize {
    let Ok(length) = usize::try_from(length) else { fail("negative length") };
    length
}

// An index among the first `limit`, where that is the length or one more.
#[track_caller]
fn checked_index(index: i64, length: usize, limit: usize) -> usize {
    match usize::try_from(index) {
        Ok(index) if index < limit => index,
        _ => fail(&format!("index {index} out of bounds for length {length}")),
    }
}

#[track_caller]
pub fn checked_range(
    start: i64,
    end: Option<i64>,
    is_inclusive: bool,
    length: usize,
) -> std::ops::Range<usize> {
    let end = end.unwrap_or(length as i64);
    let past = i128::from(end) + i128::from(is_inclusive);
    if start < 0 || i128::from(start) > past || past > length as i128 {
        let dots = if is_inclusive { "..=" } else { ".." };
        fail(&format!("range {start}{dots}{end} out of bounds for length {length}"));
    }
    start as usize..past as usize
}

// Runs a method of `Vec` on a copy.
fn change<T: Value, R>(items: &mut Array<T>, edit: impl FnOnce(&mut Vec<T>) -> R) -> R {
    let mut copy = items.to_vec();
    let result = edit(&mut copy);
    *items = freeze(copy);
    result
}

impl<T: Value> Index<T> for Array<T> {}
/// What stands for `[…]`.
pub trait Index<T: Value>: Is<Array<T>> {
    #[track_caller]
    fn position(self, index: i64) -> usize {
        checked_index(index, self.it().len(), self.it().len())
    }
    #[track_caller]
    fn at(self, index: i64) -> T {
        self.it()[self.position(index)]
    }
    #[track_caller]
    fn at_mut(&mut self, index: i64) -> &mut T {
        let index = self.position(index);
        &mut unshare(self.it_mut())[index]
    }
    #[track_caller]
    fn slice(self, start: i64, end: Option<i64>, is_inclusive: bool) -> Array<T> {
        &self.it()[checked_range(start, end, is_inclusive, self.it().len())]
    }
}

impl<T: Value> Flatten<T> for Array<Array<T>> {}
pub trait Flatten<T: Value>: Is<Array<Array<T>>> {
    fn flatten_(self) -> Array<T> {
        self.it().flat_map_(&|part| part)
    }
}

impl<T: Value> ArrayMethods<T> for Array<T> {}
pub trait ArrayMethods<T: Value>: Is<Array<T>> {
    fn len_(self) -> i64 {
        self.it().len() as i64
    }
    fn is_empty_(self) -> bool {
        self.it().is_empty()
    }
    fn first_(self) -> Option<T> {
        self.it().first().copied()
    }
    fn last_(self) -> Option<T> {
        self.it().last().copied()
    }
    fn get_(self, index: i64) -> Option<T> {
        self.it().get(usize::try_from(index).ok()?).copied()
    }
    fn concat_(self, other: Array<T>) -> Array<T> {
        append(self.it(), other)
    }
    #[track_caller]
    fn repeat_(self, count: i64) -> Array<T> {
        let count = checked_length(count);
        reserve::<T>(self.it().len().saturating_mul(count));
        freeze(self.it().repeat(count))
    }
    fn rev_(self) -> Array<T> {
        collect(self.it().iter().rev().copied())
    }
    fn enumerate_(self) -> Array<(i64, T)> {
        collect((0..).zip(self.it().walk()))
    }
    fn zip_<U: Value>(self, other: Array<U>) -> Array<(T, U)> {
        collect(self.it().walk().zip(other.walk()))
    }
    fn take_(self, count: i64) -> Array<T> {
        &self.it()[..count.clamp(0, self.len_()) as usize]
    }
    fn skip_(self, count: i64) -> Array<T> {
        &self.it()[count.clamp(0, self.len_()) as usize..]
    }
    #[track_caller]
    fn windows_(self, size: i64) -> Array<Array<T>> {
        require_argument(size > 0);
        collect(self.it().windows(size as usize))
    }
    #[track_caller]
    fn chunks_(self, size: i64) -> Array<Array<T>> {
        require_argument(size > 0);
        collect(self.it().chunks(size as usize))
    }
    fn contains_(self, value: T) -> bool
    where
        T: Eq,
    {
        self.it().iter().any(|item| equal(item, &value))
    }
    fn starts_with_(self, prefix: Array<T>) -> bool
    where
        T: Eq,
    {
        prefix.len() <= self.it().len() && self.it().iter().zip(prefix).all(|(a, b)| equal(a, b))
    }
    fn min_of_impl(self) -> Option<T>
    where
        T: Ord,
    {
        self.it().walk().min_by(order)
    }
    fn max_of_impl(self) -> Option<T>
    where
        T: Ord,
    {
        self.it().walk().max_by(order)
    }
    fn sorted_(self) -> Array<T>
    where
        T: Ord,
    {
        sorted_by(self.it(), &T::cmp_)
    }
    fn sorted_by_key_<K: Ord>(self, f: &dyn Fn(T) -> K) -> Array<T> {
        sorted_by(self.it(), &|a, b| f(a).cmp_(f(b)))
    }
    fn binary_search_(self, value: T) -> Result<i64, i64>
    where
        T: Ord,
    {
        spend_steps(self.it().len());
        let orders: Vec<Ordering> = self.it().iter().map(|item| order(item, &value)).collect();
        require_consistent(orders.is_sorted());
        let at = orders.partition_point(|order| order.is_lt());
        if orders.get(at) == Some(&Ordering::Equal) {
            Ok(at as i64)
        } else {
            Err(at as i64)
        }
    }
    #[track_caller]
    fn product_(self) -> T
    where
        T: Number,
    {
        let mut total = T::ONE;
        for item in self.it() {
            total = total.mul_(*item);
        }
        total
    }
    fn join_(self, separator: String) -> String
    where
        T: Show,
    {
        let parts: Vec<_> = self.it().walk().map(|item| rt::Shown(item).to_string()).collect();
        rt::text(parts.join(separator))
    }
    fn take_while_(self, f: &dyn Fn(T) -> bool) -> Array<T> {
        collect(self.it().walk().take_while(|item| f(*item)))
    }
    fn try_map_<U, E>(self, f: &dyn Fn(T) -> Result<U, E>) -> Result<Array<U>, E> {
        self.it().walk().map(f).collect::<Result<_, _>>().map(freeze)
    }
    fn for_each_(self, f: &dyn Fn(T)) {
        self.it().walk().for_each(f);
    }
    fn find_map_<U>(self, f: &dyn Fn(T) -> Option<U>) -> Option<U> {
        self.it().walk().find_map(f)
    }
    fn position_(self, f: &dyn Fn(T) -> bool) -> Option<i64> {
        self.it().walk().position(f).map(|at| at as i64)
    }
    fn rposition_(self, f: &dyn Fn(T) -> bool) -> Option<i64> {
        self.it().iter().rposition(|item| f(*item)).map(|at| at as i64)
    }
    fn nth_(self, index: i64) -> Option<T> {
        self.get_(index)
    }
    fn partition_(self, f: &dyn Fn(T) -> bool) -> (Array<T>, Array<T>) {
        let (passed, failed) = self.it().walk().partition(|item| f(*item));
        (freeze(passed), freeze(failed))
    }
    fn partition_point_(self, f: &dyn Fn(T) -> bool) -> i64 {
        spend_steps(self.it().len());
        let fails: Vec<bool> = unspecified(|| self.it().walk().map(|item| !f(item)).collect());
        require_consistent(fails.is_sorted());
        fails.partition_point(|fails| !fails) as i64
    }
    fn reduce_(self, f: &dyn Fn(T, T) -> T) -> Option<T> {
        self.it().walk().reduce(f)
    }
    fn skip_while_(self, f: &dyn Fn(T) -> bool) -> Array<T> {
        collect(self.it().walk().skip_while(|item| f(*item)))
    }
    #[track_caller]
    fn split_at_(self, index: i64) -> (Array<T>, Array<T>) {
        self.it().split_at(checked_index(index, self.it().len(), self.it().len() + 1))
    }
    fn min_by_(self, f: &dyn Fn(T, T) -> Ordering) -> Option<T> {
        self.it().walk().min_by(|a, b| f(*a, *b))
    }
    fn max_by_(self, f: &dyn Fn(T, T) -> Ordering) -> Option<T> {
        self.it().walk().max_by(|a, b| f(*a, *b))
    }
    #[track_caller]
    fn chunks_exact_(self, size: i64) -> Array<Array<T>> {
        require_argument(size > 0);
        collect(self.it().chunks_exact(size as usize))
    }
    fn ends_with_(self, suffix: Array<T>) -> bool
    where
        T: Eq,
    {
        self.rev_().starts_with_(suffix.rev_())
    }
    fn is_sorted_(self) -> bool
    where
        T: Ord,
    {
        self.it().is_sorted_by(|a, b| order(a, b).is_le())
    }

    fn next_(&mut self) -> Option<T> {
        let (first, rest) = self.it().split_first()?;
        *self.it_mut() = rest;
        Some(*first)
    }
    fn next_back_(&mut self) -> Option<T> {
        self.pop_()
    }
    fn append_(&mut self, other: &mut Array<T>) {
        self.extend_(std::mem::take(other));
    }
    #[track_caller]
    fn copy_from_slice_(&mut self, source: Array<T>) {
        require_argument(source.len() == self.it().len());
        *self.it_mut() = source;
    }
    #[track_caller]
    fn rotate_left_(&mut self, count: i64) {
        let count = self.split_at_(count).0.len();
        unshare(self.it_mut()).rotate_left(count);
    }
    #[track_caller]
    fn rotate_right_(&mut self, count: i64) {
        let count = self.split_at_(count).0.len();
        unshare(self.it_mut()).rotate_right(count);
    }
    fn push_(&mut self, value: T) {
        *self.it_mut() = append(self.it(), &[value]);
    }
    fn extend_(&mut self, other: Array<T>) {
        *self.it_mut() = self.concat_(other);
    }
    fn pop_(&mut self) -> Option<T> {
        let (last, rest) = self.it().split_last()?;
        *self.it_mut() = rest;
        Some(*last)
    }
    #[track_caller]
    fn insert_(&mut self, index: i64, value: T) {
        let index = checked_index(index, self.it().len(), self.it().len() + 1);
        change(self.it_mut(), |items| items.insert(index, value));
    }
    #[track_caller]
    fn remove_(&mut self, index: i64) -> T {
        let index = self.it().position(index);
        change(self.it_mut(), |items| items.remove(index))
    }
    #[track_caller]
    fn swap_(&mut self, a: i64, b: i64) {
        let (a, b) = (self.it().position(a), self.it().position(b));
        unshare(self.it_mut()).swap(a, b);
    }
    #[track_caller]
    fn swap_remove_(&mut self, index: i64) -> T {
        let index = self.it().position(index);
        change(self.it_mut(), |items| items.swap_remove(index))
    }
    #[track_caller]
    fn truncate_(&mut self, length: i64) {
        *self.it_mut() = self.take_(checked_length(length) as i64);
    }
    #[track_caller]
    fn resize_(&mut self, length: i64, value: T) {
        let length = checked_length(length);
        reserve::<T>(length);
        change(self.it_mut(), |items| items.resize(length, value));
    }
    #[track_caller]
    fn with_capacity_(count: i64) -> Array<T> {
        checked_length(count);
        &[]
    }
    #[track_caller]
    fn reserve_(&mut self, more: i64) {
        checked_length(more);
    }
    fn shrink_to_fit_(&mut self) {}
    fn clear_(&mut self) {
        *self.it_mut() = &[];
    }
    #[track_caller]
    fn split_off_(&mut self, index: i64) -> Array<T> {
        let index = checked_index(index, self.it().len(), self.it().len() + 1);
        let (head, tail) = self.it().split_at(index);
        *self.it_mut() = head;
        tail
    }
    fn fill_(&mut self, value: T) {
        unshare(self.it_mut()).fill(value);
    }
    fn reverse_(&mut self) {
        unshare(self.it_mut()).reverse();
    }
    fn retain_(&mut self, f: &dyn Fn(T) -> bool) {
        change(self.it_mut(), |items| items.retain(|item| f(*item)));
    }
    fn dedup_(&mut self)
    where
        T: Eq,
    {
        change(self.it_mut(), |items| items.dedup_by(|a, b| equal(a, b)));
    }
    fn sort_(&mut self)
    where
        T: Ord,
    {
        *self.it_mut() = self.sorted_();
    }
    fn par_sort_(&mut self)
    where
        T: Ord,
    {
        self.sort_();
    }
    fn par_update_(&mut self, f: &dyn Fn(&mut T)) {
        change(self.it_mut(), |items| items.iter_mut().for_each(f));
    }
    fn sort_by_(&mut self, f: &dyn Fn(T, T) -> Ordering) {
        *self.it_mut() = sorted_by(self.it(), f);
    }
    fn sort_by_key_<K: Ord>(&mut self, f: &dyn Fn(T) -> K) {
        *self.it_mut() = self.sorted_by_key_(f);
    }
}
