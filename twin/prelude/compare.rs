// Equality, order and hashing.

use rt::memory::{spend_steps, Boxed, Is, Value};
use rt::prelude::String;
use rt::process::{give_up, is_unspecified, require_argument, unspecified};
use rt::Array;
use std::cmp::Ordering;

pub trait Eq: Value {
    fn eq_(self, other: Self) -> bool;
}

pub trait Ord: Eq {
    fn cmp_(self, other: Self) -> Ordering;

    fn min_(self, other: Self) -> Self {
        std::cmp::min_by(self, other, order)
    }
    fn max_(self, other: Self) -> Self {
        std::cmp::max_by(self, other, order)
    }
    #[track_caller]
    fn clamp_(self, low: Self, high: Self) -> Self {
        require_argument(order(&low, &high).is_le());
        match (order(&self, &low), order(&self, &high)) {
            (Ordering::Less, _) => low,
            (_, Ordering::Greater) => high,
            _ => self,
        }
    }
    /// What `<` and its like go by. Only floats differ from `cmp`.
    fn operator_order(self, other: Self) -> Option<Ordering> {
        Some(self.cmp_(other))
    }
    /// Of two values that `cmp` calls equal: whether no program could tell them apart.
    fn is_identical(self, _other: Self) -> bool {
        false
    }
}

pub trait Hash: Eq {
    fn hash_(self) -> u64;
}

pub fn eq<T: Eq>(a: T, b: T) -> bool {
    a.eq_(b)
}

pub fn ne<T: Eq>(a: T, b: T) -> bool {
    !a.eq_(b)
}

pub fn lt<T: Ord>(a: T, b: T) -> bool {
    a.operator_order(b).is_some_and(Ordering::is_lt)
}

pub fn le<T: Ord>(a: T, b: T) -> bool {
    a.operator_order(b).is_some_and(Ordering::is_le)
}

pub fn gt<T: Ord>(a: T, b: T) -> bool {
    a.operator_order(b).is_some_and(Ordering::is_gt)
}

pub fn ge<T: Ord>(a: T, b: T) -> bool {
    a.operator_order(b).is_some_and(Ordering::is_ge)
}

pub fn require_consistent(is_consistent: bool) {
    if !is_consistent {
        give_up("an `eq`, `cmp` or `hash` is inconsistent, so the result is not specified");
    }
}

/// `eq` as the library uses it, which may be either way round.
pub fn equal<T: Eq>(a: &T, b: &T) -> bool {
    let (forward, backward) = unspecified(|| (T::eq_(*a, *b), T::eq_(*b, *a)));
    require_consistent(forward == backward);
    forward
}

/// Likewise for `cmp`.
pub fn order<T: Ord>(a: &T, b: &T) -> Ordering {
    order_by(*a, *b, &T::cmp_)
}

fn order_by<T: Value>(a: T, b: T, compare: &dyn Fn(T, T) -> Ordering) -> Ordering {
    let (forward, backward) = unspecified(|| (compare(a, b), compare(b, a)));
    require_consistent(forward == backward.reverse());
    forward
}

/// A stable sort, which makes sure that no other could have given another result.
pub fn sorted_by<T: Value>(items: Array<T>, compare: &dyn Fn(T, T) -> Ordering) -> Array<T> {
    let positions = sorted_positions(items.len(), &|i, j| order_by(items[i], items[j], compare));
    rt::memory::freeze(positions.into_iter().map(|i| items[i]).collect())
}

// Rust's sort is slow to compile, so one instance of it serves every type.
fn sorted_positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    const NEIGHBOURS_CHECKED: usize = 16;
    spend_steps(count * NEIGHBOURS_CHECKED);
    let mut positions: Vec<usize> = (0..count).collect();
    unspecified(|| positions.sort_by(|i, j| compare(*i, *j)));
    for (at, &first) in positions.iter().enumerate() {
        let mut so_far = Ordering::Equal;
        for &later in positions[at + 1..].iter().take(NEIGHBOURS_CHECKED) {
            let next = compare(first, later);
            require_consistent(next <= so_far);
            so_far = next;
        }
    }
    positions
}

/// One step of a standard hash, whose value a program must not see: Sprout's is its own.
pub fn mix_hash(state: u64, part: u64) -> u64 {
    if !is_unspecified() {
        give_up("it uses the value of a standard hash, which is not specified");
    }
    (state.rotate_left(5) ^ part).wrapping_mul(0x517c_c1b7_2722_0a95)
}

