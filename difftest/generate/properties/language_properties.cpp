// Properties of the language: copies, places, control flow, layout and generics.

#include "difftest/generate/properties/general.h"

namespace sprout::difftest::generate {
namespace {

constexpr std::string_view kLanguageProperties[] = {
    R"(fn prop_copy<P: Eq>(a: P, b: P) {
let mut grid = [[a; 2]; 2];
let copy = grid;
grid[0][1] = b;
grid[1].push(b);
prop_holds(copy == [[a, a], [a, a]] && grid == [[a, b], [a, a, b]]);
})",
    R"(fn prop_text_copy(text: String, letter: char) {
let mut longer = text + "-";
let copy = longer;
longer.push(letter);
longer += longer;
prop_holds(copy.len() == text.len() + 1 && longer == format!("{copy}{letter}{copy}{letter}"));
})",
    R"(fn prop_assignment_order(n: i64) {
let (mut i, mut xs) = (0, [n, n]);
xs[i] ^= { i = 1; 5 };
(i, xs[i]) = (0, i);
let mut pair = (n, xs);
(pair.0, pair.1[0], xs[1]) = (pair.1[0], pair.0, pair.0);
prop_holds(xs == [1, n] && pair == (1, [n, n ^ 5]));
})",
    R"(fn prop_lending<P: Eq>(a: P, b: P) {
let put = |target: &mut [P], old: [P]| { target[0] = b; old };
let mut xs = [a];
let old = put(&mut xs, xs);
prop_holds(old == [a] && xs == [b]);
})",
    R"(fn prop_lent_parts<P: Eq>(a: P, b: P) {
let mut rows = [Some((a, [a])), None];
let copy = rows;
for row in &mut rows { if let Some((x, [y])) = &mut row { (x, y) = (b, b); } }
prop_holds(rows == [Some((b, [b])), None] && copy == [Some((a, [a])), None]);
})",
    R"(fn prop_capture<P: Eq>(a: P, b: P) {
let mut xs = [a];
let early = || { let mut ys = xs; ys.push(b); ys };
xs[0] = b;
prop_holds(early() == [a, b] && early() == [a, b] && xs == [b]);
})",
    R"(fn prop_nesting<P: Ord>(a: P) {
let all = black_box([None, Some(None), Some(Some(None)), Some(Some(Some(a)))]);
for i in 1..4 {
prop_holds(all[i - 1] < all[i] && all[i - 1] != all[i]);
}
})",
    R"(fn prop_fields<P: Eq>(a: P, b: I) {
let mut row = black_box((1u8, a, 2u32, b, true, 3u16));
(row.1, row.3) = (a, b);
prop_holds(row == (1, a, 2, b, true, 3) && matches!(row, (1, _, 2, .., true, 3)));
})",
    R"(fn prop_widening(a: I, b: bool) {
enum Side { Left, Right }
let row = black_box((255u8, if b { Side::Right } else { Side::Left }, b, a, 255u8));
prop_holds(black_box((row.1 as i64, row.2 as u64, row.3 as i64)) == (b as i64, b as u64, a as i64));
prop_holds(matches!((row.1 as i64, row.2 as u32), (0, 0) | (1, 1)));
})",
    R"(fn prop_size<P>(_: P) {
let (size, alignment) = (std::mem::size_of::<P>(), std::mem::align_of::<P>());
prop_holds(alignment.count_ones() == 1 && std::mem::stride_of::<P>() % alignment == 0);
prop_holds(std::mem::size_of::<(P, P)>() >= 2 * size && std::mem::size_of::<Option<P>>() >= size);
})",
    R"(fn prop_extremes<P: Ord + Hash>(a: P, b: P) {
let (low, high) = if b < a { (b, a) } else { (a, b) };
prop_holds(a.min(b) == low && a.max(b) == high && a.clamp(low, low) == low);
prop_holds(a.cmp(b).reverse() == Reverse(a).cmp(Reverse(b)) && (a != b || a.hash() == b.hash()));
prop_holds(a.cmp(b).then(Ordering::Less) == (a, 0).cmp((b, 1)));
prop_holds(a.cmp(b).then_with(|| Ordering::Greater) == (a, 1).cmp((b, 0)));
})",
    R"(fn prop_arms<P: Eq>(a: P, b: P) {
let found = match [a, b, a] {
[_, _] | [] => [],
[x, rest @ ..] | [rest @ .., x, _] if x == b => rest,
[..] => [],
};
prop_holds(found == if a == b { [b, a] } else { [a] });
})",
    R"(fn prop_subject<P: Eq>(a: P, b: P) {
let mut held = Some([a]);
let found = match held { _ if { held = None; false } => [b, b], Some(xs) => xs, None => [] };
prop_holds(found == [a] && held == None);
})",
    R"(fn prop_loops(n: i64) {
