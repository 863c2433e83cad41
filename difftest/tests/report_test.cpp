// Reports, shards and merging, and the examples that are built on them.

#include <fmt/core.h>

#include "difftest/report/formats.h"
#include "difftest/tests/sandbox.h"

namespace sprout::difftest {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class Reports : public Sandbox {
 protected:
  void writeMixedCases() const {
    for (int i = 0; i < 9; ++i) write(fmt::format("cases/good/{}.spr", i), "echo same\n");
    write("cases/bad/differs.spr", "echo $ENGINE\n");
    write("cases/bad/crashes.spr", "exit 70\n");
    write("cases/bad/known.spr", "// xfail: later\nexit 1\n");
  }

  Words verdictsIn(const std::string& report) const {
    Words verdicts;
    for (const CaseReport& result : loadReport(path(report)).cases) {
      verdicts.push_back(fmt::format("{} {} {}", result.name, nameOf(result.judgement.verdict),
                                     result.judgement.reason));
    }
    return verdicts;
  }

  std::string xpath(const std::string& file, const std::string& query) const {
    Words command = {"xmllint", "--xpath", query, file};
    if (file.ends_with(".html")) command.insert(command.begin() + 1, "--html");
    return std::string(trimmed(run(command).out));
  }
};

TEST_F(Reports, FourMergedShardsGiveTheVerdictsOfOneRun) {
  writeMixedCases();
  const Ran whole = onMock("cases -j 1 --json whole.json");
  for (int shard = 1; shard <= 4; ++shard)
    onMock(fmt::format("cases --shard {0}/4 --json {0}.json", shard));
  const Ran merged =
      shell("difftest merge 3.json 1.json 4.json 2.json --json merged.json --junit merged.xml");
  EXPECT_EQ(merged.status, 1);
  EXPECT_EQ(merged.out, whole.out);
  EXPECT_EQ(verdictsIn("merged.json"), verdictsIn("whole.json"));
  EXPECT_EQ(xpath("merged.xml",
                  "concat(count(//testcase), ' ', count(//failure), ' ', count(//skipped))"),
            "12 2 1");
}

TEST_F(Reports, MergeWantsEachShardOfOneRunOnce) {
  write("cases/only.spr", "true\n");
  EXPECT_EQ(onMock("cases --shard 1/2 --json 1.json").status, 0);
  EXPECT_EQ(onMock("cases --shard 2/2 --json 2.json").status, 0);
  EXPECT_THAT(shell("difftest merge 1.json 2.json").out, EndsWith("1 passed, 0 failed\n"));
  onMock("cases --shard 2/3 --json third.json");
  onMock("cases --shard 2/2 --engines O0 --json other.json");
  shell(R"(head -c 99 1.json > cut.json; sed 's/"version": 1/"version": 3/' 1.json > newer.json)");
  for (const auto& [reports, words] : std::initializer_list<std::pair<std::string, const char*>>{
           {"1.json", "missing 1 shard: 2/2"},
           {"1.json 2.json 1.json", "shard 1/2 is repeated"},
           {"1.json third.json", "third.json is one of 3 shards"},
           {"1.json other.json", "different cases or engines"},
           {"cut.json 2.json", "cut.json is not a difftest report"},
           {"newer.json 2.json", "has version 3"}}) {
    const Ran ran = shell("difftest merge --json merged.json " + reports);
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr(words));
    EXPECT_FALSE(exists(path("merged.json")));
  }
}

TEST_F(Reports, MergedCampaignsCountEachFindingOnce) {
  for (const unsigned shard : {1U, 2U}) {
    Report report{.campaign = CampaignTotals{100, 5000}, .shard = {shard, 2}, .seconds = 60};
    for (const std::string& signature : {std::string("both"), std::to_string(shard)}) {
      report.cases.push_back({.name = fmt::format("{}-{}.spr", signature, shard),
                              .judgement = {Verdict::Crash, signature},
                              .discovery = Discovery{.seconds = 10.0 / shard, .hits = 2}});
    }
    write(fmt::format("{}.json", shard), toJson(report));
  }
  EXPECT_THAT(shell("difftest merge 1.json 2.json --html page.html").out,
              AllOf(HasSubstr("both-2.spr"), Not(HasSubstr("both-1.spr")),
                    EndsWith("192 passed, 3 failed\n")));
  EXPECT_EQ(xpath("page.html", "count(//svg//circle)"), "3");
}

