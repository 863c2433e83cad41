// Laws: functions that check what must hold for any arguments. A fault in the frontend, the
// runtime or the library misleads both engines alike, and only these can see it.

#include "difftest/generate/recipe.h"

namespace sprout::difftest::generate {
namespace {

constexpr Helper kLaws[] = {
    {"law_copy(", R"(fn law_copy<T: Eq>(a: T, b: T) {
let mut grid = [[a; 2]; 2];
let copy = grid;
grid[0][1] = b;
grid[1].push(b);
require copy == [[a, a], [a, a]] && grid == [[a, b], [a, a, b]]
})"},
    {"law_text_copy(", R"(fn law_text_copy(text: String, letter: char) {
let mut longer = text + "-";
let copy = longer;
longer.push(letter);
require copy.len() == text.len() + 1 && longer.pop() == Some(letter) && longer == copy
})"},
    {"law_operand_order(", R"(fn law_operand_order<T: Eq>(a: T, b: T) {
let mut v = a;
let seen = (v, replace(&mut v, b), v);
let mut xs = [a];
require seen == (a, a, b) && xs[{ xs = [b]; 0 }] == a
})"},
    {"law_assignment_order(", R"(fn law_assignment_order(n: i64) {
let (mut i, mut xs) = (0, [n, n]);
xs[i] ^= { i = 1; 5 };
(i, xs[i]) = (0, i);
require xs == [1, n ^ 5]
})"},
    {"law_lending(", R"(fn law_lending<T: Eq>(a: T, b: T) {
let put = |target: &mut [T], old: [T]| { target[0] = b; old };
let mut xs = [a];
require put(&mut xs, xs) == [a] && xs == [b]
})"},
    {"law_capture(", R"(fn law_capture<T: Eq>(a: T, b: T) {
let mut xs = [a];
let early = || { let mut ys = xs; ys.push(b); ys };
xs[0] = b;
require early() == [a, b] && early() == [a, b] && xs == [b]
})"},
    {"law_nesting(", R"(fn law_nesting<T: Ord>(a: T) {
let all = black_box([None, Some(None), Some(Some(None)), Some(Some(Some(a)))]);
for i in 1..4 {
require all[i - 1] < all[i] && all[i - 1] != all[i]
}
})"},
    {"law_fields(", R"(fn law_fields<T: Eq, U: Eq>(a: T, b: U) {
let mut row = black_box((1u8, a, 2u32, b, true, 3u16));
(row.1, row.3) = (a, b);
require row == (1, a, 2, b, true, 3) && matches!(row, (1, _, 2, .., true, 3))
})"},
    {"law_order(", R"(fn law_order<T: Ord>(a: T, b: T) {
require a.cmp(b) == b.cmp(a).reverse() && (a < b) == !(a >= b) && (a <= b) == (b >= a)
require (a == b) == (a.cmp(b) == Ordering::Equal) && (a, b).cmp((b, a)) == a.cmp(b)
})"},
    {"law_arms(", R"(fn law_arms<T: Eq>(a: T, b: T) {
let found = match [a, b, a] {
[_, _] | [] => 0,
[x, _, _] | [_, x, _] if x == b => 1,
[..] => 2,
};
require found == 1
})"},
    {"law_loops(", R"(fn law_loops(n: i64) {
let (count, mut total) = (n & 7, 0);
for i in 0..=count { if i == 2 { continue; } total += i; }
for i in (0..count).rev() { total -= i; }
require total == count - if count >= 2 { 2 } else { 0 }
})"},
    {"law_walk(", R"(fn law_walk<T: Eq>(source: [T]) {
let (mut xs, mut seen) = (source, source[..0]);
for (i, x) in xs.enumerate() { xs.clear(); seen.insert(i, x); }
require seen == source
})"},
    {"law_short_circuit(", R"(fn law_short_circuit(a: bool, b: bool) {
let mut calls = 0;
let both = a && { calls += 1; b };
let either = a || { calls += 2; b };
require calls == 2 - a as i64 && both == (a & b) && either == (a | b)
})"},
    {"law_question(", R"(fn law_question<T: Eq>(a: Option<T>, b: T) {
let paired = || -> Option<(T, T)> { Some((b, a?)) };
require paired() == match a { Some(x) => Some((b, x)), None => None }
})"},
    {"law_twin(", R"(fn law_twin(a: i64, b: u8) {
fn second<T, U>(_: T, u: U) -> U { u }
fn second_byte(_: i64, u: u8) -> u8 { u }
require second(a, b) == second_byte(a, b) && second(b, a) == a
})"},
    {"law_digits(", R"(fn law_digits<T: Show + Eq + Parse>(n: T) {
require n.show().parse::<T>() == Ok(n) && format!("{n:>24}").trim() == n.to_string()
})"},
    {"law_sort(", R"(fn law_sort<T: Ord>(a: [T], b: [T]) {
let (xs, ys) = (a.concat(b), b.concat(a).sorted());
require xs.sorted() == ys && ys.len() == xs.len() && ys.windows(2).all(|w| w[0] <= w[1])
})"},
    {"law_slices(", R"(fn law_slices<T: Eq>(xs: [T], n: i64) {
let cut = (n & 7).min(xs.len());
require xs[..cut].concat(xs[cut..]) == xs && xs.rev().rev() == xs && xs.take(cut) == xs[0..cut]
})"},
    {"law_array_edits(", R"(fn law_array_edits<T: Eq>(source: [T], x: T) {
let mut xs = [x].concat(source);
xs.insert(1, x);
xs.extend(source);
let tail = xs.split_off(source.len() + 2);
require tail == source && xs.remove(0) == x && xs[1..] == source && xs.swap_remove(0) == x
})"},
    {"law_array_walks(", R"(fn law_array_walks<T: Eq>(xs: [T], x: T) {
let same = xs.filter(|y| y == x);
require same == [x; xs.count(|y| y == x)] && xs.contains(x) == xs.position(|y| y == x).is_some()
require xs.flat_map(|y| [y]) == xs.fold(xs[..0], |ys, y| ys.concat([y])) && xs.chunks(2).flatten() == xs
})"},
    {"law_text(", R"(fn law_text(a: String, b: String) {
let both = a + "|" + b;
require both.split("|") == [a, b] && both.find("|") == Some(a.len()) && both.ends_with(b)
require String::from_chars(a.chars()) == a && both.replace("|", "") == [a, b].join("")
})"},
    {"law_padding(", R"(fn law_padding(text: String, n: i64) {
let (width, size) = (n & 15, text.chars().len());
require format!("{text:*>width$}") == "*".repeat((width - size).max(0)) + text
require i64::from_str_radix(format!("{:x}", n & 0xfff), 16) == Ok(n & 4095)
})"},
    {"law_division(", R"(fn law_division(n: i64, by: i64) {
let d = by % 100 | 1;
let a = n / 2;
require a / d * d + a % d == a && a.div_euclid(d) * d + a.rem_euclid(d) == a && a.rem_euclid(d) >= 0
})"},
    {"law_bits(", R"(fn law_bits(n: u32, by: i64) {
require n.rotate_left(by).rotate_right(by % 32) == n && n.count_ones() + (!n).count_ones() == 32
require n.saturating_add(!n).checked_add(1) == None && n.wrapping_sub(7).wrapping_add(7) == n
})"},
    {"law_float_text(", R"(fn law_float_text(x: f64) {
require x.show().parse::<f64>().map(|back| back.to_bits()) == Ok(x.to_bits())
})"},
    {"law_cell(", R"(fn law_cell<T: Eq>(a: T, b: T) {
let cell = Cell::new(a);
let (copy, before) = (cell, cell.get());
require copy.replace(b) == a && cell.get() == b && before == a
})"},
    {"law_deque(", R"(fn law_deque<T: Eq>(xs: [T], x: T) {
let mut queue = Deque::from([x]);
for y in xs { queue.push_front(y); queue.push_back(y); }
require queue.to_array() == xs.rev().concat([x]).concat(xs) && queue.back() == queue.pop_front()
})"},
    {"law_heap(", R"(fn law_heap<T: Ord>(xs: [T], x: T) {
let mut heap = BinaryHeap::new();
for y in xs.concat([x]) { heap.push(y); }
require xs.concat([x]).sorted().rev().all({ let rest = Cell::new(heap); |y| rest.update(|h| h.pop()) == Some(y) })
})"},
    {"law_map(", R"(fn law_map<T: Hash>(keys: [T]) {
let mut map = Map::new();
for (i, key) in keys.enumerate() { map[key] = i; }
require keys.all(|key| keys[map[key]] == key) && map.keys() == Set::from(keys).to_array()
})"},
    {"law_json(", R"(fn law_json<T: Json>(value: T) {
let text = std::json::encode(value);
require std::json::decode::<T>(text).map(|back| std::json::encode(back)) == Ok(text)
})"},
};

