// Templates for the standard library. template_tables.h explains the notation.

#include "difftest/generate/grammar/template_tables.h"

namespace sprout::difftest::generate {
namespace {

void addArrayBasics(Templates& templates) {
  addTemplates(templates, Feature::Arrays,
               {
                   {5, "i64", "$r([T]).len()"},
                   {1, "bool", "$r([T]).is_empty()"},
                   {3, "[T]", "[$l(T); $s(i64)]"},
                   {1, "[T]", "$r([T])[..]"},
                   {2, "*[T]", "$r([T]).concat($v([T]))"},
                   {2, "Option<T>", "$r([T]).get($s(i64))"},
                   {1, "Option<T>", "$r([T]).last()"},
                   {8, "()", "$m([T]).push($v(T))"},
                   {2, "Option<T>", "$m([T]).pop()"},
                   {1, "()", "$m([T]).insert(0, $v(T))"},
                   {1, "()", "$m([T]).extend($l([T]))"},
                   {1, "()", "$m([T]).truncate($s(i64))"},
                   {1, "()", "$m([T]).reverse()"},
               });
  addTemplates(templates, Feature::Parallel,
               {
                   {2, "[U]", "$r([T]).par_map($v(fn(T) -> U))"},
                   {1, "[T]", "(0..$s(i64)).par_map($v(fn(i64) -> T))"},
                   {1, "(T, U)", "std::thread::join($v(fn() -> T), $v(fn() -> U))"},
                   {1, "T", "std::thread::join($v(fn() -> U), $v(fn() -> T)).1"},
                   {1, "()", "$m([O]).par_sort()"},
               });
  addTemplates(templates, Feature::Closures,
               {
                   {4, "[U]", "$r([T]).map($v(fn(T) -> U))"},
                   {2, "[T]", "$r([T]).filter($v(fn(T) -> bool))"},
                   {2, "C", "$r([T]).fold($v(C), $v(fn(C, T) -> C))"},
                   {1, "[T]", "(0..$s(i64)).map($v(fn(i64) -> T))"},
                   {1, "[U]", "$r([T]).filter($v(fn(T) -> bool)).map($v(fn(T) -> U))"},
                   {1, "C", "$r([T]).map($v(fn(T) -> U)).fold($v(C), $v(fn(C, U) -> C))"},
                   {1, "i64", "$r([T]).map($v(fn(T) -> i64)).sum()"},
                   {1, "bool", "$r([T]).any($v(fn(T) -> bool))"},
               });
}

void addArrayMethods(Templates& templates) {
  addTemplates(templates, Feature::Library,
               {
                   {1, "Option<T>", "$r([T]).first()"},
                   {1, "*[T]", "$r([T]).repeat($s(i64) % 3)"},
                   {1, "[T]", "$r([T]).rev()"},
                   {1, "[(i64, T)]", "$r([T]).enumerate()"},
                   {1, "[(T, U)]", "$r([T]).zip($v([U]))"},
                   {1, "[T]", "$r([T]).take($v(i64))"},
                   {1, "[T]", "$r([T]).skip($s(i64))"},
                   {1, "[[T]]", "$r([T]).windows($s(i64) % 2 + 1)"},
                   {1, "[[T]]", "$r([T]).chunks($s(i64) + 1)"},
                   {1, "*[T]", "$r([[T]]).flatten()"},
                   {1, "[U]", "$r([T]).filter_map($v(fn(T) -> Option<U>))"},
                   {1, "*[U]", "$r([T]).flat_map($v(fn(T) -> [U]))"},
                   {1, "()", "$r([T]).for_each($v(fn(T)))"},
                   {1, "bool", "$r([T]).all($v(fn(T) -> bool))"},
                   {1, "Option<T>", "$r([T]).find($v(fn(T) -> bool))"},
                   {1, "Option<i64>", "$r([T]).position($v(fn(T) -> bool))"},
                   {1, "i64", "$r([T]).count($v(fn(T) -> bool))"},
                   {1, "[T]", "$r([T]).take_while($v(fn(T) -> bool))"},
                   {1, "Result<[U], S>", "$r([T]).try_map($v(fn(T) -> Result<U, S>))"},
                   {1, "bool", "$r([E]).contains($v(E))"},
                   {1, "bool", "$r([E]).starts_with($v([E]))"},
                   {1, "Option<O>", "$r([O]).min()"},
                   {1, "Option<T>", "$r([T]).max_by_key($v(fn(T) -> O))"},
                   {1, "[O]", "$r([O]).sorted()"},
                   {1, "Result<i64, i64>", "$r([O]).binary_search($v(O))"},
                   {1, "F", "$r([F]).product()"},
                   {1, "*String", "$r([S]).join($l(String))"},
                   {1, "()", "$m([T]).resize($s(i64), $l(T))"},
                   {1, "()", "$m([T]).clear()"},
                   {1, "()", "$m([T]).fill($l(T))"},
                   {1, "[T]", "$m([T]).split_off(0)"},
                   {1, "()", "$m([T]).retain($v(fn(T) -> bool))"},
                   {1, "()", "$m([E]).dedup()"},
                   {1, "()", "$m([O]).sort()"},
                   {1, "()", "$m([T]).sort_by_key($v(fn(T) -> O))"},
                   {1, "[i64]", "$r(Range).to_array()"},
                   {1, "bool", "$r(Range).contains($v(i64))"},
                   {1, "Range", "$r(Range).rev()"},
                   {1, "Option<i64>", "$m(Range).next()"},
               });
}

void addStringMethods(Templates& templates) {
  addTemplates(templates, Feature::Strings,
               {
                   {8, "String", "$r(String) + $l(String)"},
                   {3, "*String", "$r(String) + $o(String)"},
                   {3, "*String", "$r(S).show()"},
                   {2, "*String", "$r(S).to_string()"},
                   {2, "*String", "$r(String).repeat($s(i64) % 3)"},
                   {2, "i64", "$r(String).len()"},
                   {3, "()", "$m(String) += $l(String)"},
                   {2, "()", "$m(String).push($v(char))"},
                   {1, "()", "$m(String).push_str($l(String))"},
                   {1, "()", "$m(String).push_str(format!(\"{:^5}|{:+}\", $l(String), $v(I)))"},
                   {1, "Option<char>", "$m(String).pop()"},
               });
  addTemplates(templates, Feature::Library,
               {
                   {1, "[char]", "$r(String).chars()"},
                   {1, "[u8]", "$r(String).bytes()"},
                   {1, "String", "String::from_chars($v([char]))"},
                   {1, "Option<String>", "String::from_utf8($v([u8]))"},
                   {1, "Option<char>", "$r(String).char_at($s(i64))"},
                   {1, "bool", "$r(String).contains($v(String))"},
                   {1, "bool", "$r(String).ends_with($v(String))"},
                   {1, "Option<i64>", "$r(String).rfind($v(String))"},
                   {1, "Option<String>", "$r(String).strip_prefix($v(String))"},
                   {1, "[String]", "$r(String).split(\",\")"},
                   {1, "Option<(String, String)>", "$r(String).split_once($v(String))"},
                   {1, "[String]", "$r(String).split_whitespace()"},
                   {1, "[String]", "$r(String).lines()"},
                   {1, "String", "$r(String).trim()"},
                   {1, "*String", "$r(String).replace($v(String), $l(String))"},
                   {1, "String", "$r(String).to_ascii_uppercase()"},
                   {1, "Result<N, String>", "$r(String).parse::<$t(N)>()"},
                   {1, "bool", "$r(char).is_ascii_alphanumeric()"},
                   {1, "Option<i64>", "$r(char).to_digit(16)"},
                   {1, "Option<char>", "char::from_u32($v(u32))"},
               });
}

void addNumberMethods(Templates& templates) {
  addTemplates(templates, Feature::Library,
               {
                   {1, "Z", "($r(Z) / 2).abs()"},
                   {1, "Z", "$r(Z).signum()"},
                   {1, "I", "$s(I).pow(2)"},
                   {1, "I", "$r(I).rem_euclid($s(I) + 1)"},
                   {1, "I", "$r(I).div_euclid($s(I) + 1)"},
                   {1, "I", "$r(I).saturating_add($v(I))"},
                   {1, "I", "$r(I).saturating_sub($v(I))"},
                   {1, "I", "$r(I).saturating_mul($s(I))"},
                   {2, "Option<I>", "$e(I).checked_add($e(I))"},
                   {2, "Option<I>", "$e(I).checked_sub($e(I))"},
                   {2, "Option<I>", "$e(I).checked_mul($e(I))"},
                   {1, "Option<I>", "$r(I).checked_div($v(I))"},
                   {1, "i64", "$r(I).count_ones()"},
                   {1, "i64", "$r(I).leading_zeros()"},
                   {1, "i64", "$r(I).trailing_zeros()"},
                   {1, "I", "$r(I).rotate_left($v(i64)) >> 1"},
                   {1, "I", "$r(I).rotate_right($s(i64)) >> 1"},
                   {1, "O", "Ord::min($v(O), $v(O))"},
                   {1, "N", "$r(N).max($v(N))"},
                   {1, "I", "$r(I).clamp(1, 9)"},
                   {2, "Ordering", "$r(O).cmp($v(O))"},
                   {1, "Ordering", "$r(Ordering).then($v(Ordering)).reverse()"},
                   {1, "u64", "$r(K).hash() % 1000"},
                   {1, "i64", "std::mem::align_of::<$t(T)>()"},
               });
  addTemplates(templates, Feature::Floats,
               {
                   {1, "F", "$r(F).abs()"},
                   {1, "F", "$r(F).sqrt()"},
                   {1, "F", "$r(F).floor()"},
                   {1, "F", "$r(F).ceil()"},
                   {1, "F", "$r(F).trunc()"},
                   {1, "F", "$r(F).round()"},
                   {1, "F", "$r(F).sin()"},
                   {2, "F", "$r(F).min($v(F))"},
                   {2, "F", "$r(F).max($v(F))"},
                   {1, "F", "$r(F).clamp(-1.5, 2.5)"},
                   {1, "F", "$r(F).powf($v(F))"},
                   {1, "bool", "$r(F).is_finite()"},
                   {1, "u64", "$r(f64).to_bits()"},
                   {1, "f32", "f32::from_bits($v(u32))"},
               });
}

void addOptionMethods(Templates& templates) {
  addTemplates(templates, Feature::Options,
               {
                   {1, "bool", "$r(Option<T>).is_some()"},
                   {2, "T", "$r(Option<T>).unwrap_or($v(T))"},
                   {1, "Option<U>", "$r(Option<T>).map($v(fn(T) -> U))"},
                   {1, "Option<T>", "$r(Option<T>).or($v(Option<T>))"},
                   {1, "Option<T>", "$m(Option<T>).take()"},
                   {1, "Option<T>", "$r(Result<T, S>).ok()"},
                   {1, "Result<T, S>", "$r(Option<T>).ok_or($v(S))"},
               });
  addTemplates(templates, Feature::Library,
               {
                   {1, "T", "$r(Option<T>).unwrap_or_else($v(fn() -> T))"},
                   {1, "Option<U>", "$r(Option<T>).and_then($v(fn(T) -> Option<U>))"},
                   {1, "Option<T>", "$r(Option<T>).filter($v(fn(T) -> bool))"},
                   {1, "Result<U, S>", "$r(Result<T, S>).map($v(fn(T) -> U))"},
                   {1, "Result<T, S>", "$r(Result<T, U>).map_err($v(fn(U) -> S))"},
               });
}

void addContainerMethods(Templates& templates) {
  // `update` gets no closure that could reach the cell, which would panic.
  addTemplates(templates, Feature::Cells,
               {
                   {4, "S", "$r(Cell<S>).get()"},
                   {8, "()", "$r(Cell<S>).set($v(S))"},
                   {2, "S", "$r(Cell<S>).replace($v(S))"},
                   {1, "()", "$r(Cell<[S]>).update(|items| items.reverse())"},
               });
  addTemplates(templates, Feature::Collections,
               {
                   {6, "Option<T>", "$m(Map<K, T>).insert($v(K), $v(T))"},
                   {6, "()", "$m(Map<K, T>)[$v(K)] = $v(T)"},
                   {3, "Option<T>", "$m(Map<K, T>).remove($v(K))"},
                   {3, "()", "$m(Map<K, T>).update($v(K), $v(T), $v(fn(&mut T)))"},
                   {1, "()", "$m(Map<K, T>).retain($v(fn(K, T) -> bool))"},
                   {3, "Option<T>", "$r(Map<K, T>).get($v(K))"},
                   {1, "[K]", "$r(Map<K, T>).keys()"},
                   {1, "[(K, T)]", "$r(Map<K, T>).entries()"},
                   {4, "bool", "$m(Set<K>).insert($v(K))"},
                   {2, "bool", "$m(Set<K>).remove($v(K))"},
                   {1, "bool", "$r(Set<K>).contains($v(K))"},
                   {1, "Set<K>", "$r(Set<K>).union($v(Set<K>))"},
                   {1, "Set<K>", "$r(Set<K>).difference($v(Set<K>))"},
                   {3, "()", "$m(Deque<T>).push_back($v(T))"},
                   {3, "()", "$m(Deque<T>).push_front($v(T))"},
                   {2, "Option<T>", "$m(Deque<T>).pop_front()"},
                   {2, "Option<T>", "$m(Deque<T>).pop_back()"},
                   {6, "()", "$m(BinaryHeap<O>).push($v(O))"},
                   {3, "Option<O>", "$m(BinaryHeap<O>).pop()"},
               });
  addTemplates(templates, Feature::Json,
               {
                   {10, "*String", "std::json::encode($v(J))"},
                   {4, "Result<J, String>", "std::json::decode::<$t(J)>(std::json::pretty($r(J)))"},
               });
}

}  // namespace

void addLibraryTemplates(Templates& templates) {
  addArrayBasics(templates);
  addArrayMethods(templates);
  addStringMethods(templates);
  addNumberMethods(templates);
  addOptionMethods(templates);
  addContainerMethods(templates);
}

}  // namespace sprout::difftest::generate
