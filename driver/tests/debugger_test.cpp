#include "driver/tests/command.h"

namespace sprout::driver {
namespace {

using testing::ContainsRegex;

constexpr std::string_view kDebugged = R"(struct Point { x: i64, y: f64 }
enum Shape { Dot, Circle(f64) }
enum List { Nil, Cons(i64, List) }

fn describe<T: Show>(item: T, count: &mut i64) -> String {
    count += 1;
    let text = format!("<{item}>");
    text
}

fn main() {
    let name = "ab".repeat(2);
    let mut numbers = [1, 2];
    numbers.push(3);
    let words = "a bb".split(" ");
    let (shape, list) = (Shape::Circle(1.5), List::Cons(7, List::Nil));
    let gone = name + "!";
    let mut count = gone.len();
    let shown = describe(Point { x: 1, y: 2.5 }, &mut count);
    println!("{name} {numbers} {words} {shape} {list} {shown}");
}
)";

TEST_F(Command, GdbStepsThroughLinesAndPrintsLocals) {
  write("a.spr", kDebugged);
  const std::string session = succeeds(
      "SPROUT_VERIFY=1 sprout build -g -O0 a.spr && gdb -q -nx -batch -ex 'break a.spr:19' -ex run "
      "-ex step -ex next -ex next "
      "-ex backtrace -ex 'info args' -ex 'info locals' -ex up -ex 'info locals' -ex 'print "
      "*list.Cell._0' ./a");
  for (const char* shown :
       {R"(#0 +describe\$Point .* at a.spr:8)", R"(#1 .* in main \(\) at a.spr:19)",
        R"(item = \{x = 1, y = 2.5\})", "count = 6", R"(text = "<Point \{ x: 1, y: 2.5 \}>")",
        R"(name = "abab")", R"(numbers = \{1, 2, 3\})", R"(_0 = "a", _1 = "bb")",
        R"(Circle = \{_0 = 1.5\})", "gone = <not allocated>", R"(\$1 = \{_0 = 7, .*Nil)"}) {
    EXPECT_THAT(session, ContainsRegex(shown));
  }
}

TEST_F(Command, GdbShowsWhatADynHolds) {
  write("a.spr", R"(struct Point { x: i64 }
fn main() {
    let (first, second): (dyn Show, dyn Show) = (Point { x: 4 }, 2.5);
    println!("{first} {second}");
})");
  EXPECT_THAT(succeeds("sprout build -g -O0 a.spr && gdb -q -nx -batch -ex 'break a.spr:4' -ex run "
                       "-ex 'print first' -ex 'print second' ./a"),
              ContainsRegex(R"(dyn Show.*Point = \{_0 = \{x = 4\}.*f64 = \{_0 = 2.5\})"));
}

TEST_F(Command, GdbPrintsPartsThatShareTheirSource) {
  write("a.spr", R"(fn main() {
    let words = (0..100).map(|i| i.show())[50..];
    let numbers = (0..100).to_array()[60..];
    let text = "abc".repeat(100)[1..];
    println!("{words} {numbers} {text}");
})");
  const std::string session = succeeds(
      "sprout build -g -O0 a.spr && gdb -q -nx -batch -ex 'break a.spr:5' -ex run "
      "-ex 'info locals' -ex 'print words.Part.First.items' ./a");
  for (const char* shown :
       {R"(text = "bcabc)", R"(numbers = \{60, 61)", R"(_0 = "50", _1 = "51")"}) {
    EXPECT_THAT(session, ContainsRegex(shown));
  }
}

TEST_F(Command, GdbStopsAtAPanicAndPrintsAsSproutDoes) {
  write("a.spr", R"(enum List { Nil, Cons(u8, List) }
struct Point { x: f64, name: Option<char> }
fn main() {
    let mut map = Map::new();
    for i in 0..20 { map[i.show()] = Some(i); }
    for i in 2..19 { map.remove(i.show()); }
    let words = "a \"b".split(" ");
    let other = (List::Cons(1, List::Nil), [Point { x: 1.0, name: None }], Set::from(words));
    let none: Option<String> = None;
    println!("{map}\n{words}\n{other}\n{none}\n{}", words[map.len()]);
    println!("{map} {words} {other} {none}");
})");
  const std::string session = succeeds(
      "sprout build -g -O0 a.spr && gdb -q -nx -batch -iex 'set auto-load safe-path .' -ex run "
      "-ex 'frame function main' -ex 'info locals' ./a");
  for (const char* shown :
       {"at a.spr:10", R"(map = {"0": Some(0), "1": Some(1), "19": Some(19)})",
        R"(words = ["a", "\"b"])", "none = None",
        R"(other = (Cons(1, Nil), [Point { x: 1.0, name: None }], {"a", "\"b"}))"}) {
    EXPECT_THAT(session, testing::HasSubstr(shown));
  }
}

TEST_F(Command, GdbSeesEveryFrameOfOptimisedCode) {
  write("a.spr", kDebugged);
  EXPECT_THAT(succeeds("SPROUT_VERIFY=1 sprout build -g a.spr && gdb -q -nx -batch -ex 'break "
                       "a.spr:7' -ex run -ex backtrace ./a"),
              ContainsRegex(R"(#0 .*describe\$Point .*#1 .*main \(\) at a.spr:19)"));
}

}  // namespace
}  // namespace sprout::driver