Recipes makeLawRecipes() {
  Recipes recipes;
  addRecipes(recipes, Feature::Core,
             {
                 {1, "()", "law_copy($v(P), $v(P))"},
                 {1, "()", "law_text_copy($v(String), $v(char))"},
                 {1, "()", "law_operand_order($v(P), $v(P))"},
                 {1, "()", "law_assignment_order($v(i64))"},
                 {1, "()", "law_lending($v(P), $v(P))"},
                 {1, "()", "law_capture($v(P), $v(P))"},
                 {1, "()", "law_nesting($v(P))"},
                 {1, "()", "law_fields($v(P), $v(I))"},
                 {1, "()", "law_order($v(P), $v(P))"},
                 {1, "()", "law_arms($v(P), $v(P))"},
                 {1, "()", "law_loops($v(i64))"},
                 {1, "()", "law_walk($v([P]))"},
                 {1, "()", "law_short_circuit($v(bool), $v(bool))"},
                 {1, "()", "law_question($v(Option<P>), $v(P))"},
                 {1, "()", "law_twin($v(i64), $v(u8))"},
                 {1, "()", "law_digits($v(I))"},
                 {1, "()", "law_sort($v([P]), $v([P]))"},
                 {1, "()", "law_slices($v([P]), $v(i64))"},
                 {1, "()", "law_array_edits($v([P]), $v(P))"},
                 {1, "()", "law_array_walks($v([P]), $v(P))"},
                 {1, "()", "law_text($v(String), $v(String))"},
                 {1, "()", "law_padding($v(String), $v(i64))"},
                 {1, "()", "law_division($e(i64), $v(i64))"},
                 {1, "()", "law_bits($e(u32), $v(i64))"},
                 {1, "()", "law_float_text($v(f64))"},
                 {1, "()", "law_cell($v(P), $v(P))"},
             });
  addRecipes(recipes, Feature::Collections,
             {
                 {10, "()", "law_map($v([P]))"},
                 {5, "()", "law_deque($v([P]), $v(P))"},
                 {5, "()", "law_heap($v([P]), $v(P))"},
             });
  addRecipes(recipes, Feature::Json, {{40, "()", "law_json($v(P))"}});
  return recipes;
}

}  // namespace

const Recipes& lawRecipes() {
  static const Recipes kRecipes = makeLawRecipes();
  return kRecipes;
}

std::span<const Helper> lawHelpers() { return kLaws; }

}  // namespace sprout::difftest::generate
