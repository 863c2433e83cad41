// Properties of the library for arrays and ranges, against plain loops and each other.

#include "difftest/generate/properties/general.h"

namespace sprout::difftest::generate {
namespace {

constexpr std::string_view kArrayProperties[] = {
    R"(fn prop_slices<P: Eq>(xs: [P], n: i8) {
let (asked, size) = (n as i64 % 8, xs.len());
let cut = asked.clamp(0, size);
prop_holds(xs[..cut].concat(xs[cut..]) == xs && xs.take(asked) == xs[..=cut - 1]);
prop_holds(xs.skip(asked) == (cut..size).map(|i| xs[i]));
prop_holds(xs.rev() == (0..size).rev().map(|i| xs[i]));
prop_holds(xs.get(asked) == if asked == cut && cut < size { Some(xs[cut]) } else { None });
prop_holds(xs.first() == xs.get(0) && xs.last() == xs.get(size - 1));
})",
    R"(fn prop_groups<P: Eq>(xs: [P], n: u8) {
let (width, size) = (n as i64 % 4 + 1, xs.len());
prop_holds(xs.windows(width) == (width..=size).map(|end| xs[end - width..end]));
prop_holds(xs.chunks(width) == (0..size).step_by(width).map(|at| xs.skip(at).take(width)));
prop_holds(xs.repeat(width) == [xs; width].flatten() && xs.chunks(width).flatten() == xs);
prop_holds(xs.enumerate() == (0..size + width).to_array().zip(xs));
})",
    R"(fn prop_insertion<P: Eq>(source: [P], x: P) {
for at in 0..=source.len() {
let mut xs = source;
xs.insert(at, x);
prop_holds(xs == source[..at].concat([x]).concat(source[at..]));
prop_holds({ let mut ys = xs; (ys.remove(at), ys) } == (x, source));
prop_holds({ let mut ys = xs; (ys.split_off(at), ys) } == (xs[at..], xs[..at]));
prop_holds({ let mut ys = xs; ys.swap(0, at); (ys[0], ys[at]) } == (x, xs[0]));
prop_holds({ let mut ys = xs; (ys.swap_remove(at), ys.get(at)) } == (x, source.skip(at).last()));
}
})",
    R"(fn prop_edits<P: Eq>(source: [P], x: P) {
let size = source.len();
prop_holds({ let mut xs = source; (xs.pop(), xs) } == (source.last(), source.take(size - 1)));
prop_holds({ let mut xs = source; xs.resize(3, x); xs } == source.concat([x; 3]).take(3));
prop_holds({ let mut xs = source; xs.truncate(2); xs.extend(xs); xs } == source.take(2).repeat(2));
prop_holds({ let mut xs = source; xs.fill(x); xs } == [x; size]);
prop_holds({ let mut xs = source; xs.reverse(); xs } == source.rev());
})",
    R"(fn prop_sifting<P: Ord>(source: [P], x: P) {
let xs = source.concat([x]).concat(source.rev());
let (mut less, mut changes) = ([], []);
for y in xs { if y < x { less.push(y); } if changes.last() != Some(y) { changes.push(y); } }
prop_holds(xs.filter(|y| y < x) == less && xs.count(|y| y < x) == less.len());
prop_holds(xs.filter_map(|y| Some(y).filter(|z| z < x)) == less);
prop_holds(xs.flat_map(|y| [y; (y < x) as i64]) == less);
prop_holds({ let mut ys = xs; ys.retain(|y| y < x); ys } == less);
prop_holds({ let mut ys = xs; ys.dedup(); ys } == changes);
})",
    R"(fn prop_finding<P: Ord>(xs: [P], x: P) {
let mut at = 0;
while at < xs.len() && xs[at] < x { at += 1; }
prop_holds(xs.take_while(|y| y < x) == xs[..at] && xs.all(|y| y < x) == (at == xs.len()));
prop_holds(xs.find(|y| y >= x) == xs.get(at) && xs.any(|y| y >= x) == (at < xs.len()));
prop_holds(xs.position(|y| y >= x) == xs.get(at).map(|_| at));
prop_holds(xs.find_map(|y| if y < x { None } else { Some(y) }) == xs.get(at));
prop_holds(xs.try_map(|y| if y < x { Ok(y) } else { Err(y) }) == xs.get(at).map_or(Ok(xs), Err));
prop_holds(xs.contains(x) == xs.any(|y| y == x) && xs.concat([x]).rev().contains(x));
})",
    R"(fn prop_least<P: Ord>(keys: [P]) {
let pairs = keys.repeat(2).enumerate();
let least = pairs.find(|(_, key)| keys.all(|other| key <= other));
let greatest = pairs.rev().find(|(_, key)| keys.all(|other| key >= other));
prop_holds(pairs.min_by_key(|pair| pair.1) == least && pairs.max_by_key(|pair| pair.1) == greatest);
prop_holds(keys.min() == least.map(|pair| pair.1) && keys.max() == greatest.map(|pair| pair.1));
})",
    R"(fn prop_sorting<P: Ord>(keys: [P], x: P) {
let xs = keys.concat([x]).concat(keys);
let sorted = xs.sorted();
let below = |y: P| xs.count(|z| z < y);
prop_holds(sorted.len() == xs.len() && (1..xs.len()).all(|i| sorted[i - 1] <= sorted[i]));
prop_holds(xs.all(|y| sorted.binary_search(y) == Ok(below(y))));
prop_holds(sorted.filter(|y| y != x).binary_search(x) == Err(below(x)));
})",
    R"(fn prop_totals(xs: [Z]) {
let small = xs.take(4).map(|x| x % 3);
prop_holds(small.sum() == small.fold(0, |sum, x| sum + x));
prop_holds(small.product() == small.fold(1, |product, x| product * x));
prop_holds(xs.concat([0]).join("; ") == xs.fold("", |text, x| format!("{text}{x}; ")) + "0");
})",
    R"(fn prop_range(a: i8, b: i8) {
let (start, end, step) = (a as i64 % 9, b as i64 % 9, b as i64 & 3 | 1);
let all = (-9..9).filter(|i| start <= i && i < end && (i - start) % step == 0);
let range = (start..end).step_by(step);
prop_holds(range.to_array() == all && range.rev().to_array() == all.rev());
prop_holds((-9..9).filter(|i| range.contains(i)) == all);
prop_holds(range.len() == all.len() && range.sum() == all.sum());
prop_holds(range.max_by_key(|i| i % 2) == all.max_by_key(|i| i % 2));
prop_holds({ let mut rest = range; (rest.next(), rest.to_array()) } == (all.first(), all.skip(1)));
})",
};

}  // namespace

PropertyTexts arrayProperties() { return kArrayProperties; }

}  // namespace sprout::difftest::generate
