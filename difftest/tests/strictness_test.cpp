// Nothing goes unchecked in silence, nothing of the user's is overwritten, and trouble with the
// machine is no verdict.

#include "difftest/cases/directives.h"
#include "difftest/support/error.h"
#include "difftest/tests/toy_language.h"

namespace sprout::difftest {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

void readComment(const std::string& comment) {
  Case subject;
  readDirectives(subject, "# " + comment + "\n",
                 {.extension = ".t", .comment = "#", .engineNames = {"O2"}});
}

TEST(NearMiss, OfADirectiveIsRefused) {
  for (const char* comment : {"exit 101",
                              "Exit: 101",
                              "EXIT 101",
                              "exti: 101",
                              "exit = 101",
                              "exit : 101",
                              "exit",
                              "XFAIL: it is broken.",
                              "xfail",
                              "xfail breaks the parser",
                              "xfail(O2) x",
                              "xfail(O2: x",
                              "skp(O2): x",
                              "skip O2: x",
                              "skip: x",
                              "SKIP(O2): x",
                              "time-out: 60",
                              "timeout 60",
                              "timeout(O2): 60",
                              "args 1 two",
                              "flags -O2",
                              "env A=1",
                              "library base.spr",
                              "leaks allowed",
                              "compare stdout",
                              "compare: stdot"}) {
    EXPECT_THROW(readComment(comment), Refusal) << comment;
  }
}

TEST(NearMiss, IsNotSeenInProse) {
  for (const char* comment :
       {"Library functions have bounds.", "library functions keep bounds",
        "Exit early when it is empty.", "Compare two lists.", "Args: the numbers to add",
        "args are ignored", "flags matter here", "Timeout", "skip(n) drops n items",
        "exit(3) ends it", "edit: later", "env::var is read", "Exits 0", "xfail is used below."}) {
    EXPECT_NO_THROW(readComment(comment)) << comment;
  }
}

using Strictness = ToyLanguage;

TEST_F(Strictness, ExpectedOutputThatNothingChecksIsRefused) {
  write("c/new.t", "true\n");
  write("c/folder/main.t", "true\n");
  write("c/old.txt", "");
  for (const std::string stray :
       {"old.stdout", "old.stderr", "new.expected", "new.out", "folder.stdout"}) {
    write("c/" + stray, "");
    EXPECT_THAT(refusalOf("c"), HasSubstr(stray));
    removeTree(path("c/" + stray));
  }
  for (const char* name :
       {"script.lua", "script.stdout", "folder/sample.stdout", "notes.out", "new.out"})
    write(joinPath("c", name), "");
  shell("chmod +x c/new.out");
  EXPECT_EQ(difftest("c").out, "2 cases had no expected output\n2 passed, 0 failed\n");
}

TEST_F(Strictness, OptionsChooseWhatRuns) {
  write("c/math/add.t", "true\n");
  write("c/math/deep/carry.t", "echo $E\n");
  write("c/mathematics/proof.t", "echo $E\n");
  EXPECT_EQ(difftest("c --list --filter math").out, "c/math/add.t\nc/math/deep/carry.t\n");
  EXPECT_THAT(difftest("c --fail-fast -j 1 --json r.json").out,
              EndsWith("1 case did not run, because of --fail-fast\n1 passed, 1 failed\n"));
  EXPECT_EQ(difftest("--list --failed r.json").out, "c/math/deep/carry.t\n");
  EXPECT_THAT(difftest("$PWD/c --failed r.json").out, EndsWith("0 passed, 1 failed\n"));
  EXPECT_THAT(refusalOf("c/mathematics --failed r.json"), HasSubstr("none that failed"));
}

TEST_F(Strictness, NoReportReplacesAnInput) {
  write("c/one.t", "cat data.txt\n");
  for (const char* name : {"other.t", "c/one.stdout", "c/data.txt"}) write(name, "kept\n");
  difftest("c --json r.json");
  shell("ln e.json link.json; cp -a c before");
  for (const char* arguments :
       {"--html c/one.t", "--html other.t", "--json c/one.stdout", "--junit c/data.txt",
        "--json link.json", "--failed r.json --json r.json", "--json new --html new"}) {
    EXPECT_THAT(refusalOf(std::string("c ") + arguments), testing::ContainsRegex("overwrite|both"))
        << arguments;
  }
  EXPECT_EQ(shell("difftest merge r.json --json r.json").status, 2);
  EXPECT_EQ(shell("diff -r before c").status, 0);
}

TEST_F(Strictness, AReportToStdoutContinuesALog) {
  write("c/one.t", "true\n");
  write("log", "earlier\n");
  difftest("c --junit /dev/stdout >> log");
  EXPECT_THAT(read("log"), testing::MatchesRegex("earlier\n.*<testcase.*1 passed, 0 failed\n"));
}

TEST_F(Strictness, TheCommandThatRepeatsAFailureWorksForANameWithADash) {
  write("-one.t", "echo $E\n");
  EXPECT_EQ(shell("eval \"$(difftest . --config e.json | grep '^ *difftest ')\"").status, 1);
}

TEST_F(Strictness, TroubleWithTheMachineIsStatusTwo) {
  write("c/one.t", "head -c 2000000 /dev/zero\n");
  EXPECT_THAT(refusalOf("c > /dev/full"), HasSubstr("No space left"));
  for (const auto& [setting, cause] : {std::pair{"ulimit -f 100;", "File too large"},
                                       {"TMPDIR=absent", "No such file"},
                                       {"ulimit -s 200;", "ulimit -s"}}) {
    const Ran ran = shell(fmt::format("{} difftest c --config e.json", setting));
    EXPECT_EQ(ran.status, 2) << setting;
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }
  configure("", {R"(a="build": ["dd", "if={source}", "of=/dev/full"])"});
  EXPECT_THAT(refusalOf("c"), HasSubstr("No space left"));
}

}  // namespace
}  // namespace sprout::difftest
