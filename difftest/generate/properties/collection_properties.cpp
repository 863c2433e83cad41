// Properties of the collections against arrays, and of all that long input takes another way
// through.

#include "difftest/generate/properties/general.h"

namespace sprout::difftest::generate {
namespace {

constexpr std::string_view kCollectionProperties[] = {
    R"(fn prop_map<P: Hash>(keys: [P], plan: u16) {
let (mut map, mut pairs) = (Map::new(), keys.zip([0; 0]));
for (i, key) in keys.repeat(3).enumerate() {
let at = pairs.position(|(other, _)| other == key);
let (old, removes) = (at.map(|at| pairs[at].1), plan >> (i & 15) & 1 == 1);
let had = if removes { map.remove(key) } else { map.insert(key, i) };
if let Some(at) = at { pairs.remove(at); }
if !removes { pairs.insert(at.unwrap_or(pairs.len()), (key, i)); }
prop_holds(had == old && map.entries() == pairs && map.contains_key(key) != removes);
}
prop_holds({ let mut seen = []; for pair in map { seen.push(pair); } seen } == pairs);
let calls = Cell::new(0);
map.retain(|_, _| calls.replace(calls.get() + 1) > 0);
prop_holds(calls.get() == pairs.len() && map.entries() == pairs.skip(1));
})",
    R"(fn prop_tally<P: Hash>(keys: [P], others: [P]) {
let mut counts = Map::new();
for key in keys { counts.update(key, 0, |n| n += 1); }
let mut common = counts;
common.retain(|key, _| others.contains(key));
prop_holds(keys.all(|key| counts[key] == keys.count(|other| other == key)));
prop_holds(common.keys() == counts.keys().filter(|key| others.contains(key)));
prop_holds((common == counts) == (common.len() == counts.len()));
prop_holds(Map::from(counts.entries().rev()) == counts);
})",
    R"(fn prop_set<P: Hash>(xs: [P], ys: [P]) {
let (a, b) = (Set::from(xs), Set::from(ys));
let firsts = xs.fold(xs[..0], |seen, x| if seen.contains(x) { seen } else { seen.concat([x]) });
prop_holds(a.to_array() == firsts && a.union(b).to_array() == Set::from(xs.concat(ys)).to_array());
prop_holds(a.intersection(b).to_array() == firsts.filter(|x| ys.contains(x)));
prop_holds(a.difference(b).to_array() == firsts.filter(|x| !ys.contains(x)));
let (mut rest, mut seen) = (a, []);
for y in ys { rest.remove(y); }
for x in rest { seen.push(x); }
prop_holds(seen == a.difference(b).to_array());
prop_holds((a == b) == (xs.all(|x| ys.contains(x)) && ys.all(|y| xs.contains(y))));
})",
    R"(fn prop_deque<P: Eq>(source: [P], plan: u32) {
let (mut queue, mut xs) = (Deque::from(source), source);
for (i, x) in source.repeat(5).enumerate() {
match (plan as i64 >> i % 29) + i / 2 & 7 {
0 => { queue.pop_front(); xs = xs.skip(1); }
1 => { queue.pop_back(); xs.pop(); }
2..=4 => { queue.push_front(x); xs.insert(0, x); }
_ => { queue.push_back(x); xs.push(x); }
}
prop_holds(queue.to_array() == xs && (queue.front(), queue.back()) == (xs.first(), xs.last()));
prop_holds(queue.get(i % 7) == xs.get(i % 7) && queue == Deque::from(xs));
}
})",
    R"(fn prop_heap<P: Ord>(source: [P], more: [P]) {
let (mut heap, mut xs) = (BinaryHeap::new(), source.concat(more).concat(source));
for x in xs { heap.push(x); }
while let Some(top) = heap.pop() {
prop_holds(Some(top) == xs.max() && heap.len() == xs.len() - 1);
xs.remove(xs.position(|x| x == top).unwrap_or(0));
}
})",
};

constexpr std::string_view kBulkProperties[] = {
    R"(fn prop_long_sort(seed: N) {
let n = seed as u8 as i64;
let xs = (0..30 + n).map(|i| if i % 9 == 0 { seed } else { (i * i * (n + 3) % 101 - 50) as N });
let sorted = xs.sorted();
prop_holds((1..xs.len()).all(|i| sorted[i - 1].cmp(sorted[i]) != Ordering::Greater));
prop_holds(sorted.map(|x| x as u8 as i64).sum() == xs.map(|x| x as u8 as i64).sum());
})",
    R"(fn prop_stable_sort(n: u8) {
let pairs = (0..30 + n as i64).map(|i| ((i * i * (n as i64 + 3) % 23 - 9) as i16, i));
let sorted = (-9..14).flat_map(|key| pairs.filter(|pair| pair.0 == key as i16));
prop_holds(pairs.rev().sorted() == sorted && pairs.sorted_by_key(|pair| pair.0) == sorted);
prop_holds({ let mut xs = pairs; xs.sort_by(|a, b| a.0.cmp(b.0)); xs } == sorted);
})",
    R"(fn prop_large_set(n: u8) {
let (count, mut set) = (200 + 3 * n as i64, Set::new());
for i in 0..count { set.insert(i * 7); }
for i in (0..count).step_by(3) { set.remove(i * 7); }
prop_holds((0..count).all(|i| set.contains(i * 7) == (i % 3 != 0)));
prop_holds(set.to_array() == (0..count).filter(|i| i % 3 != 0).map(|i| i * 7));
})",
    R"(fn prop_growth<P: Eq>(x: P) {
let (mut xs, mut text) = ([], "");
for i in 0..300 { xs.push((i, x)); text.push(('a' as i64 + i % 26) as u8 as char); }
prop_holds((0..300).all(|i| xs[i] == (i, x) && text.byte(i) as i64 == 97 + i % 26));
})",
};

}  // namespace

PropertyTexts collectionProperties() { return kCollectionProperties; }
PropertyTexts bulkProperties() { return kBulkProperties; }

}  // namespace sprout::difftest::generate