/// `a.hash() == b.hash()`, which is specified for equal values.
pub fn same_hash<T: Hash>(a: T, b: T) -> bool {
    if equal(&a, &b) {
        require_consistent(unspecified(|| a.hash_() == b.hash_()));
        return true;
    }
    a.hash_() == b.hash_()
}

macro_rules! compare_as_rust {
    ($($whole:ty)*) => {$(
        impl Eq for $whole {
            fn eq_(self, other: Self) -> bool {
                self == other
            }
        }
        impl Ord for $whole {
            fn cmp_(self, other: Self) -> Ordering {
                std::cmp::Ord::cmp(&self, &other)
            }
            fn is_identical(self, _other: Self) -> bool {
                true
            }
        }
    )*};
}
compare_as_rust!(i8 i16 i32 i64 u8 u16 u32 u64 bool char String);

macro_rules! hash_scalars {
    ($($scalar:ty)*) => {$(
        impl Hash for $scalar {
            fn hash_(self) -> u64 {
                mix_hash(0, self as u64)
            }
        }
    )*};
}
hash_scalars!(i8 i16 i32 i64 u8 u16 u32 u64 bool char);

macro_rules! compare_floats {
    ($($float:ty)*) => {$(
        impl Eq for $float {
            fn eq_(self, other: Self) -> bool {
                self == other
            }
        }
        impl Ord for $float {
            fn cmp_(self, other: Self) -> Ordering {
                self.partial_cmp(&other).unwrap_or(self.is_nan().cmp(&other.is_nan()))
            }
            fn operator_order(self, other: Self) -> Option<Ordering> {
                self.partial_cmp(&other)
            }
            fn is_identical(self, other: Self) -> bool {
                self.to_bits() == other.to_bits()
            }
        }
    )*};
}
compare_floats!(f32 f64);

impl Hash for String {
    fn hash_(self) -> u64 {
        self.as_bytes().hash_()
    }
}

impl<T: Eq> Eq for Array<T> {
    fn eq_(self, other: Self) -> bool {
        self.len() == other.len() && self.iter().zip(other).all(|(a, b)| T::eq_(*a, *b))
    }
}

impl<T: Ord> Ord for Array<T> {
    fn cmp_(self, other: Self) -> Ordering {
        let mut orders = self.iter().zip(other).map(|(a, b)| T::cmp_(*a, *b));
        orders.find(|order| order.is_ne()).unwrap_or(self.len().cmp(&other.len()))
    }
    fn is_identical(self, other: Self) -> bool {
        self.iter().zip(other).all(|(a, b)| T::is_identical(*a, *b))
    }
}

impl<T: Hash> Hash for Array<T> {
    fn hash_(self) -> u64 {
        self.iter().fold(mix_hash(0, 0), |state, item| mix_hash(state, T::hash_(*item)))
    }
}

impl<T: Eq, U: Value> Eq for Boxed<T, U> {
    fn eq_(self, other: Self) -> bool {
        T::eq_(*self.0, *other.0)
    }
}

impl<T: Ord, U: Value> Ord for Boxed<T, U> {
    fn cmp_(self, other: Self) -> Ordering {
        T::cmp_(*self.0, *other.0)
    }
    fn is_identical(self, other: Self) -> bool {
        T::is_identical(*self.0, *other.0)
    }
}

impl<T: Hash, U: Value> Hash for Boxed<T, U> {
    fn hash_(self) -> u64 {
        T::hash_(*self.0)
    }
}

impl OrderingMethods for Ordering {}
pub trait OrderingMethods: Is<Ordering> {
    fn is_eq_(self) -> bool {
        self.it().is_eq()
    }
    fn is_ne_(self) -> bool {
        self.it().is_ne()
    }
    fn is_lt_(self) -> bool {
        self.it().is_lt()
    }
    fn is_le_(self) -> bool {
        self.it().is_le()
    }
    fn is_gt_(self) -> bool {
        self.it().is_gt()
    }
    fn is_ge_(self) -> bool {
        self.it().is_ge()
    }
    fn reverse_(self) -> Ordering {
        self.it().reverse()
    }
    fn then_(self, other: Ordering) -> Ordering {
        self.it().then(other)
    }
    fn then_with_(self, f: &dyn Fn() -> Ordering) -> Ordering {
        self.it().then_with(f)
    }
}
