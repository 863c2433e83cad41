// Properties of the harness's small parts, on seeded random input.

#include <algorithm>
#include <random>

#include "difftest/judge/difference.h"
#include "difftest/support/line_diff.h"
#include "difftest/tests/sandbox.h"

namespace sprout::difftest {
namespace {

std::string randomText(std::mt19937& random, std::string_view alphabet, std::size_t longest) {
  std::string text(random() % (longest + 1), ' ');
  for (char& byte : text) byte = alphabet[random() % alphabet.size()];
  return text;
}

constexpr std::string_view kAwkwardBytes =
    "a1 \t\n\r'\"\\$`*!<&\x1b\x7f\xc3\xa9\xc2\x9b\xff\xed\xa0\x80";

TEST(VisibleText, KeepsTextAndEscapesTheRest) {
  EXPECT_EQ(visible("é\t→\n"), "é\t→\n");
  EXPECT_EQ(visible(std::string("\0\r\xff\xc2\x9b\xef\xbf\xbf\xc3", 9)),
            R"(\x00\x0d\xff\xc2\x9b\xef\xbf\xbf\xc3)");
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    const std::string shown = visible(randomText(random, kAwkwardBytes, 12));
    EXPECT_EQ(visible(shown), shown);
  }
}

TEST(ShellWords, ComeBackFromBashAsTheyWere) {
  std::mt19937 random(2);
  Words words;
  std::string expected;
  for (int round = 0; round < 500; ++round)
    expected += words.emplace_back(randomText(random, kAwkwardBytes, 8)) + '\0';
  EXPECT_EQ(runProcess({{"bash", "-c", "printf '%s\\0' " + shellQuoted(words)}}).out.all(),
            expected);
}

TEST(ShellWords, AreSplitAsTheyWereQuoted) {
  std::mt19937 random(3);
  for (int round = 0; round < 1000; ++round) {
    const Words words = {randomText(random, "a '\"\\$\t", 6), randomText(random, "a '\"\\$\t", 6)};
    EXPECT_EQ(splitShellWords(shellQuoted(words)), words);
  }
  EXPECT_EQ(splitShellWords(R"("a\"\b" c\ d)"), (Words{R"(a"\b)", "c d"}));
}

TEST(LineDiff, HoldsBothTextsAndKeepsWhatTheyShare) {
  std::mt19937 random(4);
  for (int round = 0; round < 1000; ++round) {
    const std::string left = randomText(random, "ab\n\n", 20);
    const std::string right = randomText(random, "ab\n\n", 20);
    std::string leftAgain;
    std::string rightAgain;
    for (const DiffLine& line : diffLines(left, right)) {
      if (line.side != DiffLine::In::Right) leftAgain += line.text;
      if (line.side != DiffLine::In::Left) rightAgain += line.text;
    }
    EXPECT_EQ(leftAgain, left);
    EXPECT_EQ(rightAgain, right);
  }
  EXPECT_EQ(std::ranges::count(diffLines("a\nb\nc\nd\n", "x\nb\nc\ny\n"), DiffLine::In::Both,
                               &DiffLine::side),
            2);
}

TEST(FirstDifference, IsExactOnEitherSideOfWhatMemoryHolds) {
  std::mt19937 random(5);
  std::string text(Output::kBytesInMemory + 200'000, 'x');
  for (int line = 0; line < 5000; ++line) text[random() % text.size()] = '\n';
  const Output original(text);
  EXPECT_EQ(findDifference("stdout", {"a", original}, {"b", Output(text)}), std::nullopt);
  for (const std::size_t offset : {0UL, 65'535UL, 65'536UL, Output::kBytesInMemory - 1,
                                   Output::kBytesInMemory, text.size() - 1}) {
    const std::string shared = text.substr(0, offset);
    for (const std::string& changed : {shared, shared + '!' + text.substr(offset + 1)}) {
      const Difference found =
          findDifference("stdout", {"a", original}, {"b", Output(changed)}).value();
      EXPECT_EQ(found.offset, offset);
      EXPECT_EQ(found.line, std::ranges::count(shared, '\n') + 1);
      EXPECT_EQ(found.column, offset - shared.rfind('\n'));
      EXPECT_EQ(found.right.byte, changed == shared ? Difference::kEnd : '!');
    }
  }
}

}  // namespace
}  // namespace sprout::difftest
