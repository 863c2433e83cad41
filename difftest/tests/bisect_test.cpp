// Bisecting Sprout. Scratch histories wrap the mock compiler, so that a commit can break it.

#include <fmt/core.h>

#include "difftest/bisect/ir_listing.h"
#include "difftest/tests/sandbox.h"

namespace sprout::difftest {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class BisectCommits : public Sandbox {
 protected:
  // Commits 1 to 12, tagged c1 to c12. From `faulty` on, the compiler sets $FAULT.
  void makeHistory(int faulty, const std::string& broken) const {
    write("repo/build.sh",
          R"sh([ ! -e broken ] && mkdir -p out &&
      printf '#!/bin/sh\nFAULT=%s exec "$MOCK" "$@"\n' "$(cat fault)" > out/sprout && chmod +x out/sprout)sh");
    const Ran made = shell(fmt::format(R"(set -e; cd repo; git init -q; touch fault
      git config user.name Test; git config user.email test@example.invalid
      for i in $(seq 12); do
        echo $i > notes; rm -f broken
        [ $i != {} ] || echo yes > fault
        case " {} " in *" $i "*) touch broken;; esac
        git add -A; git commit -qm "Change $i"; git tag c$i
      done)",
                                       faulty, broken));
    ASSERT_EQ(made.status, 0) << made.err;
    write("case.spr", "if [ $ENGINE = interp ]; then echo $FAULT; else echo; fi\n");
  }

  Ran bisect(const std::string& options = "--good c1",
             const std::string& build = "sh build.sh") const {
    return shell(
        fmt::format("difftest bisect commits case.spr --engines interp,O0 --repo repo --sprout "
                    "out/sprout --build '{}' {}",
                    build, options));
  }

  std::string hashOf(const std::string& tag) const {
    return std::string(trimmed(shell("git -C repo rev-parse " + tag).out));
  }
  std::string snapshot() const { return shell("find repo -type f -exec md5sum {} + | sort").out; }
};

TEST_F(BisectCommits, NamesTheCommitPastOnesThatDoNotBuild) {
  makeHistory(9, "6 7");
  const Ran ran = bisect();
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("skipped: it does not build"),
                             HasSubstr("first bad commit: " + hashOf("c9") + "\n  Change 9\n"),
                             HasSubstr("M\tfault\n")));
}

TEST_F(BisectCommits, SaysWhenBrokenCommitsLeaveARange) {
  makeHistory(6, "6 7");
  const Ran ran = bisect();
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, HasSubstr(fmt::format(
                           "one of these 3:\n  {} Change 8\n  {} Change 7\n  {} Change 6\n",
                           hashOf("c8"), hashOf("c7"), hashOf("c6"))));
}

TEST_F(BisectCommits, ConfirmsBothEndsFirst) {
  makeHistory(5, "2");
  EXPECT_THAT(bisect("--good c6").err, HasSubstr("already fails at the good end"));
  EXPECT_THAT(bisect("--good c1 --bad c4").err, HasSubstr("passes at the bad end"));
  EXPECT_THAT(bisect("--good c2").err, HasSubstr("the good end does not build"));
  EXPECT_THAT(bisect("--good c9 --bad c3").err, HasSubstr("must be older"));
  EXPECT_THAT(bisect("--good c99").err, HasSubstr("`c99` names no commit"));
  EXPECT_THAT(bisect("--good c4 --bad c5").out, HasSubstr("first bad commit: " + hashOf("c5")));
}

TEST_F(BisectCommits, BlamesNoCommitForAFlakyCase) {
  makeHistory(5, "");
  write(
      "case.spr",
      "[ $ENGINE = interp ] || { echo >> runs; [ $(($(wc -l < runs) % 2)) = 0 ] || echo odd; }\n");
  const Ran ran = bisect();
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("the case is flaky"), Not(HasSubstr("first bad commit"))));
}

TEST_F(BisectCommits, ChangesNoByteOfTheRepositoryEvenWhenInterrupted) {
  makeHistory(5, "");
  shell(
      "cd repo; git bisect start c12 c1; echo staged > notes; git add notes; echo unstaged > "
      "notes");
  const std::string before = snapshot();
  EXPECT_EQ(bisect("--good c1 --bad c12", "kill -INT $PPID; sleep 600").status, 130);
  EXPECT_EQ(bisect("--good c1 --bad c12").status, 0);
  EXPECT_EQ(snapshot(), before);
}

using BisectPasses = Sandbox;

constexpr const char* kCallWork = R"(fn main() { println!("{}", work(std::hint::black_box(3))); })";

