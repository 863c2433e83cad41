// Reducing with a config's `reduce` command, alone and in campaigns.

#include "difftest/campaign/features.h"
#include "difftest/tests/toy_language.h"

namespace sprout::difftest {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

class ExternalReducer : public ToyLanguage {
 protected:
  void configureWith(const std::string& keys) const { configure(kReducer + keys); }
};

TEST_F(ExternalReducer, CandidatesSeeTheFilesAndInputOfTheCase) {
  configureWith("");
  write("c/reads.t", "echo filler\ngrep -f words | sed s/two/$E/\n");
  write("c/words", "two\n");
  write("c/reads.stdin", "one\ntwo\n");
  write("c/reads.stdout", "other\n");
  EXPECT_EQ(difftest("reduce c/reads.t").status, 0);
  EXPECT_EQ(read("c/reads.reduced.t"), "grep -f words | sed s/two/$E/\n");
  EXPECT_EQ(read("c/reads.reduced.stdin"), "one\ntwo\n");
  EXPECT_THAT(refusalOf("reduce c/reads.t -o elsewhere.t"), HasSubstr("where it is written"));
  EXPECT_THAT(refusalOf("reduce c/reads.t -o c/words"), HasSubstr("would overwrite"));
}

TEST_F(ExternalReducer, AFolderCaseBecomesAFolderWithTheFilesThatItNeeds) {
  configureWith("");
  write("c/app/main.t", "echo filler\n. lib/helper\n");
  write("c/app/lib/helper", "echo $E\n");
  write("c/app/unused", "");
  write("c/app/main.stdout", "other\n");
  EXPECT_EQ(difftest("reduce c/app/").status, 0);
  EXPECT_EQ(shell("cd c/app.reduced; grep -rH '' | sort; ls").out,
            "lib/helper:echo $E\nmain.t:. lib/helper\nlib\nmain.t\n");
  EXPECT_THAT(refusalOf("reduce c/app -o c"), HasSubstr("holds the input"));
}

TEST_F(ExternalReducer, EveryResultIsValid) {
  configureWith(R"(, "valid": ["env", "E=", "sh", "-u", "{source}"])");
  write("c/use.t", "echo filler\nx=1\necho $x$E\n");
  EXPECT_EQ(difftest("reduce c/use.t -o /dev/stdout").out.find("x=1\necho $x$E\n"), 0);
  write("c/use.t", "echo $x$E\n");
  EXPECT_THAT(refusalOf("reduce c/use.t"), HasSubstr("`valid` command rejects"));
}

TEST_F(ExternalReducer, ATestCommandMustLookAtTheCandidate) {
  configureWith("");
  write("c/two.t", "echo one\necho two\n");
  write("words", "two\n");
  EXPECT_EQ(difftest("reduce c/two.t --test 'grep -qf words'").status, 0);
  EXPECT_EQ(read("c/two.reduced.t"), "echo two\n");
  EXPECT_THAT(refusalOf("reduce c/two.t --test 'grep -q two c/two.t'"), HasSubstr("empty program"));
}

TEST_F(ExternalReducer, ACampaignTellsBugsApartByTheirReducedText) {
  write("generate", "echo \"echo filler $1\"; echo \"echo \\$E bug$(($1 % 3))\"");
  configureWith(R"(, "generate": ["sh", "{config}/generate", "{seed}"])");
  EXPECT_THAT(difftest("fuzz --count 6 --out out").out, EndsWith("0 passed, 3 failed\n"));
  EXPECT_EQ(shell("sort out/*.t").out, "echo $E bug0\necho $E bug1\necho $E bug2\n");
  difftest("fuzz --count 4 --out shards --shard 1/2 --json 1.json");
  difftest("fuzz --count 4 --out shards --shard 2/2 --json 2.json");
  EXPECT_THAT(shell("difftest merge 1.json 2.json").out, EndsWith("0 passed, 3 failed\n"));
}

TEST_F(ExternalReducer, ACampaignDiscardsInvalidPrograms) {
  configureWith(R"(, "generate": ["echo", "echo {seed}"], "valid": ["grep", "2", "{source}"])");
  EXPECT_THAT(difftest("fuzz --count 3").out, HasSubstr("2 more discarded: 2 failed `valid`"));
  EXPECT_THAT(refusalOf("fuzz --count 1"), HasSubstr("every program was discarded"));
}

TEST(SproutFeatures, IgnoreNamesAndNumbersButNotOperations) {
  const Words division = sproutFeatures("fn main() { println!(\"{}\", -9 / 2); }");
  EXPECT_TRUE(areSimilar(division, sproutFeatures("fn main() { let mut v7 = -3i8; v7 /= 4; }")));
  EXPECT_FALSE(areSimilar(division, sproutFeatures("fn main() { let v = \"é\".len() >> 1; }")));
}

}  // namespace
}  // namespace sprout::difftest
