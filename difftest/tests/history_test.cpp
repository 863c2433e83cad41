// Bisecting another language's toolchain, through odd histories and through prebuilt versions.

#include "difftest/tests/sandbox.h"

namespace sprout::difftest {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The toolchain is the script `tool`, and the case passes if that prints 4.
class History : public Sandbox {
 protected:
  void SetUp() override {
    write(
        "e.json",
        R"({"extension": ".t", "engines": {"a": {"run": ["echo", "4"]}, "b": {"run": ["sh", "{sprout}"]}}})");
    write("four.t", "");
    write(".gitconfig",
          "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
          "[protocol \"file\"]\nallow = always\n[uploadpack]\nallowFilter = true\n");
  }

  // Commits v1, v2, … in the repository `r`, and the same scripts as tools/v1, tools/v2, …
  void makeHistory(const Words& scripts) const {
    git("git init -q r; mkdir tools; n=0; for script in " + shellQuoted(scripts) + R"(; do
      n=$((n + 1)); echo "$script" | tee tools/v$n > r/tool; commit r v$n; done)");
  }

  void git(const std::string& script) const {
    const Ran ran = shell(R"(set -e
      commit() { git -C $1 add -A; git -C $1 commit -qm $2 --allow-empty; git -C $1 tag $2; }
      )" + script);
    ASSERT_EQ(ran.status, 0) << ran.err;
  }

  Ran bisect(const std::string& options, const std::string& build = "cp tool made") const {
    return shell("difftest bisect commits four.t --config e.json --sprout made --build " +
                 shellQuoted(build) + " " + options);
  }

  static auto answers(const std::string& change, const std::string& tag) {
    return testing::ContainsRegex("\n" + change + " by [0-9a-f]+ " + tag + "\n");
  }
};

const std::string kRight = "echo 4";
const std::string kGarbage = "echo $$";
const std::string kCrash = "kill -SEGV $$";

TEST_F(History, HoldsTheSignatureInEitherDirection) {
  makeHistory({kRight, kCrash, kCrash, kRight, kGarbage, kGarbage, kRight});
  EXPECT_THAT(bisect("--repo r --old v1 --new v6").out,
              AllOf(answers("broken", "v5"), HasSubstr("it fails in another way"),
                    HasSubstr("4 commits left")));
  EXPECT_THAT(bisect("--repo r --old v5").out, answers("fixed", "v7"));
  EXPECT_THAT(bisect("--repo r --old v2 --new v5").err, HasSubstr("fails at both ends"));
  EXPECT_THAT(shell("difftest bisect versions four.t tools/v[1-6] --config e.json").out,
              HasSubstr("\nbroken by tools/v5\n"));
  const Ran range = shell("difftest bisect versions four.t tools/v[6321] --config e.json");
  EXPECT_EQ(range.status, 1);
  EXPECT_THAT(range.out, HasSubstr("one of these 3:\n  tools/v2\n  tools/v3\n  tools/v6\n"));
}

TEST_F(History, NothingOfAnEarlierBuildSurvives) {
  makeHistory({kRight, kRight, kGarbage, kGarbage});
  EXPECT_THAT(bisect("--repo r --good v1", "cp -n tool part; cp part made").out,
              answers("broken", "v3"));
}

// The slow toolchain does thousands of times the work, so no load can hide it.
TEST_F(History, FindsWhereProcessorTimeGrew) {
  const std::string slow = "i=0; while [ $i -lt 200000 ]; do i=$((i + 1)); done; echo 4";
  makeHistory({kRight, "sleep 0.1; echo 4", slow});
  EXPECT_THAT(bisect("--repo r --old v1 --slower 10").out, answers("slowed", "v3"));
}

TEST_F(History, WorksInABloblessCloneAndWithSubmodules) {
  makeHistory({kRight, kRight + " # again", kGarbage, kGarbage + " # again"});
  git(R"(git clone -q --filter=blob:none file://$PWD/r blobless
    git init -q super; git -C super submodule add -q $PWD/r lib
    for n in 1 2 3 4; do git -C super/lib checkout -q v$n; commit super s$n; done)");
  EXPECT_THAT(bisect("--repo blobless --old v1").out, answers("broken", "v3"));
  git("mv r gone");
  EXPECT_THAT(bisect("--repo super --old s1", "cp lib/tool made").out, answers("broken", "s3"));
  EXPECT_THAT(bisect("--repo blobless --old v1").err, HasSubstr("partial (blobless) clone"));
}

TEST_F(History, WorksWithinAShallowCloneOrSaysWhyNot) {
  makeHistory({kRight, kRight, kGarbage, kGarbage});
  git("git clone -q --depth 3 file://$PWD/r shallow");
  EXPECT_THAT(bisect("--repo shallow --old v2").out, answers("broken", "v3"));
  EXPECT_THAT(bisect("--repo shallow --old v1").err, HasSubstr("shallow clone"));
}

TEST_F(History, MayBlameARootCommitOrAMerge) {
  makeHistory({kRight});
  git(R"(cd r; git checkout -q --orphan imported; echo 'echo 5' > tool; commit . root
    git checkout -q main; git merge -q --allow-unrelated-histories -X theirs -m joined imported
    git checkout -q -b side v1; commit . left; git checkout -q --detach v1; commit . right
    git merge -q --no-commit side; echo 'echo 5' > tool; commit . merge)");
  EXPECT_THAT(bisect("--repo r --old v1 --new main").out,
              AllOf(answers("broken", "root"), HasSubstr("root commit")));
  EXPECT_THAT(bisect("--repo r --old v1 --new merge").out,
              AllOf(answers("broken", "merge"), HasSubstr("M\ttool")));
}

}  // namespace
}  // namespace sprout::difftest