TEST_F(BisectPasses, NamesEachStepWithItsFunctionBeforeAndAfter) {
  for (const int step : {1, 4, 5, 9}) {
    write("case.spr", fmt::format("echo $((STEPS >= {}))\n", step));
    const Ran ran = onMock("bisect passes case.spr");
    const char* kind = step <= 4 ? "mono" : "llvm";
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.out,
                AllOf(HasSubstr(fmt::format(
                          "step {0} of 9 changes the result of O2: pass{0} on work", step)),
                      HasSubstr(fmt::format("-   {}{}\n", kind, step - 1)),
                      HasSubstr(fmt::format("+   {}{}\n", kind, step)), Not(HasSubstr("other"))));
  }
}

TEST_F(BisectPasses, FollowsAFailureWhoseBytesVary) {
  write("case.spr", "[ $STEPS -lt 6 ] || echo $$\n");
  EXPECT_THAT(onMock("bisect passes case.spr").out, HasSubstr("\nbroken by pass6 on work\n"));
}

TEST_F(BisectPasses, NamesAnLlvmPassUnderClang) {
  write("folds.c", "int main(void) { int n = 21; return __builtin_constant_p(n); }\n");
  const Ran ran = run({kDifftest, "bisect", "passes", "folds.c", "--engines", "clang-O0,clang-O2",
                       "--config", kExamples + "/c/engines.json"});
  EXPECT_THAT(ran.out, HasSubstr("\nbroken by SROAPass on main\n")) << ran.err;
}

TEST_F(BisectPasses, SaysWhenNoStepIsAtFault) {
  for (const auto& [program, words] : {std::pair{"echo $ENGINE", "no optimisation step changes"},
                                       {"true", "the case passes"},
                                       {"echo $$", "no optimisation step changes"}}) {
    write("case.spr", program);
    const Ran ran = onMock("bisect passes case.spr");
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out, HasSubstr(words));
  }
}

TEST_F(BisectPasses, NamesEachPlantedFaultThatIsAnOptimisation) {
  for (const auto& [fault, body] : std::initializer_list<std::pair<const char*, const char*>>{
           {"division-by-shift", "(-n) / 2"},
           {"unsigned-difference-unchecked", "(0 - n as u8) as i64"},
           {"store-unchecked", "let mut xs = [1, 2, 3]; xs[n] = 0; 0"},
           {"float-comparison-inverted", "(0.0 / 0.0 >= n as f64) as i64"},
           {"right-operand-first", R"(({ print!("a"); n }) + { print!("b"); n })"},
           {"unused-closure-call-dropped", R"(let f = || print!("a"); f(); 0)"},
           {"shared-array-changed-in-place",
            "let xs = [n]; let mut ys = xs; ys[0] = 0; xs[0] + ys[0]"}}) {
    write("case.spr", fmt::format("fn work(n: i64) -> i64 {{ {} }}\n{}", body, kCallWork));
    const Ran ran = shell(fmt::format(
        "SPROUT_FAULT={} {}/../faults/difftest bisect passes case.spr --engines interp,O2", fault,
        SPROUT_BIN_DIR));
    EXPECT_THAT(ran.out, AllOf(HasSubstr(fmt::format("O2: {} on work\n", fault)),
                               testing::ContainsRegex("work before:\n. fn work")))
        << ran.err;
  }
}

// Only LLVM turns this recursion into a loop, and so saves it from a stack overflow.
TEST_F(BisectPasses, ReachesIntoLlvm) {
  write("case.spr",
        fmt::format(
            "// env: SPROUT_STACK_SIZE=1048576\n"
            "fn work(n: i64) -> i64 {{ if n == 9000000 {{ 0 }} else {{ n ^ work(n + 1) }} }}\n{}",
            kCallWork));
  EXPECT_THAT(shell("difftest bisect passes case.spr --engines interp,O2").out,
              AllOf(HasSubstr("O2: TailCallElimPass on work"), HasSubstr(" after:\n"),
                    HasSubstr("define internal")));
}

TEST(OptimiserLog, NamesTheFunctionOfALoopOrACycle) {
  const auto functionIn = [](const std::string& subject) {
    return lastStepIn("BISECT: running pass (7) A<B> on " + subject +
                      "\nBISECT: NOT running pass (8) C on g\n")
        .value()
        .function();
  };
  EXPECT_EQ(functionIn("sum$i64"), "sum$i64");
  EXPECT_EQ(functionIn("loop %body in function sum$i64"), "sum$i64");
  EXPECT_EQ(functionIn("(sum$i64, main)"), "sum$i64");
}

}  // namespace
}  // namespace sprout::difftest
