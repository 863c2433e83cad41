// Campaigns, on a generator of shell scripts: what is found, kept, resumed and reduced.

#include "difftest/campaign/campaign.h"

#include <algorithm>

#include <fmt/core.h>

#include "difftest/report/formats.h"
#include "difftest/tests/sandbox.h"

namespace sprout::difftest {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

class Campaigns : public Sandbox {
 protected:
  // Engine b prints one line more on multiples of 7, and crashes on seed 30.
  void SetUp() override {
    write("generate", R"sh(echo "$1" >> "$HOME/generated"
      if [ -e "$HOME/stop-at-$1" ]; then rm "$HOME/stop-at-$1"; kill -KILL "$(cat "$HOME/leader")"; sleep 600; fi
      echo "echo start $1"
      [ $(($1 % 7)) != 0 ] || echo '[ $1 = a ] || echo extra'
      [ "$1" != 30 ] || echo '[ $1 = a ] || kill -SEGV $$'
      [ "$1" != 100 ] || echo 'sleep 600'
      echo 'echo end')sh");
    writeConfig("");
  }

  void writeConfig(const std::string& moreKeys) const {
    write("sh.json", R"({"extension": ".sh", "generate": ["sh", "{config}/generate", "{seed}"], )" +
                         moreKeys + R"(
      "engines": {"a": {"run": ["sh", "{source}", "a"]}, "b": {"run": ["sh", "{source}", "b"]}}})");
  }

  Ran fuzz(const std::string& options) const {
    return shell(
        "echo $$ > leader; TMPDIR=$PWD exec difftest fuzz --config sh.json --reduce-seconds 0 " +
        options);
  }

  Words findingsIn(const std::string& file) const {
    const Report report = loadReport(path(file));
    Words findings;
    for (const CaseReport& finding : report.cases) {
      findings.push_back(
          fmt::format("{} x{}", nameOf(finding.judgement.verdict), finding.discovery.value().hits));
    }
    std::ranges::sort(findings);
    findings.push_back(
        fmt::format("of {}, {} lines", report.campaign.value().programs, report.campaign->lines));
    return findings;
  }

  const Words wholeCampaign = {"crash x1", "mismatch x5", "of 40, 86 lines"};
};

TEST_F(Campaigns, EachDistinctFailureBecomesOneCorpusCase) {
  const Ran ran = fuzz("--count 40 -j 3 --json r.json");
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(ran.out, EndsWith("34 passed, 2 failed\n"));
  EXPECT_EQ(findingsIn("r.json"), wholeCampaign);
  EXPECT_THAT(shell("difftest --config sh.json findings").out, EndsWith("0 passed, 2 failed\n"));
  EXPECT_EQ(fuzz("--seed 8 --count 6").status, 0);
}

TEST_F(Campaigns, MergedShardsFindWhatOneCampaignFinds) {
  for (int shard = 1; shard <= 4; ++shard)
    fuzz(fmt::format("--count 40 --out out --shard {0}/4 --json {0}.json", shard));
  shell("difftest merge ?.json --json merged.json");
  EXPECT_EQ(findingsIn("merged.json"), wholeCampaign);
  EXPECT_EQ(entriesOf(path("out")).size(), 2);
}

TEST_F(Campaigns, AKilledOneResumesWithNoFindingLostOrRepeated) {
  write("stop-at-10", "");
  write("stop-at-33", "");
  EXPECT_EQ(fuzz("--count 40 -j 1 --out out").status, 137);
  shell("for journal in out/.campaign/*/journal; do printf '10 2' >> $journal; done");
  EXPECT_THAT(fuzz("--count 40 -j 1 --out out").out, HasSubstr("resuming after 9 programs"));
  EXPECT_EQ(fuzz("--count 40 -j 2 --out out --json r.json").status, 1);
  EXPECT_EQ(findingsIn("r.json"), wholeCampaign);
  EXPECT_EQ(entriesOf(path("out")).size(), 2);
  EXPECT_EQ(shell("sort -n generated | uniq -d").out, "10\n33\n");
}

TEST_F(Campaigns, AnotherCampaignInTheSameFolderStartsAfreshAndOverwritesNothing) {
  fuzz("--count 7 --out out");
  EXPECT_THAT(fuzz("--seed 8 --count 7 --out out").out, EndsWith("6 passed, 1 failed\n"));
  EXPECT_EQ(entriesOf(path("out")).size(), 2);
}

TEST_F(Campaigns, AnEndlessProgramIsAFindingUnlessTheConfigSaysOtherwise) {
  EXPECT_THAT(fuzz("--seed 99 --count 2 --engines a --timeout 1").out,
              HasSubstr("timeout: findings/timeout-"));
  writeConfig(R"("discard_timeouts": true,)");
  EXPECT_THAT(fuzz("--seed 99 --count 2 --engines a --timeout 1").out,
              EndsWith("1 more discarded: 1 ran too long\n1 passed, 0 failed\n"));
  EXPECT_EQ(fuzz("--seed 100 --count 1 --engines a --timeout 1").status, 2);
}

TEST_F(Campaigns, ABrokenGeneratorIsAnError) {
  write("generate", "echo 'no such option' >&2; exit 3");
  const Ran ran = fuzz("--count 5");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, AllOf(HasSubstr("exited with status 3"), HasSubstr("no such option")));
}

class FalseAlarmSource final : public ProgramSource {
 public:
  GeneratedProgram generate(std::uint64_t seed) override {
    return {"true\n",
            seed == 2 ? Judgement{Verdict::Crash, "crash: warm", "it crashed"} : Judgement()};
  }
  void reduce(const FindingToReduce&) override { std::abort(); }
};

TEST_F(Campaigns, WhatTheRealCommandsDoNotConfirmIsFlaky) {
  Console console;
  const Report report =
      runCampaign({.count = 3, .folder = path("out")}, loadEngines({.config = path("sh.json")}),
                  std::make_unique<FalseAlarmSource>, console);
  EXPECT_EQ(report.tally(), "2 passed, 1 failed");
  EXPECT_EQ(report.cases.at(0).judgement.signature, "flaky: crash: warm");
}

TEST_F(Campaigns, CviseShrinksAForeignFindingWithoutLayingItOutAsC) {
  write("generate", "echo 'echo filler'; echo 'x=$1;echo $x'");
  const Ran ran = fuzz("--count 1 --out out --reduce-seconds 200");
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(readFile(entriesOf(path("out")).at(0)),
              testing::Not(testing::ContainsRegex("filler| = ")));
  EXPECT_EQ(shell("difftest reproduce --config sh.json out/*.sh").out, "mismatch: b in stdout\n");
}

TEST_F(Campaigns, GccAgreesWithClangOnCsmithPrograms) {
  const Ran ran = run({kDifftest, "fuzz", "--config", kExamples + "/csmith/engines.json", "--seed",
                       "4", "--count", "2"});
  EXPECT_THAT(ran.out, EndsWith("2 passed, 0 failed\n")) << ran.err;
}

}  // namespace
}  // namespace sprout::difftest
