// `sprout test` and an installed copy, as a user meets them.

#include <fmt/core.h>

#include "difftest/tests/sandbox.h"

namespace sprout::driver {
namespace {

using difftest::Ran;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using TestVerb = difftest::Sandbox;

TEST_F(TestVerb, RunsEachTestAloneAndShowsTheOutputOfFailures) {
  write("a.spr", R"(
    #[test] fn panics() { println!("before"); assert_eq!(1, 2); }
    #[test] fn passes() { println!("quiet"); }
    mod inner { #[test] fn errs() -> Result<(), String> { Err("no luck") } }
    #[test] fn exits() { std::process::exit(3); }
    fn main() { panic!("not a test"); })");
  const Ran ran = shell("sprout test a.spr");
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.out,
            "test panics ... FAILED\ntest passes ... ok\ntest inner::errs ... FAILED\ntest exits "
            "... FAILED\n"
            "\n---- panics ----\nbefore\npanic: assertion failed: 1 != 2 at a.spr:2:47\n"
            "\n---- inner::errs ----\nerror: no luck\n"
            "\n---- exits ----\nexited with status 3\n"
            "\n1 passed, 3 failed\n");
  const Ran filtered = shell("sprout test -O0 a.spr pass");
  EXPECT_EQ(filtered.status, 0);
  EXPECT_EQ(filtered.out, "test passes ... ok\n\n1 passed, 0 failed\n");
}

TEST_F(TestVerb, FailsATestOnWhichTheEnginesDiffer) {
  write("a.spr", R"(#[test] fn halves() { println!("{}", std::hint::black_box(-3) / 2); })");
  EXPECT_THAT(
      shell("SPROUT_FAULT=division-by-shift " SPROUT_BIN_DIR "/../faults/sprout test a.spr").out,
      HasSubstr("In the interpreter (status 0):\n-1\nIn native code (status 0):\n-2\n"));
}

TEST_F(TestVerb, DoesNotBlameTheEnginesForWhatARunLeavesBehind) {
  write("a.spr", R"(use std::fs;
    #[test] fn once() { assert!(!fs::exists("made")); fs::write("made", "").unwrap(); }
    #[test] fn alternates() {
        let old = fs::read_to_string("flag").unwrap_or("");
        fs::write("flag", if old == "" { "set" } else { "" }).unwrap();
        println!("{old}");
    })");
  EXPECT_THAT(shell("sprout test -O0 a.spr").out,
              AllOf(StartsWith("test once ... FAILED\ntest alternates ... ok\n"),
                    HasSubstr("In run 2 of 4 (status 101):\npanic"), Not(HasSubstr("differ"))));
}

TEST_F(TestVerb, StopsAnEndlessTestAndShowsOnlyTheEndsOfALongOutput) {
  write("a.spr", R"(#[test] fn spins() { eprintln!("started"); loop {} }
                    #[test] fn talks() { println!("a{}z", "-".repeat(3000000)); panic!(); })");
  EXPECT_THAT(shell("sprout test -O0 --timeout 0.2 a.spr spins").out,
              HasSubstr("timed out after 0.2 s in the interpreter"));
  const Ran talked = shell("sprout test -O0 a.spr talks");
  EXPECT_LT(talked.out.size(), 40'000);
  EXPECT_THAT(talked.out, AllOf(HasSubstr("\na--"), HasSubstr("left out"), HasSubstr("--z\n")));

  const Ran unjudged = shell("TMPDIR=/nowhere sprout test -O0 a.spr talks");
  EXPECT_EQ(unjudged.status, 2);
  EXPECT_THAT(unjudged.err, HasSubstr("/nowhere"));
}

TEST_F(TestVerb, SeesAFailureWhenItsParentIgnoresChildren) {
  write("a.spr", "#[test] fn fails() { std::process::exit(3); }");
  EXPECT_EQ(shell("env --ignore-signal=CHLD sprout test -O0 a.spr").status, 1);
}

TEST_F(TestVerb, NeverPassesWithoutRunningATest) {
  for (const auto& [program, filter, words] :
       {std::tuple{"fn main() {}", "", "has no tests"},
        {"#[test] fn a() {}", "other", "no test has `other`"},
        {"#[test] fn a() -> bool { false }", "", "`a` returns `()`"},
        {"#[test] fn a() { b(); }", "", "cannot find"}}) {
    write("a.spr", program);
    const Ran ran = shell(fmt::format("sprout test a.spr {}", filter));
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.err, HasSubstr(words));
  }
}

using Installed = difftest::Sandbox;

TEST_F(Installed, WorksFromItsPrefixWithManualPagesAndCompletion) {
  ASSERT_EQ(shell("cmake --install " SPROUT_BIN_DIR "/.. --prefix prefix").status, 0);
  write("cases/a.spr", R"(fn main() { println!("hello"); })");
  write("cases/a.stdout", "hello\n");
  EXPECT_EQ(shell("env -i prefix/bin/difftest cases").out, "1 passed, 0 failed\n");

  EXPECT_THAT(read("prefix/share/man/man1/sprout.1"),
              AllOf(HasSubstr(".SS sprout repl"), HasSubstr(R"(\fB\-\-emit KIND\fR)")));
  EXPECT_THAT(read("prefix/share/man/man1/difftest.1"), HasSubstr(".SS difftest bisect commits"));
  const auto completions = [&](const std::string& line) {
    return shell("source prefix/share/bash-completion/completions/sprout; COMP_WORDS=(" + line +
                 "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _sprout_complete; echo -n "
                 "${COMPREPLY[*]}")
        .out;
  };
  EXPECT_EQ(completions("sprout re"), "repl");
  EXPECT_EQ(completions("sprout run --in"), "--interp");
  EXPECT_EQ(completions("sprout run re"), "");
  EXPECT_EQ(completions("difftest bisect ''"), "passes commits versions");
  EXPECT_EQ(completions("difftest bisect commits --go"), "--good");
  EXPECT_EQ(completions("difftest --jo"), "--jobs");

  const Ran packaged = shell(SPROUT_SOURCE_DIR "/packaging/debian/finish-tree prefix 1.0 someone");
  EXPECT_EQ(packaged.status, 0) << packaged.err;
  EXPECT_THAT(read("prefix/share/doc/sprout/copyright"),
              AllOf(HasSubstr("notices/llvm-"), HasSubstr("notices/libstdc++-")));
  EXPECT_THAT(read("prefix/share/doc/sprout/notices/libedit-dev"), HasSubstr("Redistribution"));
}

}  // namespace
}  // namespace sprout::driver