TEST_F(Reports, WhatAProgramPrintsStaysText) {
  write("<b>\xff.spr",
        R"(printf '</div><script>"&amp;]]>\0\033\377\357\277\277%s' $ENGINE # </td><img src=x>)");
  onMock(". --json r.json --junit r.xml --html r.html");
  const std::string shown = R"(</div><script>"&amp;]]>\x00\x1b\xff\xef\xbf\xbfinterp)";
  EXPECT_EQ(loadReport(path("r.json")).cases.at(0).engines.at(0).out, shown);
  EXPECT_EQ(run({"xmllint", "--noout", "r.xml"}).err, "");
  EXPECT_THAT(xpath("r.xml", "string(//failure)"), HasSubstr(shown));
  EXPECT_EQ(xpath("r.html", "count(//script | //img | //b)"), "0");
  EXPECT_EQ(xpath("r.html", "string(//td[@class='left']/text())"), shown);
}

TEST_F(Reports, AnInterruptLeavesAValidReportOfWhatWasDone) {
  write("cases/1.spr", "true\n");
  write("cases/2.spr", "exec 9>../lock; flock 9; kill -INT $PPID; sleep 600\n");
  makeFolders(path("tmp"));
  const Ran ran = shell(
      "TMPDIR=$PWD/tmp difftest cases -j 1 --engines O0 --sprout $MOCK --json r.json --junit "
      "r.xml");
  EXPECT_EQ(ran.status, 130);
  EXPECT_THAT(ran.out, EndsWith("1 passed, 0 failed\n"));
  EXPECT_EQ(verdictsIn("r.json"), Words{"cases/1.spr pass "});
  EXPECT_EQ(xpath("r.xml", "count(//error)"), "1");
  EXPECT_EQ(shell("difftest merge r.json").status, 1);
  EXPECT_EQ(shell("flock --wait 60 lock rmdir tmp").status, 0);
}

// The stored file must never change: it stands for the reports that users have kept.
TEST_F(Reports, VersionOneStaysReadable) {
  const Report stored = loadReport(kTestData + "/report-v1.json");
  EXPECT_EQ(stored.tally(), "1 passed, 2 failed, 1 known failure");
  const CaseReport& mismatch = stored.cases.at(1);
  EXPECT_EQ(mismatch.judgement.verdict, Verdict::Mismatch);
  EXPECT_EQ(mismatch.judgement.difference.value().right.excerpt, "O0\n");
  EXPECT_EQ(mismatch.engines.at(2).status, 0);
  write("again.json", toJson(stored));
  EXPECT_EQ(toJson(loadReport(path("again.json"))), read("again.json"));

  write("least.json", R"({"version": 1, "passed": 0, "failed": 1,
                          "cases": [{"name": "a.spr", "verdict": "leak", "engines": {}}]})");
  EXPECT_THAT(shell("difftest merge least.json --html r.html").out,
              EndsWith("0 passed, 1 failed\n"));
}

using Examples = Reports;

TEST_F(Examples, LuaAgreesWithLuaJitButForItsKnownDifferences) {
  const Ran ran = run({kDifftest, "--config", kExamples + "/lua/engines.json",
                       kExamples + "/lua/cases", "--json", "r.json"});
  EXPECT_THAT(ran.out, EndsWith("6 passed, 0 failed, 2 known failures\n")) << ran.err;
  EXPECT_THAT(verdictsIn("r.json"), testing::Contains(HasSubstr(" xfail ")).Times(2));
}

TEST_F(Examples, GnuParallelRunsTheShards) {
  writeMixedCases();
  onMock("cases --json whole.json");
  const Ran ran =
      run({kExamples + "/cluster/parallel.sh", "4", "out", "cases", "--sprout", kMockSprout});
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_EQ(verdictsIn("out/report.json"), verdictsIn("whole.json"));
}

}  // namespace
}  // namespace sprout::difftest
