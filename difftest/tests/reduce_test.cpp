#include <csignal>

#include "difftest/reduce/document.h"
#include "difftest/reduce/edits.h"
#include "difftest/reduce/reducer.h"
#include "difftest/tests/sandbox.h"

namespace sprout::difftest {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Edits, AnOuterEditSwallowsInnerOnesAndPositionsMapBack) {
  EditSet edits("one two three", 10);
  EXPECT_TRUE(edits.add({{{14, 17}, "2"}}));
  EXPECT_EQ(edits.apply(), "one 2 three");
  EXPECT_EQ(edits.origin(4), Span(14, 17));
  EXPECT_EQ(edits.origin(6), Span(18, 19));
  EXPECT_FALSE(edits.add({{{15, 16}, ""}}));
  EXPECT_FALSE(edits.add({{{10, 15}, ""}}));
  EXPECT_TRUE(edits.add({{{10, 18}, ""}}));
  EXPECT_EQ(edits.apply(), "three");
}

TEST(Reducer, ShowsItsTestOnlyValidProgramsAndLeavesPropertiesWhole) {
  const std::string property = "fn prop_double(n: i64) { assert_eq!(n + n, 2 * n); }\n";
  const std::string source =
      "// args: 3\nstruct Point { x: i64, y: i64 }\n" + property +
      "fn norm<T>(p: Point, _unused: T) -> i64 { prop_double(p.x); p.x * p.y }\n"
      "fn main() {\n let points = [Point { x: 1, y: 2 }];\n for p in points { println!(\"{}\", "
      "norm(p, 'c')); }\n}\n";
  const auto callsProperty = [](const std::string& candidate) {
    EXPECT_TRUE(Document(candidate, {}).errors().empty()) << candidate;
    return candidate.find("prop_double(") != candidate.rfind("prop_double(");
  };
  const std::string reduced = reduceProgram(source, {callsProperty});
  EXPECT_THAT(reduced, AllOf(testing::StartsWith("// args: 3\n" + property),
                             testing::Not(HasSubstr("Point"))));
  EXPECT_LE(linesOf(reduced).size(), 4U) << reduced;
}

const std::string kTableProperty =
    R"(fn prop_holds(test: bool) { if !test { std::process::exit(99); } }
fn prop_squares() {
    const UNUSED: i64 = 7;
    let cases: [(i64, i64)] = [(2, 4), (3, 9), (4, 16)];
    for (n, square) in cases {
        prop_holds(n + 1 > n);
        prop_holds(n * n == square);
    }
}
fn main() { prop_squares(); }
)";

bool squaresThree(const std::string& candidate) {
  return candidate.find("(3,") != std::string::npos && candidate.find("n * n") != std::string::npos;
}

TEST(Reducer, DropsOnlyTheChecksRowsAndConstantsOfAProtectedProperty) {
  const std::string reduced = reduceProgram(kTableProperty, {squaresThree});
  EXPECT_THAT(reduced, AllOf(HasSubstr("= [(3, 9)];"), HasSubstr("prop_holds(n * n == square);")));
  EXPECT_THAT(reduced, testing::Not(testing::AnyOf(HasSubstr("UNUSED"), HasSubstr("n + 1"))));
}

TEST(Reducer, ProtectsThePropertiesOfFindingsFromOlderReleases) {
  const auto respelled = [](const std::string& text, std::string_view from, std::string_view to) {
    const std::vector<std::string_view> pieces = split(text, from);
    return joined({pieces.begin(), pieces.end()}, to);
  };
  const auto stillFails = [&](const std::string& candidate) {
    return squaresThree(respelled(candidate, "law_", "prop_"));
  };
  EXPECT_THAT(reduceProgram(respelled(kTableProperty, "prop_", "law_"), {stillFails}),
              AllOf(HasSubstr("= [(3, 9)];"), HasSubstr("law_holds(n * n == square);"),
                    testing::Not(HasSubstr("n + 1"))));
}

TEST(Reducer, EditsAPropertyLikeOtherCodeIfTheEnginesCheckEachOther) {
  const std::string reduced = reduceProgram(
      kTableProperty, {.stillFails = squaresThree, .properties = Properties::Editable});
  EXPECT_THAT(reduced, testing::Not(HasSubstr("prop_holds")));
}

class Shrinking : public Sandbox {
 protected:
  void SetUp() override {
    write("case/main.spr",
          "mod maths;\nfn main() {\n    let week = [31, -9, 4];\n    println!(\"{week}\");\n"
          "    for day in week {\n        println!(\"{}\", maths::half(day));\n    }\n}\n");
    write("case/maths.spr", "pub fn half(n: i64) -> i64 {\n    n / 2\n}\n");
  }

  Ran withFault(const std::string& arguments) const {
    return shell("SPROUT_FAULT=division-by-shift difftest " + arguments +
                 " --sprout " SPROUT_BIN_DIR "/../faults/sprout");
  }
};

TEST_F(Shrinking, KeepsTheFailureTakesInModulesAndLeavesTheInputAlone) {
  const std::string before = read("case/main.spr");
  EXPECT_EQ(withFault("reduce case -o small.spr").status, 0);
  EXPECT_LE(linesOf(read("small.spr")).size(), 3U) << read("small.spr");
  EXPECT_THAT(withFault("small.spr").out, HasSubstr("mismatch"));
  EXPECT_EQ(read("case/main.spr"), before);
  EXPECT_EQ(withFault("reduce case -o case/main.spr").status, 2);
  EXPECT_THAT(shell("difftest reduce case").err, HasSubstr("nothing to reduce"));
}

TEST_F(Shrinking, LeavesItsBestResultWhenInterrupted) {
  write("stop.sh",
        "grep -q 31 \"$1\" || exit 1\ngrep -q half \"$1\" && exit 0\n[ -e seen ] && kill -INT "
        "\"$(cat pid)\"\ntouch seen\n");
  const Ran ran =
      shell("echo $$ > pid; exec difftest reduce case -o small.spr --test 'sh stop.sh'");
  EXPECT_EQ(ran.status, 128 + SIGINT) << ran.out;
  EXPECT_THAT(read("small.spr"), AllOf(HasSubstr("31"), testing::Not(HasSubstr("half"))));
  EXPECT_EQ(shell("sprout check small.spr").status, 0);
}

TEST_F(Shrinking, ExplainPointsAtTheFaultyExpression) {
  const Ran ran = withFault("explain case");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("maths.spr:2:5, in half"), HasSubstr("interp: -4"),
                             HasSubstr("-5\n")));
  EXPECT_THAT(shell("difftest explain case").out, HasSubstr("nothing to explain"));
}

TEST_F(Shrinking, ExplainSaysWhenTracingHidesTheDifference) {
  write("shy",
        "#!/bin/sh\ncase \"$*\" in *--trace*) unset SPROUT_FAULT ;; esac\nexec " SPROUT_BIN_DIR
        "/../faults/sprout \"$@\"\n");
  const Ran ran =
      shell("chmod +x shy && SPROUT_FAULT=division-by-shift difftest explain case --sprout ./shy");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, HasSubstr("Tracing hides the difference"));
}

}  // namespace
}  // namespace sprout::difftest
