#include <gmock/gmock.h>

#include "host/options/tool.h"

namespace sprout::host {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// A command whose verbs only record what they were given.
class CommandLine : public testing::Test {
 protected:
  // The message and the help of the error.
  std::string mistake(const Words& arguments) {
    try {
      runTool(tool, arguments);
    } catch (const UsageError& error) {
      return fmt::format("{}; {}", error.what(), error.help());
    }
    return "accepted";
  }

  unsigned jobs = 1;
  bool isQuiet = false;
  Words folders;
  Words operands;
  Words passedOn;
  Tool tool{"tool",
            {{"", "FILE [ARGS]", "Run a file",
              [this](Options& options) {
                options.flag("quiet", isQuiet, "Say less");
                options.value("L", "DIR", folders, "Look here");
                operands = options.parseBeforeOperand(passedOn);
                return 10;
              }},
             {"bisect commits", "FILE", "Find a commit", [this](Options& options) {
                options.value("jobs,j", "N", jobs, "How many");
                operands = options.parseBeforeDivider(passedOn);
                return 20;
              }}}};
};

TEST_F(CommandLine, ChoosesTheVerbAndLetsTheLaterOptionWin) {
  EXPECT_EQ(runTool(tool, {"bisect", "commits", "-j2", "a", "--jobs=3", "--", "-j4"}), 20);
  EXPECT_EQ(jobs, 3);
  EXPECT_THAT(operands, ElementsAre("a"));
  EXPECT_THAT(passedOn, ElementsAre("-j4"));
}

TEST_F(CommandLine, PassesOnWhatFollowsTheOperand) {
  EXPECT_EQ(runTool(tool, {"-L", "x", "-Ly", "--quiet", "a", "--help", "b"}), 10);
  EXPECT_TRUE(isQuiet);
  EXPECT_THAT(folders, ElementsAre("x", "y"));
  EXPECT_THAT(operands, ElementsAre("a"));
  EXPECT_THAT(passedOn, ElementsAre("--help", "b"));
}

TEST_F(CommandLine, AdvisesOnMistakes) {
  EXPECT_EQ(mistake({"bisetc"}), "unknown command `bisetc`; did you mean `tool bisect commits`?");
  EXPECT_THAT(mistake({"bisect", "a"}), HasSubstr("did you mean `tool bisect commits`?"));
  EXPECT_EQ(mistake({"--quite"}), "unknown option `--quite`; did you mean `--quiet`?");
  EXPECT_EQ(mistake({"--jobs=2"}), "`tool` has no option `--jobs`; `tool bisect commits` has it");
  EXPECT_EQ(mistake({"-L"}), "`-L` needs a value; see `tool --help`");
  EXPECT_THAT(mistake({"bisect", "commits", "-j0"}), HasSubstr("takes a whole number above 0"));
  EXPECT_THAT(mistake({"bisect", "commits", "--other"}), HasSubstr("go after `--`"));
  EXPECT_THAT(mistake({"--="}), HasSubstr("--help"));
}

TEST_F(CommandLine, ListsVerbsAndOptionsInItsHelp) {
  EXPECT_THAT(helpText(tool),
              AllOf(HasSubstr("Usage: tool [OPTIONS] FILE [ARGS]\n"),
                    HasSubstr("  bisect commits  Find a commit\n"), HasSubstr("-L DIR")));
}

TEST(OptionValues, AreWholeAndInRange) {
  double seconds = 0;
  for (const char* text : {"", "0", "-1", "1s", "nan", "inf"})
    EXPECT_THROW(parseValue(text, seconds), BadValue) << text;
  EXPECT_THROW(parseCount("4294967296", 0), BadValue);
  EXPECT_EQ(parseChoice("b", {"a", "b"}), 1);
}

}  // namespace
}  // namespace sprout::host
