// The rules of the language where the corpus cannot reach: random patterns and very large programs.

#include <algorithm>
#include <bit>
#include <functional>
#include <random>
#include <set>

#include <gmock/gmock.h>

#include "frontend/tests/compiled.h"

namespace sprout {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// `pattern` for each number from 1 to `count`, with `{0}` for it and `{1}` for the one before.
std::string numbered(int count, std::string_view pattern) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(pattern), i, i - 1);
  return text;
}

TEST(Diagnostics, SayWhatToWrite) {
  constexpr std::pair<std::string_view, std::string_view> kMistakes[] = {
      {"fn f(n: i64) -> String { n }", "expected because of this return type"},
      {"fn f(n: i64) { n }", "declare its result with `->`"},
      {"fn f() { let n: bool = 'a'; }", "expected because of this"},
      {"fn f(c: bool) { let _ = if c { 'a' } else { true }; }", "the first branch gives `char`"},
      {"fn f(c: bool) { f('a') }", "the parameter is declared here"},
      {"fn f(c: bool) -> i64 { if c { 1 } 2 }", "if c { return 1 } 2"},
      {"fn f(n: i64) { if n = 1 {} }", "if n == 1 {}"},
      {"fn f(n: i64) -> i64 { while n > 0 { return 1; } }", "give a value after it"},
      {"fn f(x: f64) -> f64 { x * 2 }", "x * 2.0"},
      {"fn f(o: Option<i64>) -> i64 { o + 1 }", "take the left value out"},
      {"fn f() -> i64 { f }", "call it"},
      {"fn f() -> Result<(), u8> { f(); }", "end it with `Ok(())`"},
      {"struct S { n: i64 } impl S { fn f(self) -> i64 { n } }", "{ self.n }"},
      {"struct S; impl S { fn f() { f() } }", "{ Self::f() }"},
      {"fn f() -> i64 { { let n = 1; } n }", "lasts only to the end of its block"},
      {"mod geo { pub struct Point; } fn f(p: Point) {}", "use crate::geo::Point;"},
      {"fn f() { args(); }", "use std::env::args;"},
      {"fn f(o: Option<String>) { o.trim(); }", "the value inside has this method"},
      {"fn f(x: f64) { x.pow(2.0); }", "`powf` if the exponent is a float"}};
  for (const auto& [source, advice] : kMistakes) {
    EXPECT_THAT(Compiled(std::string(source)).render({}), HasSubstr(advice));
  }
}

// A program compiles only the standard functions that it reaches.
TEST(StandardLibrary, EveryBodyPassesTheChecker) {
  const Compiled compiled("fn main() {}");
  EXPECT_TRUE(compiled.compiler->checkStandardLibrary());
  EXPECT_EQ(compiled.render({}), "");
}

// A pattern with the set of values that it takes, for a type small enough to list them.
struct ModelPattern {
  std::string text;
  std::vector<bool> takes;
};

class PatternMaker {
 public:
  static constexpr std::string_view kType = "(Option<u8>, ([bool], Option<bool>))";

  explicit PatternMaker(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t limit) { return random_() % limit; }

  ModelPattern whole() {
    return varied([&] {
      return pair(option([&] { return number(); }),
                  varied([&] { return pair(array(), option([&] { return flag(); })); }));
    });
  }

 private:
  using Maker = std::function<ModelPattern()>;

  ModelPattern varied(const Maker& make) {
    ModelPattern first = make();
    const std::size_t choice = below(6);
    if (choice == 0) return {"_", std::vector(first.takes.size(), true)};
    if (choice > 2) return first;
    const ModelPattern second = make();
    std::transform(first.takes.begin(), first.takes.end(), second.takes.begin(),
                   first.takes.begin(), std::logical_or());
    return {first.text + " | " + second.text, first.takes};
  }

  ModelPattern flag() {
    return varied([&] {
      const bool value = below(2) == 0;
      return ModelPattern{value ? "true" : "false", {!value, value}};
    });
  }

  // The values are 0, 1, 2, and all the others.
  ModelPattern number() {
    return varied([&] {
      const std::size_t low = below(4);
      const std::size_t high = low + below(4 - low);
      ModelPattern range{fmt::format("{}..={}", low, high == 3 ? 255 : high)};
      for (std::size_t n = 0; n < 4; ++n) range.takes.push_back(low <= n && n <= high);
      return range;
    });
  }

