#include "driver/tests/command.h"

namespace sprout::driver {
namespace {

using testing::HasSubstr;
using testing::Not;

class Testing : public Command {};

TEST_F(Testing, AttributesDecideTheVerdicts) {
  write("a.spr", R"(#[cfg(test)]
fn helper() -> [i64] {
    [1]
}

#[test]
#[should_panic(expected = "out of bounds")]
fn panics() {
    helper()[1];
}

#[should_panic(expected = "a.spr")]
#[test]
fn wrong_message() {
    panic!("<&>");
}

#[test]
#[should_panic]
fn only_exits() {
    std::process::exit(101);
}

#[test]
#[ignore = "slow"]
fn left_out() {}

fn main() {}
)");
  succeeds("sprout fmt --check a.spr && sprout check a.spr");
  const Ran ran = shell("sprout test a.spr -j 3 --junit report.xml");
  EXPECT_THAT(ran.out,
              testing::StartsWith("test panics ... ok\ntest wrong_message ... FAILED\ntest "
                                  "only_exits ... FAILED\ntest left_out ... ignored\n"));
  EXPECT_THAT(ran.out, testing::EndsWith("1 passed, 2 failed, 1 ignored\n"));
  EXPECT_EQ(succeeds("xmllint --xpath 'concat(count(//failure), count(//skipped))' report.xml"),
            "21\n");
  EXPECT_THAT(succeeds("sprout test a.spr --ignored"), HasSubstr("1 passed, 0 failed\n"));
  EXPECT_THAT(fails(2, "sprout test a.spr --junit a.spr"), HasSubstr("a.spr"));
}

TEST_F(Testing, TestsRunSideBySide) {
  // Each waits for the other's file.
  write("a.spr", R"(fn meet(own: String, other: String) {
    std::fs::write(own, "").unwrap();
    while !std::fs::exists(other) { std::time::sleep(0.01); }
}
#[test] fn left() { meet("left", "right") }
#[test] fn right() { meet("right", "left") })");
  EXPECT_THAT(succeeds("sprout test a.spr -j 2"), HasSubstr("2 passed"));
}

TEST_F(Testing, AFailingPropertyShrinksToTheLeastCase) {
  write("a.spr", R"(enum Tree { Node(Tree, Tree, Tree), Leaf(i8) }
struct Pair { text: String, number: Option<f64> }
fn depth(tree: Tree) -> i64 {
    match tree { Tree::Node(a, _, _) => 1 + depth(a), Tree::Leaf(_) => 0 }
}
#[test] fn holds(m: Map<u16, [char]>, s: SortedSet<bool>, d: Deque<f32>, t: Tree) { assert_eq!((m, s, t), (m, s, t)); }
#[test] fn negative(n: i32, unused: u64) { assert!(n > -1000); }
#[test] fn leaves(_n: u8) { std::process::exit(0); }
#[test] fn shallow(tree: Tree) { assert!(depth(tree) < 1); }
#[test] fn short(pair: Pair) -> Result<(), String> { if pair.text.chars().len() < 2 { Ok(()) } else { Err("long") } })");
  const Ran ran = shell("sprout test a.spr --seed 7");
  for (const char* part :
       {"holds ... ok", "leaves ... FAILED", "--seed 7", "(n, unused) = (-1000, 0)",
        "(Node(Leaf(0), Leaf(0), Leaf(0)),)", R"(Pair { text: "aa", number: None })"})
    EXPECT_THAT(ran.out, HasSubstr(part));
  EXPECT_EQ(shell("sprout test a.spr --seed 7").out, ran.out);
}

TEST_F(Testing, EveryEngineGivesTheSameBacktrace) {
  write("a.spr", R"(trait Shape { fn area(self, n: i64) -> i64; }
impl Shape for i64 { fn area(self, n: i64) -> i64 { pick([self], n) } }
fn pick<T>(items: [T], n: i64) -> T { items.get(n).unwrap() }
fn done(n: i64) -> i64 { if n < 2 { n } else { done(n - 1) + done(n - 2) } }
fn down(shape: dyn Shape, n: i64) -> i64 {
    fn nested() {}
    if n == 0 { (0..1000).map(|i| shape.area(i / 999) + done(3)).sum() } else { down(shape, n - 1) * 2 }
}
fn main() { println!("{}", down(1, 2)); })");
  for (const std::string engine :
       {"--interp", "--plain", "-O0", "-O2", "-O3", "-g", "--generics shared", "--part-size 20"}) {
    const std::string error = fails(101, "SPROUT_BACKTRACE=1 sprout run " + engine + " a.spr");
    EXPECT_EQ(error.substr(error.find('\n') + 1), R"(  in pick at a.spr:3:52
  in i64::area at a.spr:2:53
  in down at a.spr:7:41
  in down at a.spr:7:27
  in down at a.spr:7:81
  in down at a.spr:7:81
  in main at a.spr:9:28
)") << engine;
  }
  EXPECT_THAT(fails(101, "sprout a.spr"), Not(HasSubstr("  in ")));
}

TEST_F(Testing, FmtIsAFilterToo) {
  EXPECT_EQ(succeeds("echo 'fn  a( ){}' | sprout fmt -"), "fn a() {}\n");
  EXPECT_THAT(fails(1, "echo 'fn (' | sprout fmt -"), HasSubstr("<stdin>:1:"));
}

}  // namespace
}  // namespace sprout::driver
