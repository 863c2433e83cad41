// Templates for what is built into the language. template_tables.h explains the notation.

#include "difftest/generate/grammar/template_tables.h"

namespace sprout::difftest::generate {
namespace {

// Values of i64 are mostly small, so they may meet unchecked. Other integers are cut down first.
void addArithmetic(Templates& templates) {
  addTemplates(templates, Feature::Core,
               {
                   {14, "i64", "$r(i64) + $o(i64)"},
                   {8, "i64", "$r(i64) - $o(i64)"},
                   {4, "i64", "$r(i64) * $s(i64)"},
                   {3, "I", "$s(I) + $s(I)"},
                   {3, "I", "$r(I) ^ $o(I)"},
                   {3, "I", "$r(I) % $d(I)"},
                   {3, "N", "$r(X) as $t(N)"},
                   {6, "F", "$r(F) + $o(F)"},
                   {6, "F", "$r(F) * $o(F)"},
                   {6, "()", "$m(i64) += $v(i64)"},
                   {2, "()", "$m(i64) -= $v(i64)"},
               });
  addTemplates(templates, Feature::Arithmetic,
               {
                   {2, "i64", "($r(i64) % 1000) * ($r(i64) % 1000)"},
                   {1, "i64", "-$r(i64)"},
                   {2, "I", "$s(I) * $s(I)"},
                   {1, "Z", "$s(Z) - $s(Z)"},
                   {1, "Z", "-($r(Z) / 2)"},
                   {1, "I", "($r(I) >> 1) + ($r(I) >> 1)"},
                   {1, "I", "($r(I) | 7) - $s(I)"},
                   {3, "I", "$r(I) / $d(I)"},
                   {2, "I", "$r(I) & $o(I)"},
                   {2, "I", "$r(I) | $o(I)"},
                   {1, "I", "!$r(I)"},
                   {2, "I", "$r(I) << $s(X)"},
                   {2, "I", "$r(I) >> $s(X)"},
                   {1, "I", "$r(I).wrapping_add($v(I))"},
                   {1, "I", "$r(I).wrapping_sub($v(I))"},
                   {1, "I", "$r(I).wrapping_mul($s(I))"},
                   {1, "I", "$r(bool) as $t(I)"},
                   {1, "I", "$r(char) as $t(I)"},
                   {1, "char", "$r(u8) as char"},
                   {1, "bool", "$r(bool) ^ $o(bool)"},
                   {1, "bool", "$r(bool) & $o(bool)"},
                   {1, "bool", "$r(bool) | $o(bool)"},
                   {1, "()", "$m(i64) *= $s(i64) % 3"},
                   {1, "()", "$m(I) /= $d(I)"},
                   {1, "()", "$m(I) %= $d(I)"},
                   {1, "()", "$m(I) ^= $v(I)"},
                   {1, "()", "$m(I) &= $v(I)"},
                   {1, "()", "$m(I) |= $v(I)"},
                   {1, "()", "$m(I) >>= $s(X)"},
                   {1, "()", "$m(I) <<= $s(X) & 1"},
               });
  addTemplates(templates, Feature::Floats,
               {
                   {3, "F", "$r(F) - $o(F)"},
                   {3, "F", "$r(F) / $o(F)"},
                   {1, "F", "$r(F) % $o(F)"},
                   {1, "F", "-$r(F)"},
                   {2, "N", "$r(F) as $t(N)"},
                   {2, "()", "$m(F) += $v(F)"},
                   {1, "()", "$m(F) -= $v(F)"},
                   {1, "()", "$m(F) *= $v(F)"},
                   {1, "()", "$m(F) /= $v(F)"},
               });
}

void addComparisons(Templates& templates) {
  addTemplates(templates, Feature::Core,
               {
                   {3, "bool", "$r(E) == $o(E)"},
                   {6, "bool", "$r(E) != $o(E)"},
                   {2, "bool", "$r(O) < $o(O)"},
                   {2, "bool", "$r(O) >= $o(O)"},
                   {1, "bool", "$r(O) > $o(O)"},
                   {2, "bool", "$r(O) <= $o(O)"},
                   {4, "bool", "$r(N) < $o(N)"},
                   {4, "bool", "$r(N) <= $o(N)"},
                   {4, "bool", "$r(N) > $o(N)"},
                   {4, "bool", "$r(N) >= $o(N)"},
                   {2, "bool", "$r(N) == $o(N)"},
                   {3, "bool", "$r(N) != $o(N)"},
                   {2, "bool", "$o(bool) && $o(bool)"},
                   {3, "bool", "$o(bool) || $o(bool)"},
                   {2, "bool", "!$r(bool)"},
               });
}

void addPlacesAndParts(Templates& templates) {
  addTemplates(templates, Feature::Core,
               {
                   {22, "()", "$m(T) = $v(T)"},
                   {2, "()", "($m(T), $m(U)) = ($v(T), $v(U))"},
                   {1, "T", "black_box($v(T))"},
               });
  addTemplates(templates, Feature::Lending,
               {
                   {2, "()", "swap(&mut $m(T), &mut $m(T))"},
                   {2, "T", "replace(&mut $m(T), $v(T))"},
               });
  addTemplates(templates, Feature::Ownership,
               {
                   {8, "()", "$m(I) ^= 5"},
                   {3, "()", "$m(bool) ^= true"},
                   {3, "()", "$m(String).push('+')"},
                   {2, "Option<T>", "$m([T]).pop()"},
                   {2, "()", "rotated(&mut $m([T]))"},
                   {8, "i64", "bumped(&mut $m(i64))"},
                   {3, "T", "stored($v(T), &mut $m(T), $v(T))"},
                   {3, "()", "traded(&mut $m(T), &mut $m(T))"},
                   {2, "T", "paired($v(T), $v(U)).0"},
               });
  addTemplates(templates, Feature::Closures, {{3, "()", "repeated($v(fn() -> S), $s(i64))"}});
  addTemplates(templates, Feature::SideEffects, {{3, "S", "noted($v(S))"}});
  addTemplates(templates, Feature::Generics,
               {
                   {1, "T", "same($v(T))"},
                   {1, "i64", "std::mem::size_of::<$t(T)>()"},
               });
  addTemplates(templates, Feature::WrittenImpls,
               {
                   {3, "A", "$r(A) + $o(A)"},
                   {3, "B", "$r(B) * $o(B)"},
                   {2, "G", "-$r(G)"},
                   {2, "()", "$m(A) += $v(A)"},
               });
}

}  // namespace

void addOperatorTemplates(Templates& templates) {
  addArithmetic(templates);
  addComparisons(templates);
  addPlacesAndParts(templates);
}

const Templates& loopSources() {
  static const Templates kSources = [] {
    Templates templates;
    addTemplates(templates, Feature::Core, {{8, "T", "$r([T])"}, {2, "i64", "0..$s(i64)"}});
    addTemplates(templates, Feature::Arrays,
                 {
                     {2, "(i64, T)", "$r([T]).enumerate()"},
                     {1, "T", "$r([T]).rev()"},
                     {1, "(T, U)", "$r([T]).zip($v([U]))"},
                 });
    addTemplates(templates, Feature::Strings,
                 {
                     {1, "char", "$r(String).chars()"},
                     {1, "u8", "$r(String).bytes()"},
                     {1, "(i64, char)", "$r(String).char_indices()"},
                 });
    addTemplates(templates, Feature::Library,
                 {
                     {1, "i64", "$r(Range)"},
                     {1, "i64", "(0..=$s(i64)).rev()"},
                     {1, "i64", "(0..9).step_by($s(i64) + 1)"},
                     {1, "T", "Echo($v(T), $s(i64))"},
                 });
    addTemplates(templates, Feature::Collections,
                 {
                     {3, "(K, T)", "$r(Map<K, T>)"},
                     {1, "T", "$r(Map<K, T>).values()"},
                     {2, "K", "$r(Set<K>)"},
                     {2, "T", "$r(Deque<T>)"},
                 });
    return templates;
  }();
  return kSources;
}

const Templates& panicTemplates() {
  static const Templates kPanics = [] {
    Templates templates;
    addTemplates(templates, Feature::Core,
                 {
                     {2, "I", "$e(I) + $e(I)"},
                     {2, "I", "$e(I) - $e(I)"},
                     {2, "I", "$e(I) * $e(I)"},
                     {2, "I", "$r(I) / ($s(I) / 7)"},
                     {1, "I", "$r(I) % ($s(I) / 7)"},
                     {2, "I", "$r(I) << $e(X)"},
                     {2, "I", "$r(I) >> ($s(X) * 8 + 8)"},
                     {1, "()", "$m(I) += $e(I)"},
                     {1, "()", "$m(I) -= $e(I)"},
                     {1, "()", "$m(I) *= $e(I)"},
                     {4, "T", "$r([T])[$s(i64) - 1]"},
                     {3, "()", "$m([T])[$s(i64)] = $v(T)"},
                     {1, "[T]", "$r([T])[$s(i64)..$s(i64)]"},
                     {1, "String", "$r(String)[$s(i64)..]"},
                     {1, "[T]", "[$v(T); $s(i64) - 5]"},
                     {1, "T", "$m([T]).remove($s(i64))"},
                     {1, "()", "$m([T]).swap($s(i64), $s(i64))"},
                     {1, "T", "$r(Option<T>).unwrap()"},
                     {1, "T", "$r(Result<T, S>).unwrap()"},
                     {1, "i64", "$e(i64).pow($s(i64))"},
                     {1, "()", "assert!($v(bool))"},
                     {1, "()", "assert_eq!($v(P), $v(P))"},
                     {1, "()", "if $r(bool) { panic!(\"stopped at {}\", $v(S)) }"},
                 });
    return templates;
  }();
  return kPanics;
}

}  // namespace sprout::difftest::generate