  ModelPattern option(const Maker& makeInner) {
    return varied([&] {
      ModelPattern inner = makeInner();
      const bool isNone = below(3) == 0;
      if (isNone) inner.takes.assign(inner.takes.size(), false);
      inner.takes.push_back(isNone);
      return ModelPattern{isNone ? "None" : "Some(" + inner.text + ")", inner.takes};
    });
  }

  static ModelPattern pair(const ModelPattern& left, const ModelPattern& right) {
    ModelPattern both{"(" + left.text + ", " + right.text + ")"};
    for (const bool a : left.takes) {
      for (const bool b : right.takes) both.takes.push_back(a && b);
    }
    return both;
  }

  // An array of up to four flags is a number's bits below its highest one.
  ModelPattern array() {
    return varied([&] {
      std::vector<ModelPattern> parts(below(3));
      const bool hasRest = below(3) != 0;
      const std::size_t front = hasRest ? below(parts.size() + 1) : SIZE_MAX;
      ModelPattern array{"["};
      for (std::size_t i = 0; i <= parts.size(); ++i) {
        if (i == front) array.text += "..,";
        if (i < parts.size()) array.text += (parts[i] = flag()).text + ",";
      }
      array.text += "]";
      for (unsigned bits = 1; bits < 32; ++bits) {
        const std::size_t length = std::bit_width(bits) - 1;
        bool takes = hasRest ? length >= parts.size() : length == parts.size();
        for (std::size_t i = 0; takes && i < parts.size(); ++i) {
          takes = parts[i].takes[bits >> (i < front ? i : length - parts.size() + i) & 1];
        }
        array.takes.push_back(takes);
      }
      return array;
    });
  }

  std::mt19937 random_;
};

TEST(Exhaustiveness, AgreesWithListingEveryValue) {
  PatternMaker maker(1);
  std::string source = "fn main() {}\n";
  std::size_t line = 1;
  std::vector<std::size_t> incomplete;
  std::vector<std::size_t> unreachable;
  for (int function = 0; function < 400; ++function) {
    source += fmt::format("fn f{}(v: {}) {{ match v {{\n", function, PatternMaker::kType);
    const std::size_t head = ++line;
    std::set<std::size_t> covered;
    std::size_t valueCount = 0;
    for (std::size_t arms = 1 + maker.below(12); arms > 0; --arms) {
      const ModelPattern pattern = maker.whole();
      const bool isGuarded = maker.below(5) == 0;
      source += pattern.text + (isGuarded ? " if true => {}\n" : " => {}\n");
      valueCount = pattern.takes.size();
      bool isReachable = false;
      for (std::size_t value = 0; value < valueCount; ++value) {
        if (!pattern.takes[value] || covered.contains(value)) continue;
        isReachable = true;
        if (!isGuarded) covered.insert(value);
      }
      ++line;
      if (!isReachable) unreachable.push_back(line);
    }
    source += "} }\n";
    ++line;
    if (covered.size() < valueCount) incomplete.push_back(head);
  }
  const Compiled compiled(source);
  EXPECT_EQ(compiled.linesOf(Diag::NonExhaustiveMatch), incomplete);
  EXPECT_EQ(compiled.linesOf(Diag::UnreachableArm), unreachable);
  EXPECT_THAT(incomplete.size(), testing::AllOf(testing::Gt(100), testing::Lt(300)));
}