let (count, mut total) = (n & 7, 0);
for i in 0..=count { if i == 2 { continue; } total += i; }
for i in (0..count).rev() { total -= i; }
prop_holds(total == count - if count >= 2 { 2 } else { 0 });
})",
    R"(fn prop_ranges(start: i64, n: u8) {
let (last, step) = (start.saturating_add(n as i64 % 9), n as i64 % 4 + 1);
let (mut seen, mut stepped) = ([], []);
for i in start..=last { seen.push(i); }
for i in (start..=last).rev().step_by(step) { stepped.push(i); }
prop_holds(seen.len() == last - start + 1 && stepped == seen.rev().chunks(step).map(|c| c[0]));
})",
    R"(fn prop_labels(n: i64) {
let mut trail = [];
let end = 'l1: loop {
'l2: for i in 0..3 {
for j in 0..3 { trail.push(j); if j == i { continue 'l2; } if j + n % 2 > 0 { break 'l1 i; } }
}
break 9;
};
prop_holds((end, trail.len()) == [(9, 6), (2, 5), (1, 2)][n % 2 + 1]);
})",
    R"(fn prop_walk<P: Eq>(source: [P]) {
let (mut xs, mut seen) = (source, source[..0]);
for (i, x) in xs.enumerate() { xs.clear(); seen.insert(i, x); }
for (x, y) in source.rev().zip(source.skip(1)) { xs.push(x); }
prop_holds(seen == source && xs == source.skip(1).rev());
})",
    R"(fn prop_short_circuit(a: bool, b: bool) {
let mut calls = 0;
let both = a && { calls += 1; b };
let either = a || { calls += 2; b };
prop_holds(calls == 2 - a as i64 && both == (a & b) && either == (a | b));
})",
    R"(fn prop_question<P: Eq>(a: Option<P>, b: Result<i8, P>) {
let paired = || -> Option<(i8, P)> { Some((1, a?)) };
let halved = || -> Result<i8, P> { Ok(b? / 2) };
prop_holds(paired() == match a { Some(x) => Some((1, x)), None => None });
prop_holds(halved() == match b { Ok(n) => Ok(n / 2), Err(e) => Err(e) });
})",
    R"(fn prop_twin(a: i64, b: u8) {
fn second<T, U>(_: T, u: U) -> U { u }
fn second_byte(_: i64, u: u8) -> u8 { u }
prop_holds(second(a, b) == second_byte(a, b) && second(b, a) == a);
})",
    R"(fn prop_dispatch<P>(a: P) {
trait Rank { fn rank(self) -> i64 { 1 } fn twice(self) -> i64 { 2 * self.rank() } }
impl Rank for u8 {}
impl Rank for i8 { fn rank(self) -> i64 { 3 } }
impl<T: Rank, U> Rank for (T, U) { fn rank(self) -> i64 { 10 + self.0.twice() } }
prop_holds((0u8, a).rank() == 12 && ((0i8, a), a).twice() == 84);
})",
    R"(fn prop_cell<P: Eq>(a: P, b: P) {
let cell = Cell::new([a]);
let (copy, before) = (cell, cell.get());
copy.update(|items| items.push(b));
let between = cell.replace([b]);
prop_holds(before == [a] && between == [a, b] && copy.get() == [b]);
})",
    R"(fn prop_option<P: Eq>(a: Option<P>, b: P) {
let (found, value) = match a { Some(x) => (true, x), None => (false, b) };
prop_holds(a.is_some() == found && a.is_none() != found && a.is_some_and(|x| x == value) == found);
prop_holds((a.unwrap_or(b), a.unwrap_or_else(|| b), a.map_or(b, |x| x)) == (value, value, value));
prop_holds(a.or(Some(b)) == Some(value) && a.or_else(|| Some(b)) == Some(value));
prop_holds(a.filter(|x| x != b) == a.and_then(|x| if x == b { None } else { Some(x) }));
prop_holds(a.ok_or(1) == a.ok_or_else(|| 1) && a.ok_or(1).ok() == a);
prop_holds({ let mut held = a; (held.take(), held) } == (a, None));
})",
    R"(fn prop_result<P: Eq>(a: Result<P, u8>, b: P) {
let (value, error) = match a { Ok(x) => (x, None), Err(e) => (b, Some(e)) };
prop_holds(a.is_ok() == (error == None) && a.is_err() != a.is_ok() && a.err() == error);
prop_holds(a.unwrap_or(b) == value && a.unwrap_or_else(|_| b) == value);
prop_holds(a.map(|x| [x]) == a.and_then(|x| Ok([x])));
prop_holds(a.map_err(|e| !e).err() == error.map(|e| !e));
})",
};

}  // namespace

PropertyTexts languageProperties() { return kLanguageProperties; }

}  // namespace sprout::difftest::generate
