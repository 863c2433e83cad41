// A range as a value. A `for` over a range that is written in place uses Rust's own.

use rt::number::or_overflow;
use rt::process::require_argument;
use rt::walk::{collect, Walk};

/// The values `first + i * step` for `i` in `0..count`, in integers that are wide enough for all.
#[derive(Clone, Copy)]
pub struct Range {
    first: i128,
    step: i128,
    count: i128,
}

pub fn range(start: i64, end: i64, is_inclusive: bool) -> Range {
    let count = i128::from(end) - i128::from(start) + i128::from(is_inclusive);
    Range { first: start.into(), step: 1, count: count.max(0) }
}

#[derive(Clone, Copy)]
pub struct RangeFrom(pub i64);

impl RangeFrom {
    #[track_caller]
    pub fn next_(&mut self) -> Option<i64> {
        let following = or_overflow(self.0.checked_add(1));
        Some(std::mem::replace(&mut self.0, following))
    }
}

impl Walk for Range {
    type Item = i64;
    fn walk(self) -> impl Iterator<Item = i64> {
        (0..self.count).map(move |i| (self.first + i * self.step) as i64)
    }
}

impl Range {
    pub fn rev_(self) -> Range {
        Range { first: self.first + (self.count - 1).max(0) * self.step, step: -self.step, ..self }
    }
    #[track_caller]
    pub fn step_by_(self, n: i64) -> Range {
        require_argument(n > 0);
        let count = (self.count + i128::from(n) - 1) / i128::from(n);
        Range { step: if count > 1 { self.step * i128::from(n) } else { 1 }, count, ..self }
    }
    #[track_caller]
    pub fn len_(self) -> i64 {
        or_overflow(self.count.try_into().ok())
    }
    pub fn contains_(self, value: i64) -> bool {
        let offset = i128::from(value) - self.first;
        offset % self.step == 0 && (0..self.count).contains(&(offset / self.step))
    }
    pub fn to_array_(self) -> rt::Array<i64> {
        collect(self.walk())
    }
    pub fn next_(&mut self) -> Option<i64> {
        let value = self.walk().next()?;
        self.first += self.step;
        self.count -= 1;
        Some(value)
    }
}
