// Verdicts and signatures in a language of a --config file, and the keys and directives that bear
// on them.

#include "difftest/judge/gist.h"
#include "difftest/judge/signature.h"
#include "difftest/report/console.h"
#include "difftest/tests/toy_language.h"

namespace sprout::difftest {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

using Verdicts = ToyLanguage;

const std::string kOddOneOut = "if [ $E = c ]; then echo 5; else echo 4; fi";

TEST_F(Verdicts, AFailureIsFlakyOnlyIfItsSignatureChanges) {
  EXPECT_EQ(signatureOf("[ $E = a ] || echo $$"), "mismatch: b in stdout");
  EXPECT_EQ(verdictOf("[ $E = a ] || ! mkdir ~/once 2> /dev/null || echo odd"), "flaky");
  EXPECT_EQ(verdictOf("[ $E = a ] || { mkdir ~/twice && echo odd || kill -SEGV $$; }"), "flaky");
  const std::string rare = "echo >> ~/runs; [ $(wc -l < ~/runs) != 8 ] || echo odd";
  EXPECT_EQ(verdictOf(rare), "pass");
  EXPECT_THAT(judged(rare, "--repeat 4").reason, HasSubstr("it passed until attempt 3"));
}

TEST(Signature, LosesOnlyTheDetailThatVaries) {
  EXPECT_EQ(commonSignature("wrong: status 3: no abc", "wrong: status 3: no xyz"),
            "wrong: status 3");
  EXPECT_EQ(commonSignature("wrong: status 3", "wrong: status 4:"), "wrong: status");
  EXPECT_EQ(commonSignature("mismatch: rejected by b: error: x", "mismatch: rejected by b: y"),
            "mismatch: rejected by b");
  EXPECT_EQ(commonSignature("crash: O2: thread 17 of 20 died", "crash: O2: thread 8 of 9 died"),
            "crash: O2: thread # of # died");
  EXPECT_FALSE(commonSignature("crash: O2: fold", "crash: O2: inline"));
  EXPECT_FALSE(commonSignature("crash: O2: thread 1", "crash: O3: thread 1"));
  EXPECT_FALSE(commonSignature("mismatch: O2 in status, 1 against 0", "mismatch: O2 in stdout"));
  EXPECT_FALSE(commonSignature("wrong: status 3:", ""));
  EXPECT_TRUE(fitsSignature("wrong: status 3: no", "wrong: status"));
  EXPECT_FALSE(fitsSignature("wrong: status 3: no", "wrong: status 4: no"));
}

TEST_F(Verdicts, AStatusThatVariesIsASteadyFailureInEveryCommand) {
  const std::string garbage = "echo >> ~/runs; exit $(($(wc -l < ~/runs) % 50 + 3))";
  configure(kReducer + std::string(R"(, "generate": ["cat", "{config}/c/one.t"])"));
  EXPECT_EQ(signatureOf("echo filler\nif [ $E = b ]; then " + garbage + "; fi"),
            "mismatch: b in status");
  EXPECT_EQ(difftest("reproduce c/one.t").out, "mismatch: b in status\n");
  EXPECT_EQ(difftest("reduce c/one.t -o small.t").status, 0);
  EXPECT_THAT(read("small.t"), Not(HasSubstr("filler")));
  EXPECT_EQ(difftest("fuzz --count 1 --out found").status, 1);
  EXPECT_EQ(shell("cat found/mismatch-*.t").out, read("small.t"));

  write("e.json", R"({"extension": ".t", "engines": {"a": {"run": ["sh", "{sprout}"]}}})");
  write("v1", "true");
  for (const char* version : {"v2", "v3"}) write(version, garbage);
  EXPECT_THAT(difftest("bisect versions c/one.t v1 v2 v3").out, HasSubstr("broken by v2"));
}

TEST_F(Verdicts, ACampaignFindsARareBugBehindManyHitsOfACommonOne) {
  configure(kReducer +
            std::string(R"j(, "generate": ["sh", "-c", "echo echo '$E' $(({seed} / 11))"])j"));
  difftest("fuzz --seed 0 --count 12 -j 1 --out found --json r.json");
  EXPECT_EQ(loadReport(path("r.json")).cases.size(), 2U);
}

TEST_F(Verdicts, TheSignatureNamesTheUnexpectedOrElseTheMinority) {
  configure("", {"c", "a", "b"});
  EXPECT_EQ(signatureOf(kOddOneOut), "mismatch: c in stdout");
  EXPECT_EQ(signatureOf("echo is $E"), "mismatch: a, b in stdout");
  EXPECT_THAT(printed,
              AllOf(HasSubstr("- 1 | is c"), HasSubstr("+ 1 | is a"), HasSubstr("+ 1 | is b")));
  write("c/one.stdout", "5\n");
  EXPECT_EQ(signatureOf(kOddOneOut), "mismatch: a, b in stdout");
  EXPECT_THAT(printed, HasSubstr("c: exited with status 0, with the expected output"));
}

TEST(Gist, HoldsNothingThatVaries) {
  EXPECT_EQ(
      gistOfFirstError("errors.c:3:1: error: no 'x' in /tmp/ccAbc.o or ccXyz.s at 0x7ffc\nmore"),
      "error: no in or at");
  EXPECT_EQ(gistOf("can't index `t`"), "can't index");
  EXPECT_EQ(gistOfCapture("in pass_2 of a.c:3 at 0x7ffc1234, see /tmp/x", "a.c"),
            "in pass_2 of at 0x, see");
}

TEST_F(Verdicts, SproutsStatusesMeanNothingInOtherLanguages) {
  EXPECT_EQ(verdictOf("exit 70"), "wrong");
  EXPECT_EQ(verdictOf("echo 'leak: 1 object' >&2; exit 103"), "wrong");
  EXPECT_EQ(verdictOf("[ -z \"$SPROUT_LEAK_CHECK$SPROUT_CHECKED_HEAP\" ]", "--checked-heap"),
            "pass");
}

TEST_F(Verdicts, ACompilerCrashIsNoRejection) {
  configure(R"j("crash": ["internal error in (\\w+)"])j",
            {"a", R"(b="build": ["sh", "{source}", "build"])"});
  EXPECT_EQ(signatureOf("[ -z \"$1\" ] || kill -ABRT $$"), "crash: b: was killed by SIGABRT");
  EXPECT_EQ(signatureOf("[ -z \"$1\" ] || echo internal error in fold2, see $$ >&2"),
            "crash: b: fold2");
  EXPECT_EQ(signatureOf("[ -z \"$1\" ] || { echo error: bad $(mktemp -u) >&2; exit 1; }"),
            "mismatch: rejected by b: error: bad");
}

TEST_F(Verdicts, XfailCoversACrashOnlyIfItSaysSo) {
  EXPECT_EQ(verdictOf("# xfail: wrong, but no crash\nkill -SEGV $$"), "crash");
  EXPECT_EQ(verdictOf("# xfail(b): wrong\n[ $E = a ] || kill -SEGV $$"), "crash");
  EXPECT_EQ(verdictOf("# xfail: crashes in the parser\nkill -SEGV $$"), "xfail");
  EXPECT_THAT(printed, EndsWith("0 passed, 0 failed, 1 known failure\n"));
  EXPECT_THAT(read("r.json"), HasSubstr(R"("version": 2)"));
}

TEST_F(Verdicts, OneEngineMayBeExcusedWhileTheOthersAreJudged) {
  configure("", {"a", "b", R"(c="unsupported": ["not implemented"])"});
  const std::string lacking = "[ $E != c ] || { echo not implemented >&2; exit 2; }\n";
  EXPECT_EQ(verdictOf("# xfail(c): rounds up\n" + kOddOneOut), "xfail");
  EXPECT_EQ(verdictOf("# xfail(c): rounds up\n" + kOddOneOut, "--engines a,b"), "pass");
  EXPECT_EQ(verdictOf("# xfail(c): rounds up\necho 4"), "xpass");
  EXPECT_EQ(signatureOf("# xfail(c): rounds up\necho $E"), "mismatch: b in stdout");
  EXPECT_EQ(verdictOf("# skip(c): hangs\n" + kOddOneOut), "pass");
  EXPECT_EQ(verdictOf(lacking + "echo 4"), "pass");
  EXPECT_THAT(printed, HasSubstr("1 case left out an unsupported engine"));
  EXPECT_EQ(verdictOf("# skip(b): slow\n" + lacking), "skipped");
  EXPECT_EQ(verdictOf("# skip(a, b, c): slow\nexit 1"), "skipped");
  write("c/one.stdout", "5\n");
  EXPECT_EQ(verdictOf("# skip(b): slow\n" + lacking), "wrong");
  write("c/one.t", "# skip(d): slow\n");
  EXPECT_THAT(refusalOf("c"), HasSubstr("unknown engine `d`"));
}

TEST_F(Verdicts, CompareLeavesPartsOutButHidesNoCrash) {
  configure(R"("compare": ["stdout"])");
  EXPECT_EQ(verdictOf("echo $E >&2; [ $E = a ]"), "pass");
  EXPECT_THAT(printed, HasSubstr("`compare`"));
  EXPECT_EQ(verdictOf("# compare: stderr\necho $E >&2"), "mismatch");
  EXPECT_EQ(verdictOf("[ $E = a ] || kill -SEGV $$"), "crash");
}

TEST_F(Verdicts, NormalizeRewritesEachLineOfBothStreams) {
  configure(
      R"j("normalize": [{"pattern": "(0x)[0-9]+", "replace": "$1$DIR"}])j",
      {"a",
       R"(b="normalize": [{"pattern": "^note: ", "replace": ""}], "env": {"NOTE": "note: "})"});
  EXPECT_EQ(verdictOf(R"(echo 0x$$ >&2; printf "0x$$ 0x1\n${NOTE}end")", "--bless"), "pass");
  EXPECT_EQ(read("c/one.stdout"), "0x$DIR 0x$DIR\nend");
  EXPECT_THAT(read("r.json"), HasSubstr(R"("normalized": true)"));
  configure(R"("normalize": [{"pattern": "(", "replace": ""}])");
  EXPECT_THAT(refusalOf("c"), HasSubstr("is not a regular expression"));
}

TEST_F(Verdicts, BlessRefusesVaryingOutputAndSaysWhatIsStillNeeded) {
  configure(R"("expected": {"stdout": ".expected"})", {"a"});
  EXPECT_THAT(judged("echo $$", "--bless").note, HasSubstr("varies"));
  EXPECT_FALSE(exists(path("c/one.expected")));
  EXPECT_THAT(judged("echo 4; exit 3", "--bless").note, HasSubstr("`# exit: 3`"));
  EXPECT_EQ(read("c/one.expected"), "4\n");
}

TEST_F(Verdicts, EachRunOfAFolderCaseStartsFromTheSameFiles) {
  write("shared", "above\n");
  write("c/appends/main.t",
        "echo more >> data; cat data ../../shared; ls ..; : > ../beside; pwd >&2\n");
  write("c/appends/data", "start\n");
  write("c/differs/main.t", "cat ../appends/data; echo $E > result\n");
  write("c/removes/main.t", "[ $E = a ] || rm main.t\n");
  shell("cp -a c before");
  EXPECT_THAT(difftest("c -j 1").out,
              AllOf(HasSubstr("the file result differs at byte 1"), HasSubstr("b removes it"),
                    EndsWith("1 passed, 2 failed\n")));
  EXPECT_EQ(shell("diff -r before c").status, 0);
}

TEST_F(Verdicts, AOneFileCaseThatWritesIntoItsFolderIsToldSo) {
  const Judgement judgement = judged("[ ! -e marker ] || echo again; : > marker");
  EXPECT_EQ(nameOf(judgement.verdict), "mismatch");
  EXPECT_THAT(judgement.note, HasSubstr("writes marker into its folder"));
  write("c/logs/count", "");
  EXPECT_THAT(judged("[ -s logs/count ] && echo again; echo >> logs/count").note,
              HasSubstr("writes logs/count"));
}

TEST_F(Verdicts, ADiffShowsEachChangeWithItsNeighbours) {
  judged("seq -f row%g. 900 | if [ $E = a ]; then cat; else sed '100d; s/^row150/odd/'; fi");
  EXPECT_THAT(printed,
              AllOf(HasSubstr("     99 | row99.\n  - 100 | row100.\n    101 | row101.\n"),
                    HasSubstr("  - 150 | row150.\n  + 149 | odd.\n"), Not(HasSubstr("row120")),
                    Not(HasSubstr("row30")), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(describeFailure(loadReport(path("r.json")).cases.at(0), true),
              HasSubstr("\x1b[32m  + 149"));
}

}  // namespace
}  // namespace sprout::difftest
