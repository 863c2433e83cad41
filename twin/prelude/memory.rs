// Memory that is written once and never freed.

use rt::process::give_up;
use std::alloc::{alloc, handle_alloc_error, Layout};
use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::{ptr, slice};

/// What every Sprout type is.
pub trait Value: Copy + 'static {}
impl<T: Copy + 'static> Value for T {}

/// The type `!`, which stable Rust lets only a plain function name.
pub type Never = <fn() -> ! as Returns>::Result;
pub trait Returns {
    type Result;
}
impl<R> Returns for fn() -> R {
    type Result = R;
}

/// Lets a trait that only `T` has hold the bodies of its methods.
pub trait Is<T>: Value {
    fn it(&self) -> T;
    fn it_mut(&mut self) -> &mut T;
}

impl<T: Value> Is<T> for T {
    fn it(&self) -> T {
        *self
    }
    fn it_mut(&mut self) -> &mut T {
        self
    }
}

const BUDGET_BYTES: usize = 512 << 20;
// Shorter arrays are copied whole when they grow.
const LEAST_BYTES_WITH_ROOM: usize = 64;

thread_local! {
    static SPENT: Cell<usize> = const { Cell::new(0) };
    // For each buffer with room left: the end of what is in use, and the bytes that follow it.
    static ROOM: RefCell<BTreeMap<*const u8, (*mut u8, usize)>> =
        const { RefCell::new(BTreeMap::new()) };
    static CONSTANTS: RefCell<Vec<(TypeId, &'static dyn Any)>> = const { RefCell::new(Vec::new()) };
}

fn spend(bytes: usize) {
    SPENT.set(SPENT.get().saturating_add(bytes));
    if SPENT.get() > BUDGET_BYTES {
        give_up("the twin copies an array to change it, and has copied too much");
    }
}

/// Counts work that Sprout does not have to do, so that it never shows as a time-out.
pub fn spend_steps(count: usize) {
    spend(count.saturating_mul(16));
}

/// Turns a place into a value of its own.
pub const fn copy<T>(value: T) -> T {
    value
}

pub fn leak<T>(value: T) -> &'static mut T {
    spend(size_of::<T>() + 16);
    Box::leak(Box::new(value))
}

/// A closure as a Sprout function: `F` is its `dyn Fn` type.
pub fn function<F: ?Sized>(closure: Box<F>) -> &'static F {
    spend(size_of_val(&*closure) + 16);
    Box::leak(closure)
}

/// The value of a constant that Rust cannot compute while compiling.
pub fn constant<T: Value, F: FnOnce() -> T + 'static>(compute: F) -> T {
    let key = TypeId::of::<F>();
    let known = CONSTANTS.with_borrow(|all| all.iter().find(|entry| entry.0 == key).copied());
    if let Some(value) = known.and_then(|entry| entry.1.downcast_ref()) {
        return *value;
    }
    let value = compute();
    CONSTANTS.with_borrow_mut(|all| all.push((key, leak(value))));
    value
}

/// A field through which a type holds itself. One also carries the type parameters that its owner
/// does not use, as Rust allows none such.
#[derive(Clone, Copy)]
pub struct Boxed<T: 'static, Unused = ()>(pub &'static T, pub PhantomData<Unused>);

pub fn boxed<T, Unused>(value: T) -> Boxed<T, Unused> {
    Boxed(leak(value), PhantomData)
}

impl<T: Value, Unused> Boxed<T, Unused> {
    pub fn get(self) -> T {
        *self.0
    }

    /// Points this at a new copy, and lends that.
    pub fn unshare(&mut self) -> &mut T {
        let fresh: *mut T = leak(*self.0);
        // SAFETY: only `self` leads to the copy, and `self` is borrowed while the result lives.
        unsafe {
            self.0 = &*fresh;
            &mut *fresh
        }
    }
}

/// Points an array at a new copy of its elements, and lends those.
pub fn unshare<'a, T: Value>(items: &'a mut &'static [T]) -> &'a mut [T] {
    spend(size_of_val(*items) + 16);
    let fresh: *mut [T] = items.to_vec().leak();
    // SAFETY: as in `Boxed::unshare`.
    unsafe {
        *items = &*fresh;
        &mut *fresh
    }
}

pub fn freeze<T>(items: Vec<T>) -> &'static [T] {
    spend(size_of::<T>() * items.capacity() + 16);
    items.leak()
}

/// Makes sure that there is the budget for `count` elements before they are made.
pub fn reserve<T>(count: usize) {
    spend(count.saturating_mul(size_of::<T>().max(1)));
}

/// Writes `more` behind `items` if nothing lies there yet, so that repeated pushes take linear time.
pub fn append<T: Value>(items: &'static [T], more: &[T]) -> &'static [T] {
    if size_of_val(items) < LEAST_BYTES_WITH_ROOM || more.is_empty() {
        reserve::<T>(more.len());
        return if more.is_empty() { items } else { freeze([items, more].concat()) };
    }
    let start = grow(items.as_ptr().cast(), Layout::for_value(items), size_of_val(more));
    // SAFETY: `grow` gives the elements of `items`, followed by room that no slice covers.
    unsafe {
        let start = start.cast::<T>();
        ptr::copy_nonoverlapping(more.as_ptr(), start.add(items.len()), more.len());
        slice::from_raw_parts(start, items.len() + more.len())
    }
}

// Gives the `used` bytes at `start` again, in a buffer where `extra` bytes after them are free.
fn grow(start: *const u8, used: Layout, extra: usize) -> *mut u8 {
    let size = used.size();
    let found = ROOM.with_borrow_mut(|room| room.remove(&start.wrapping_add(size)));
    let (end, spare) = found.filter(|room| room.1 >= extra).unwrap_or_else(|| {
        let capacity = (size + extra) * 3 / 2;
        spend(capacity);
        let layout = Layout::from_size_align(capacity, used.align()).expect("within the budget");
        // SAFETY: the layout is not empty, and has room for the `size` bytes at `start`.
        unsafe {
            let fresh = alloc(layout);
            if fresh.is_null() {
                handle_alloc_error(layout);
            }
            ptr::copy_nonoverlapping(start, fresh, size);
            (fresh.add(size), capacity - size)
        }
    });
    if spare > extra {
        let next = end.wrapping_add(extra);
        ROOM.with_borrow_mut(|room| room.insert(next, (next, spare - extra)));
    }
    end.wrapping_sub(size)
}
