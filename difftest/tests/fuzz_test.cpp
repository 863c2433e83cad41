// The fuzzer on the real toolchain, where it must find nothing, and on planted faults.

#include "difftest/fuzz/fork_server.h"
#include "difftest/fuzz/rewrite_check.h"
#include "difftest/judge/judge.h"
#include "difftest/mutate/token_edits.h"
#include "difftest/report/formats.h"
#include "difftest/tests/sandbox.h"

namespace sprout::difftest {
namespace {

using testing::HasSubstr;

const std::string kCorpusFolder = SPROUT_SOURCE_DIR "/corpus";

class Fuzzer : public Sandbox {
 protected:
  Ran withFault(const std::string& fault, const std::string& arguments) const {
    return shell("SPROUT_FAULT=" + fault + " " SPROUT_BIN_DIR "/../faults/difftest " + arguments);
  }
};

TEST_F(Fuzzer, FindsNothingInAShortCampaign) {
  const Ran ran = shell("difftest fuzz -j 1 --count 300 --reduce-seconds 10 " + kCorpusFolder +
                        " " SPROUT_SOURCE_DIR "/bench " SPROUT_SOURCE_DIR "/docs/*.md");
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err << shell("cat findings/*.spr").out;
  EXPECT_THAT(ran.out, HasSubstr("300 passed, 0 failed"));
}

TEST_F(Fuzzer, FindsNothingWithLibrariesAndMoveOnlyTypes) {
  const Ran ran = shell("difftest fuzz -j 1 --count 100 --reduce-seconds 10 --interop");
  EXPECT_THAT(ran.out, HasSubstr("100 passed, 0 failed")) << shell("cat findings/*.spr").out;
}

TEST_F(Fuzzer, FeedbackKeepsInputsForLaterCampaignsAndOtherShards) {
  const std::string command = "difftest fuzz -j 1 --feedback --lines 40 --count 40 --out found ";
  EXPECT_THAT(shell(command + "--shard 1/2").out, HasSubstr("20 passed, 0 failed"));
  const Words first = entriesOf(path("found/inputs"));
  EXPECT_GE(first.size(), 3U);
  write("found/inputs/damaged.choices", "9 x\n\n-1 99999999999999999999999\n");
  EXPECT_THAT(shell(command + "--shard 2/2").out, HasSubstr("20 passed, 0 failed"));
  EXPECT_THAT(entriesOf(path("found/inputs")), testing::IsSupersetOf(first));
}

TEST_F(Fuzzer, TheLibraryEngineKeepsPositionsAndEnforcesTheRulesOfLibraries) {
  const std::string library =
      "mod items { pub trait T {} pub fn third(xs: [char]) -> char { xs[2] } /* é */ } ";
  write("panics.spr", "// exit: 101\n" + library + "fn main() { items::third(['a']); }");
  write("user_panics.spr", "// exit: 101\n" + library + "fn main() { [1][1]; }");
  write("orphan.spr", library + "impl items::T for i64 {} fn main() {}");
  EXPECT_EQ(shell("difftest --engines interp,library panics.spr user_panics.spr").status, 0);
  EXPECT_THAT(shell("difftest --engines interp,library orphan.spr").out,
              HasSubstr("rejected by library"));
}

TEST_F(Fuzzer, PutsEveryProgramThroughAnotherSproutThatItIsGiven) {
  const Ran ran = shell(
      "SPROUT_FAULT=second-use-gets-first-instance difftest fuzz -j 1 --count 30 "
      "--fail-fast --reduce-seconds 0 --sprout " SPROUT_BIN_DIR "/../faults/sprout");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, HasSubstr("1 failed"));
}

TEST_F(Fuzzer, RefusesWhatItCannotUse) {
  write("cases/asks.spr", "fn main() { std::io::read_line(); }\n");
  for (const auto& [command, complaint] :
       {std::pair{"difftest fuzz cases", "nothing to mutate"},
        {"difftest fuzz --lines 100001", "at most 100000"},
        {"difftest fuzz --feedback --engines interp,O0", "does not go with"},
        {"difftest gen", "--seed S"}}) {
    const Ran ran = shell(command);
    EXPECT_EQ(ran.status, 2) << command;
    EXPECT_THAT(ran.err, HasSubstr(complaint));
  }
}

TEST_F(Fuzzer, SavesARewriteThatChangesTheOutputAsACaseThatFails) {
  write("cases/and.spr",
        "fn main() { let no = [1].is_empty(); print!(\"{}\", no && { print!(\"!\"); no }); }");
  // These seeds all rewrite.
  const Ran ran =
      withFault("and-evaluates-both-sides",
                "fuzz -j 1 --seed 6 --shard 1/13 --count 2000 --fail-fast --out found cases");
  EXPECT_THAT(ran.out, HasSubstr("1 failed"));
  EXPECT_THAT(shell("cat found/wrong-*.original").out, HasSubstr("&&"));
  EXPECT_EQ(withFault("and-evaluates-both-sides", "found").status, 1);
}

// One fault for each verdict, and one that makes a property panic. `difftest survey` in the test
// build tries them all.
TEST_F(Fuzzer, FindsAndReducesPlantedFaults) {
  for (const auto& [fault, verdict] : {std::pair{"collector-skips-bodies", Verdict::Crash},
                                       {"release-of-old-value-dropped", Verdict::Leak},
                                       {"addition-unchecked", Verdict::Mismatch},
                                       {"derived-order-backwards", Verdict::Wrong},
                                       {"library-division-panics", Verdict::Wrong}}) {
    SCOPED_TRACE(fault);
    ASSERT_EQ(withFault(fault, "fuzz -j 1 --count 1000 --fail-fast --json report.json").status, 1);
    std::vector<CaseReport> findings = loadReport(path("report.json")).cases;
    std::erase_if(findings,
                  [](const auto& each) { return each.judgement.verdict == Verdict::Flaky; });
    const CaseReport& finding = findings.at(0);
    EXPECT_EQ(finding.judgement.verdict, verdict);
    EXPECT_LE(linesOf(finding.source).size(), 20U) << finding.source;
    EXPECT_EQ(withFault(fault, "--checked-heap " + finding.name).status, 1);
  }
}

TEST_F(Fuzzer, TheCorpusNamesTwoKnownFaultsOfMonomorphizers) {
  for (const auto& [fault, name] :
       {std::pair{"collector-skips-bodies", "tuple_only_in_match_subject.spr"},
        {"second-use-gets-first-instance", "second_type_through_another_generic.spr"}}) {
    const std::string program = kCorpusFolder + "/generics/" + name;
    EXPECT_EQ(shell("difftest " + program).status, 0) << name;
    EXPECT_THAT(withFault(fault, program).out, HasSubstr("0 passed, 1 failed")) << fault;
  }
}

TEST(RandomEdits, LeaveOutWhatDiffersFromRunToRun) {
  EXPECT_TRUE(reachesOutside("fn main() { Rng::from_entropy().next_u64(); }"));
  EXPECT_FALSE(reachesOutside("fn main() { Rng::new(std::env::args().len() as u64); }"));
}

TEST(RewriteCheck, RaisesNoFalseAlarm) {
  Screener screener(Dialect::Standalone, nullptr);
  for (const char* original : {
           "\xEF\xBB\xBF#!/usr/bin/env -S sprout run\nfn main() {}\n",
           "trait T {} impl T for i64 {} fn f(a: dyn T, b: dyn T, c: [dyn T]) {} fn main() {}",
           // A closure that captures `xs` makes this quadratic.
           "fn with(mut xs: [i64], x: i64) -> [i64] { xs.push(x); xs }\n"
           "fn main() { let mut xs = []; for i in 0..300_000 { xs = with(xs, i); } }",
       }) {
    for (const Rewrite& rewrite : allRewrites()) {
      for (const std::uint64_t seed : {1, 2, 3}) {
        const std::optional<RewriteCheck> check = checkRewrite(screener, original, rewrite, seed);
        EXPECT_FALSE(check && check->fails()) << rewrite.name << "\n" << check->program.source;
      }
    }
  }
}

TEST(ServerEngines, AnEndingOfAnyKindLeavesTheNextProgramAlone) {
  using enum ServerEngine;
  ForkServer engineSet;
  const auto run = [&](const std::string& body, double seconds = 20) {
    return engineSet.run("fn main() { " + body + " }", {{Interp, Plain, O0, Passes, O2}}, seconds);
  };
  const std::string ring =
      "struct Ring(Cell<Option<Ring>>); let r = Ring(Cell::new(None)); r.0.set(Some(r));";
  for (const auto& [body, status] : {std::pair{std::string("print!(\"a\"); [1][1];"), 101},
                                     {"print!(\"a\"); " + ring, 103},
                                     {"print!(\"a\"); std::process::exit(99);", 99},
                                     {"print!(\"a\");", 0}}) {
    const std::vector<Outcome> outcomes = run(body);
    ASSERT_EQ(outcomes.size(), 5U) << body;
    for (const Outcome& outcome : outcomes) {
      EXPECT_TRUE(outcome.process.exitedWith(status)) << body << " on " << outcome.engine;
      EXPECT_EQ(outcome.process.out.all(), "a");
    }
  }
  EXPECT_EQ(judge({}, run("loop {}", 0.01)).signature, "timeout: interp, plain, O0, passes, O2");
  EXPECT_THAT(judge({}, run("1 + true;")).signature, HasSubstr("wrong: rejected"));
  EXPECT_EQ(judge({}, run("")).verdict, Verdict::Pass);
}

}  // namespace
}  // namespace sprout::difftest
