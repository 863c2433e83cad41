// `difftest PATH...` from the outside: what it takes for a case, and which verdict it gives.

#include <fmt/core.h>

#include "difftest/report/formats.h"
#include "difftest/tests/sandbox.h"

namespace sprout::difftest {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class CorpusRun : public Sandbox {
 protected:
  Judgement judgementOf(const std::string& program, const std::string& options = "") {
    write("case.spr", program + "\n");
    const Ran ran = onMock("case.spr --json report.json " + options);
    const Judgement judgement = loadReport(path("report.json")).cases.at(0).judgement;
    EXPECT_EQ(ran.status, passes(judgement.verdict) ? 0 : 1) << ran.err;
    EXPECT_THAT(ran.out,
                HasSubstr(passes(judgement.verdict) ? "passed, 0 failed" : "0 passed, 1 failed\n"));
    return judgement;
  }

  std::string_view verdictOf(const std::string& program, const std::string& options = "") {
    return nameOf(judgementOf(program, options).verdict);
  }

  void expectRefusal(const std::string& arguments, const std::string& words) {
    const Ran ran = shell("difftest " + arguments);
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_THAT(ran.err, HasSubstr(words));
  }
};

TEST_F(CorpusRun, TheSmallestDifferenceIsAMismatch) {
  EXPECT_EQ(verdictOf("echo same; echo same >&2"), "pass");
  for (const char* extra :
       {"echo", R"(printf '\0')", R"(printf '\r')", "printf ' '", "echo >&2", "exit 1"}) {
    EXPECT_EQ(verdictOf(fmt::format("printf same; if [ $ENGINE = O2 ]; then {}; fi", extra)),
              "mismatch")
        << extra;
  }
}

TEST_F(CorpusRun, EnginesThatFailAlikeStillFail) {
  EXPECT_EQ(verdictOf("kill -SEGV $$"), "crash");
  EXPECT_EQ(verdictOf("exit 70"), "crash");
  EXPECT_EQ(verdictOf("// timeout: 0.1\nsleep 60"), "timeout");
  EXPECT_EQ(verdictOf("sleep 60", "--timeout 0.1"), "timeout");
  EXPECT_EQ(verdictOf("echo 'leak: 2 objects' >&2; exit 103"), "leak");
  EXPECT_EQ(verdictOf("echo 'fatal: stack overflow' >&2; exit 102"), "inconclusive");
  EXPECT_EQ(verdictOf("exit 3"), "wrong");
  EXPECT_EQ(verdictOf("// exit: 1\n# all says error: no"), "wrong");
}

TEST_F(CorpusRun, ACaseMayExpectAnyStatus) {
  EXPECT_EQ(verdictOf("// exit: 102\necho 'fatal: out of memory' >&2; exit 102"), "pass");
  EXPECT_EQ(verdictOf("// exit: 70\nexit 70"), "pass");
  EXPECT_EQ(verdictOf("// exit: 139\nkill -SEGV $$"), "crash");
  EXPECT_EQ(verdictOf("// exit: 101\ntrue"), "wrong");
}

TEST_F(CorpusRun, AKnownFailureMustFail) {
  EXPECT_EQ(verdictOf("// xfail: not yet\necho $ENGINE"), "xfail");
  EXPECT_EQ(verdictOf("// xfail: not yet\necho same"), "xpass");
}

TEST_F(CorpusRun, ExpectedFilesAreComparedExactly) {
  write("case.stdout", "one\n");
  EXPECT_EQ(verdictOf("echo one"), "pass");
  EXPECT_EQ(verdictOf("printf one"), "wrong");
  EXPECT_EQ(verdictOf("echo one; echo noise >&2"), "wrong");
  write("case.stderr", "noise\n");
  EXPECT_EQ(verdictOf("echo one; echo noise >&2"), "pass");
}

TEST_F(CorpusRun, DirectivesReachTheProgramOnEveryEngine) {
  write("case.stdin", "input\n");
  write("case.stdout", "[7][two words][][a\"b] x y 1 1 input\n");
  const std::string program =
      R"sh(printf '[%s]' "$@"; echo " $COLOUR $SPROUT_LEAK_CHECK $SPROUT_CHECKED_HEAP $(cat)")sh";
  EXPECT_EQ(
      verdictOf("// Prose.\r\n\r\n// args: 7 \"two words\" '' a\\\"b\r\n// env: COLOUR='x y'\r\n" +
                    program,
                "--checked-heap --engines interp,plain,O0,O1,O2,O3,shared"),
      "pass");
  removeTree(path("case.stdout"));
  EXPECT_EQ(verdictOf("// leaks: allowed\n[ -z \"$SPROUT_LEAK_CHECK\" ]"), "pass");
  EXPECT_EQ(verdictOf("// flags: -O1\n[ $ENGINE = O1 ]"), "pass");
}

TEST_F(CorpusRun, ErrorsMustStandOnExactlyTheMarkedLines) {
  EXPECT_EQ(verdictOf("# all says error: no such name //~ error: such"), "pass");
  EXPECT_EQ(verdictOf("# all says error: no such name //~ error: type"), "wrong");
  EXPECT_EQ(verdictOf("# all says error: one //~ error\n# all says error: two"), "wrong");
  EXPECT_EQ(verdictOf("# all says error: one //~ error\n# //~ error"), "wrong");
  EXPECT_EQ(verdictOf("# //~ error"), "wrong");
  EXPECT_EQ(verdictOf("exit 1 # //~ error"), "mismatch");
  EXPECT_EQ(verdictOf("# all says error: one //~ error\n# check says error: two"), "mismatch");
  EXPECT_EQ(verdictOf("# O2 says error: one"), "mismatch");
}

TEST_F(CorpusRun, WarningsAreCheckedOnlyWhereSomeAreMarked) {
  EXPECT_EQ(verdictOf("# all says warning: unused"), "pass");
  EXPECT_EQ(verdictOf("# all says warning: unused //~ warning: unused"), "pass");
  EXPECT_EQ(verdictOf("# all says warning: unused //~ warning\n# all says warning: more"), "wrong");
  EXPECT_EQ(verdictOf("echo $ENGINE # all says warning: unused //~ warning"), "mismatch");
}

TEST_F(CorpusRun, AFolderWithAMainFileIsOneCase) {
  write("all/app/main.spr", "# all says error: here //~ error\n");
  write("all/app/geo/module.spr", "\n# all says error: there //~ error: there\n");
  write("all/naïve name.spr", "true\n");
  write("all/.hidden/skipped.spr", "exit 1\n");
  shell("ln -s . all/loop");
  EXPECT_THAT(onMock("all/ all/app").out, EndsWith("2 passed, 0 failed\n"));
  EXPECT_THAT(onMock("all --exclude 'all/a*'").out, EndsWith("1 passed, 0 failed\n"));
  EXPECT_THAT(onMock("all --filter app").out, EndsWith("1 passed, 0 failed\n"));
  EXPECT_THAT(onMock("all --filter app --filter 'na*'").out, EndsWith("2 passed, 0 failed\n"));
  EXPECT_THAT(onMock("all --exclude app --exclude none").out, EndsWith("1 passed, 0 failed\n"));
  EXPECT_THAT(onMock("all --filter 'na*name'").out, EndsWith("1 passed, 0 failed\n"));
  write("all/app/geo/module.spr", "# all says error: there\n");
  EXPECT_THAT(onMock("all").out, HasSubstr("geo/module.spr:1: unmarked error: there"));
}

TEST_F(CorpusRun, AFailureShowsTheFirstDifferingByteAndCommandsThatWork) {
  write("odd 'folder/case.spr", "// args: 'a b'\nseq 5; echo \"$1 \033$ENGINE\"\n");
  const std::string out = onMock("odd*").out;
  EXPECT_THAT(
      out,
      AllOf(HasSubstr("stdout differs at byte 16 (line 6, column 6): interp has 'i', O0 has 'O'"),
            HasSubstr("    5 | 5\n  - 6 | a b \\x1binterp\n  + 6 | a b \\x1bO0\n"),
            Not(HasSubstr("\033"))));
  const std::vector<std::string_view> commands = linesOf(split(out, "repeat with:\n").back());
  EXPECT_EQ(shell(std::string(commands.at(0))).out, out);
  EXPECT_THAT(shell(std::string(commands.at(1))).out, EndsWith("a b \033interp\n"));
}

TEST_F(CorpusRun, TheSignatureIgnoresValuesButNotTheKindOfFailure) {
  const auto signatureOf = [&](const std::string& fault) {
    return judgementOf(fmt::format("if [ $ENGINE = O2 ]; then {}; fi", fault)).signature;
  };
  EXPECT_EQ(signatureOf("echo 1"), signatureOf("seq 50"));
  EXPECT_NE(signatureOf("echo 1"), signatureOf("echo 1 >&2"));
  EXPECT_EQ(signatureOf("echo 'error: no `f` in 12' >&2; exit 70"),
            signatureOf("echo 'error: no `go` in 7' >&2; exit 70"));
  EXPECT_NE(signatureOf("echo 'error: no type' >&2; exit 70"),
            signatureOf("echo 'error: no body' >&2; exit 70"));
}

TEST_F(CorpusRun, BlessWritesOnlyWhatAllEnginesAgreeOn) {
  write("agreed.spr", "echo new\n");
  write("agreed.stderr", "stale\n");
  write("noisy.spr", "echo loud >&2\n");
  write("split.spr", "echo $ENGINE\n");
  write("split.stdout", "kept\n");
  write("known.spr", "// xfail: prints the wrong thing\necho wrong\n");
  write("known.stdout", "right\n");
  write("crash.spr", "exit 70\n");
  write("rejected.spr", "# all says error: no\n");
  EXPECT_THAT(onMock(". --bless").out, EndsWith("2 passed, 3 failed, 1 known failure\n"));
  EXPECT_EQ(shell("grep '' *.std*; ls noisy.stdout").out,
            "agreed.stdout:new\nknown.stdout:right\nnoisy.stderr:loud\nsplit.stdout:kept\nnoisy."
            "stdout\n");
  EXPECT_FALSE(exists(path("crash.stdout")) || exists(path("rejected.stdout")));
}

TEST_F(CorpusRun, ARejectedCaseMayExpectTheWholeTextOfItsErrors) {
  write("case.spr", "fn main() { let n: bool = 1.5; } //~ error\n");
  write("case.stderr", "");
  EXPECT_THAT(shell("difftest case.spr").out, HasSubstr("stderr differs"));
  EXPECT_EQ(shell("difftest --bless case.spr").status, 0);
  EXPECT_THAT(shell("cat case.stderr").out, HasSubstr("expected because of this"));
  EXPECT_EQ(shell("difftest case.spr").status, 0);
  write("case.spr", "fn main() { let n: bool = 1.5; }\n//~ error\n");
  EXPECT_THAT(shell("difftest --bless case.spr").out, HasSubstr("must be edited by hand"));
}

TEST_F(CorpusRun, WhatACaseForksIsKilledWithIt) {
  // Each engine's stray holds the lock, so the next gets it only once that stray is dead.
  const std::string stray = "exec 9<case.spr; flock 9; sleep 600 & ";
  EXPECT_EQ(verdictOf(stray + "echo done"), "pass");
  EXPECT_EQ(verdictOf(stray + "wait", "--timeout 0.2"), "timeout");
  EXPECT_EQ(shell("flock --wait 60 case.spr true").status, 0);
}

TEST_F(CorpusRun, LargeOutputIsComparedToItsLastByteInLittleMemory) {
  write("case.spr", "head -c 100000000 /dev/zero; [ $ENGINE = interp ] && echo a || echo b\n");
  const Ran ran =
      shell("/usr/bin/time -qf %M difftest case.spr --engines interp,O0 --sprout $MOCK");
  EXPECT_THAT(ran.out, HasSubstr("stdout differs at byte 100000001 (line 1, column 100000001)"));
  // The address sanitizer holds back what is freed.
  if (!__has_feature(address_sanitizer)) EXPECT_LT(std::stol(ran.err), 50'000) << "kilobytes";
}

TEST_F(CorpusRun, ARunThatTestsNothingIsRefused) {
  write("empty/notes.txt", "");
  write("case.spr", "true\n");
  expectRefusal("", "no cases");
  expectRefusal("empty --sprout $MOCK", "no cases");
  expectRefusal("case.spr --sprout $MOCK --filter other", "no cases");
  expectRefusal("case.spr absent --sprout $MOCK", "absent: no such file");
  expectRefusal("case.spr --sprout ./absent", "absent, which is missing");
  expectRefusal("case.spr --sprout $MOCK --engines interp,O9", "unknown engine `O9`");
  expectRefusal("case.spr --sprout $MOCK --engines O2,O2", "listed twice");
  expectRefusal("case.spr --sprout $MOCK --json empty", "Is a directory");
  expectRefusal("case.spr --shard 0/4", "`--shard` takes I/N");
  expectRefusal("case.spr -j 0", "`--jobs` takes");
  expectRefusal("case.spr --blessed", "--blessed");
  expectRefusal("bisect case.spr", "`difftest bisect passes`");
}

TEST_F(CorpusRun, ABadDirectiveIsRefusedWithItsLine) {
  for (const char* line :
       {"// exit: many", "// exit: 256", "// timeout: 0", "// args: 'open", "// env: NAME",
        "// leaks: yes", "// xfail:", "// colour: red", "//~ eror", "//~^ error"}) {
    write("case.spr", fmt::format("\xef\xbb\xbf#!/usr/bin/env sprout\n{}\n", line));
    expectRefusal("case.spr --sprout $MOCK", "case.spr:2: ");
  }
  write("case.spr", "// Prose.\n// exti: 1\n");
  expectRefusal("case.spr --sprout $MOCK", "did you mean `exit`?");
  EXPECT_EQ(verdictOf("// Prose that wraps\n// here: is no directive.\n//~~~~\ntrue\n// exit: 9"),
            "pass");
}

TEST_F(CorpusRun, AConfigBringsItsOwnLanguageAndEngines) {
  write("setup/copy", "#!/bin/sh\ncp \"$1\" \"$2\"\n");
  shell("chmod +x setup/copy");
  write("setup/sh.json", R"({"extension": ".sh", "comment": "#", "engines": {
    "direct": {"run": ["sh", "{source}"]},
    "built": {"build": ["./copy", "{source}", "{binary}"], "run": ["bash", "{binary}"]}}})");
  write("cases/same.sh", "# args: '$HOME; x'\n# exit: 4\necho \"$1\"; exit 4\n");
  write("cases/same.stdout", "$HOME; x\n");
  write("cases/other.sh", "echo \"${BASH_VERSION:+bash}\"\n");
  EXPECT_THAT(
      shell("difftest --config setup/sh.json cases").out,
      AllOf(HasSubstr("direct has a line end, built has 'b'"), EndsWith("1 passed, 1 failed\n")));
}

TEST_F(CorpusRun, ABadConfigIsRefusedWithItsCause) {
  write("case.spr", "true\n");
  for (const auto& [config, words] : std::initializer_list<std::pair<const char*, const char*>>{
           {"{", "not valid JSON"},
           {"[]", "must be a JSON object"},
           {R"({"engines": {}})", "at least one engine"},
           {R"({"engine": {}})", "unknown key `engine`"},
           {R"({"engines": {"a": {"run": "sh {source}"}}})", "`run` of engine `a` must be a list"},
           {R"({"engines": {"a": {"run": ["no-such-program"]}}})",
            "no-such-program, which is missing"}}) {
    write("config.json", config);
    expectRefusal("case.spr --config config.json", words);
  }
}

TEST_F(CorpusRun, ABuildThatMakesNothingIsACrash) {
  write("config.json", R"({"engines": {"a": {"build": ["true"], "run": ["{binary}"]}}})");
  EXPECT_THAT(judgementOf("true", "--config config.json").reason, HasSubstr("could not start"));
}

}  // namespace
}  // namespace sprout::difftest