TEST(Exhaustiveness, FindsTheOneGapAmongTenThousandArms) {
  const Compiled compiled("enum E { V0, " + numbered(10'000, "V{0}(u8),") + "}\nfn main() {}\n" +
                          "fn variants(e: E) { match e {" + numbered(10'000, "E::V{0}(_) => (),") +
                          "} }\n" + "fn nested(n: u16) { match n {" +
                          numbered(10'000, "0..={0} => (),") + "} }");
  EXPECT_THAT(compiled.errors(), HasSubstr("`E::V0` is not covered"));
  EXPECT_THAT(compiled.errors(), HasSubstr("`10001..=u16::MAX` is not covered"));
  EXPECT_THAT(compiled.linesOf(Diag::UnreachableArm), ElementsAre());
}

// A quadratic search would run out of steps on any of these.
TEST(Exhaustiveness, JudgesTwentyThousandCrossedArms) {
  const Compiled compiled("enum E { V0, " + numbered(10'000, "V{0},") + "} fn main() {}\n" +
                          "fn numbers(n: u16) { match (n, n) {" +
                          numbered(10'000, "({0}, _) => (), (_, {0}) => (),") +
                          "\n(7, 0) => () } }\n" + "fn pairs(n: u16) { match (n, n) {" +
                          numbered(10'000, "({0}, {0}) => (), (_, {0}) => (),") +
                          "\n(0, 7) => (), _ => () } }\n" + "fn variants(e: E) { match (e, e) {" +
                          numbered(10'000, "(E::V{0}, _) => (), (_, E::V{0}) => (),") +
                          "(E::V0, _) => (),\n(_, E::V0) => () } }");
  EXPECT_THAT(compiled.linesOf(Diag::CoverageStepLimit), ElementsAre());
  EXPECT_THAT(compiled.linesOf(Diag::NonExhaustiveMatch), ElementsAre(2));
  EXPECT_THAT(compiled.errors(), HasSubstr("`(0, 0)` is not covered"));
  EXPECT_THAT(compiled.linesOf(Diag::UnreachableArm), ElementsAre(3, 5, 7));
}

TEST(Globs, FindNamesAmongThousands) {
  const Compiled compiled(
      "fn f0() {} fn main() { f2000(); let _ = V7; }" +
      numbered(2'000,
               "mod m{0} {{ use super::*; pub use self::inner::*; pub use self::E{0}::*;"
               "  mod inner {{ pub fn f{0}() {{}} }} pub enum E{0} {{ V{0} }}"
               "  fn own() {{ f{1}(); }} }} use m{0}::*;") +
      "mod rival { pub fn f9000() {} pub struct E9; } use rival::*;\n"
      "fn ambiguous(_e: E9) {}\n"
      "fn private() { own(); }\n"
      "fn misspelt() { ff9000(); }");
  EXPECT_THAT(compiled.linesOf(Diag::AmbiguousName), ElementsAre(2));
  EXPECT_THAT(compiled.linesOf(Diag::UnknownName), ElementsAre(3, 4));
  EXPECT_THAT(compiled.render({}), HasSubstr("did you mean `f9000`?"));
}

TEST(Globs, ReachTheEndOfALongChain) {
  const Compiled compiled("mod m0 { pub fn deep() {} }" +
                          numbered(200, "mod m{0} {{ pub use crate::m{1}::*; }}") +
                          "use m200::*; fn main() { deep(); deep(); }");
  EXPECT_EQ(compiled.errors(), "");
}

TEST(Globs, PrivateOnesAreNotAmbiguousOutsideTheirModule) {
  const Compiled compiled(
      "mod a { pub fn f() {} } mod b { pub fn f() {} } mod c { pub fn f() {} }"
      "mod both { use crate::a::*; use crate::b::*; } use both::*; use c::*; fn main() { f(); }");
  EXPECT_EQ(compiled.errors(), "");
}

TEST(Globs, APrivateOneDoesNotHideAPublicRoute) {
  const Compiled compiled(
      "mod a { pub fn f() {} } mod inner { pub use crate::a::*; }"
      "mod closed { use crate::inner::*; } mod open { pub use crate::inner::*; }"
      "\nuse closed::*;\nuse open::*; fn main() { f(); }");
  EXPECT_EQ(compiled.errors(), "");
  EXPECT_THAT(compiled.linesOf(Diag::UnusedImport), ElementsAre(1, 2));
}

TEST(Members, AreFoundAmongThousandsOfImplsOfOneType) {
  const Compiled compiled(
      "struct W<T>(T); struct S0; fn main() {}" +
      numbered(2'000,
               "struct S{0}; impl<T> W<(T, u8, [[S{0}]])> {{ fn get(self) -> S{0} {{ S{0} }} }}"
               "fn f{0}() -> S{0} {{ W((true, 1, [[S{0}]])).get() }}") +
      "\nfn none() { W((true, 1, [[S0]])).get(); }"
      "\nfn many() { W((true, 1u8, [])).get(); }"
      "\nimpl<T> W<([bool], T, [[S7]])> { fn get(self) {} }");
  EXPECT_THAT(compiled.linesOf(Diag::UnknownMember), ElementsAre(2));
  EXPECT_THAT(compiled.linesOf(Diag::AmbiguousMember), ElementsAre(3));
  EXPECT_THAT(compiled.linesOf(Diag::OverlappingMembers), ElementsAre(4));
  EXPECT_THAT(compiled.linesOf(Diag::MismatchedTypes), ElementsAre());
}

TEST(Members, AreToldApartBeyondWhatTheIndexHolds) {
  const Compiled compiled("type T0 = u8;" + numbered(8, "type T{0} = (T{1}, T{1});") +
                          "struct W<A, B>(A, B); fn main() {}"
                          "impl W<T8, bool> { fn get(self) -> bool { self.1 } }"
                          "impl W<T8, char> { fn get(self) -> char { self.1 } }"
                          "fn f(w: W<T8, char>) -> char { w.get() }");
  EXPECT_EQ(compiled.errors(), "");
}

TEST(Traits, AProofNeverWalksATypeAsATree) {
  const Compiled compiled("type T0 = f64;" + numbered(200, "type T{0} = (T{1}, [T{1}]);") +
                          "trait Marker {} fn main() {}\n"
                          "fn fine(a: T200) -> bool { a < a }\n"
                          "fn wrong(a: T200) -> u64 { Hash::hash(a) }\n"
                          "impl<A> Marker for (A, T200) {}\n"
                          "impl<B> Marker for (T200, B) {}");
  EXPECT_THAT(compiled.linesOf(Diag::MissingTrait), ElementsAre(3));
  EXPECT_THAT(compiled.linesOf(Diag::OverlappingImpls), ElementsAre(5));
}

TEST(Traits, OneFailingPartTakesTheTraitFromAWholeCycle) {
  const Compiled compiled(numbered(2'000, "struct S{0}([S{1}]);") +
                          "struct S0([S2000], f64); fn main() {}\n"
                          "fn first(s: S0) { Hash::hash(s); }\n"
                          "fn middle(s: S1000) { Hash::hash(s); }\n"
                          "fn fine(s: S1000) { Show::show(s); }");
  EXPECT_THAT(compiled.linesOf(Diag::MissingTrait), ElementsAre(2, 3));
}

TEST(Traits, FindsTheOneOverlapAmongTenThousandImpls) {
  const Compiled compiled("trait Marker {} fn main() {}" +
                          numbered(10'000, "struct S{0}; impl<T> Marker for (T, S{0}) {{}}") +
                          "\nimpl Marker for (bool, S5000) {}");
  EXPECT_THAT(compiled.linesOf(Diag::OverlappingImpls), ElementsAre(2));
}

TEST(Limits, ScalarParts) {
  const std::string wide = "type T0 = u8;" + numbered(16, "type T{0} = (T{1}, T{1});");
  const std::string use = "fn main() { let none: Option<S> = None; none.is_some(); }";
  EXPECT_EQ(Compiled(wide + "struct S(T16);" + use).errors(), "");
  EXPECT_THAT(Compiled(wide + "struct S(T16, bool);" + use).errors(), HasSubstr("65,536"));
}

TEST(Limits, CoverageSteps) {
  // Each choice for all the `a` leaves another set of arms, so the search doubles with each pair.
  const auto pairs = [](int count) {
    return Compiled("struct S {" + numbered(count, "a{0}: bool,") + numbered(count, "b{0}: bool,") +
                    "z: bool } fn main() {} fn f(s: S) { match s {" +
                    numbered(count,
                             "S {{ a{0}: true, b{0}: true, .. }} => (),"
                             "S {{ a{0}: false, b{0}: false, .. }} => (),") +
                    "S { z: true, .. } => (), S { z: false, .. } => () } }");
  };
  EXPECT_EQ(pairs(10).errors(), "");
  EXPECT_THAT(pairs(40).errors(), HasSubstr("limit of 30 million steps"));
}

TEST(Limits, ConstantText) {
  EXPECT_THAT(Compiled("const C0: String = \"a\"; fn main() {}" +
                       numbered(60, "const C{0}: String = C{1} + C{1};"))
                  .errors(),
              HasSubstr("limit"));
}

}  // namespace
}  // namespace sprout
