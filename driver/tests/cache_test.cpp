#include <random>

#include <fmt/core.h>

#include "driver/tests/command.h"

namespace sprout::driver {
namespace {

using testing::HasSubstr;

class BuildCache : public Command {};

// Two modules have the same code at different types, so their instances are merged.
std::string moduleText(unsigned blankLines, unsigned divisor, std::string_view type) {
  return std::string(blankLines, '\n') +
         fmt::format(R"(struct Row {{ key: {1}, name: String }}
pub fn total(n: i64) -> i64 {{
    let mut rows = (0..n).map(|i| Row {{ key: (i * 7 % 5) as {1}, name: i.show() }});
    rows.sort_by_key(|row| row.key);
    rows.map(|row| row.name).join("").len() + rows[0].key as i64 + 100 / {0}
}})",
                     divisor == 0 ? "(n - n)" : std::to_string(divisor), type);
}

TEST_F(BuildCache, AfterAnyEditsABuildInPartsEqualsAColdOne) {
  write("main.spr", "mod a; mod b; fn main() { println!(\"{}\", a::total(200) + b::total(300)); }");
  write("a.spr", moduleText(0, 1, "i64"));
  write("b.spr", moduleText(0, 1, "i64"));
  std::mt19937 random(19);
  for (int edit = 0; edit < 8; ++edit) {
    const std::string text =
        moduleText(random() % 3, random() % 4, random() % 2 == 0 ? "i64" : "u8");
    write(random() % 2 == 0 ? "a.spr" : "b.spr", text);
    succeeds(
        "sprout build --part-size 30 main.spr -o warm && taskset -c $(taskset -cp $$ | sed 's/.*: "
        "//; s/[-,].*//') sprout build --no-cache --part-size 30 main.spr -o cold && cmp warm "
        "cold");
    const Ran native = shell("./warm");
    const Ran interpreted = shell("sprout run --interp main.spr");
    EXPECT_EQ(native.out + native.err, interpreted.out + interpreted.err);
  }
}

TEST_F(BuildCache, MovingALineCompilesOnlyThePartWithThePositions) {
  write("main.spr", "mod a; mod b; fn main() { println!(\"{}\", a::total(200) + b::total(300)); }");
  write("a.spr", moduleText(0, 1, "i64"));
  write("b.spr", moduleText(0, 1, "u8"));
  const std::string build = "sprout build --part-size 30 main.spr && ls .cache/sprout | wc -l";
  const int before = std::stoi(succeeds(build));
  write("a.spr", moduleText(5, 1, "i64"));
  EXPECT_GT(before, 8);
  EXPECT_EQ(std::stoi(succeeds(build)), before + 2);  // That part and the executable.
}

TEST_F(BuildCache, APartWithoutCallsBuildsInSilence) {
  write("a.spr",
        "trait T { fn n(self) -> i64 { 1 } } impl T for i64 {} impl T for bool {}\n"
        "fn main() { let d: [dyn T] = [1, true]; print!(\"{}\", d.map(|t| t.n())); }");
  EXPECT_EQ(succeeds("sprout run --part-size 5 a.spr 2>&1"), "[1, 1]");
}

TEST_F(BuildCache, RepeatsWarningsAndSurvivesDamage) {
  write("a.spr", "fn main() { let unused = 1; print!(\"right\"); }");
  const std::string warning = shell("sprout build a.spr").err;
  EXPECT_THAT(warning, HasSubstr("unused"));
  EXPECT_EQ(shell("sprout build a.spr").err, warning);
  EXPECT_EQ(succeeds("LC_ALL=C sed -i s/right/wrong/ .cache/sprout/* && sprout a.spr"), "right");
  EXPECT_EQ(succeeds("XDG_CACHE_HOME=/dev/null sprout a.spr"), "right");
  EXPECT_EQ(succeeds("sprout clean && sprout run --no-cache a.spr && ls .cache/sprout"), "right");
}

TEST_F(BuildCache, StaysWithinItsLimit) {
  const std::string bytes = succeeds(R"(export SPROUT_CACHE_SIZE=300000
for n in $(seq 16); do echo "fn main() { println!(\"$n\"); }" > a.spr; sprout build -O0 a.spr; done
cat .cache/sprout/* | wc -c)");
  EXPECT_GT(std::stoi(bytes), 100'000);
  EXPECT_LE(std::stoi(bytes), 300'000);
  EXPECT_THAT(fails(1, "SPROUT_CACHE_SIZE=2G sprout a.spr"), HasSubstr("number of bytes"));
}

}  // namespace
}  // namespace sprout::driver
