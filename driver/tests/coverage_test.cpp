// Tests that find what is untested: examples in the manual, and kinds of diagnostic.

#include <filesystem>
#include <iterator>
#include <ranges>
#include <sstream>
#include <vector>

#include <fmt/core.h>

#include "difftest/cases/case.h"
#include "difftest/tests/sandbox.h"

namespace sprout::difftest {
namespace {

constexpr const char* kSprout = SPROUT_BIN_DIR "/sprout";

struct FencedBlock {
  std::string language;
  std::size_t line;
  std::string text;
};

std::vector<FencedBlock> fencedBlocks(const std::string& page) {
  std::vector<FencedBlock> blocks;
  std::istringstream lines(readFile(page));
  std::string line;
  bool isInside = false;
  for (std::size_t number = 1; std::getline(lines, line); ++number) {
    if (line.starts_with("```")) {
      isInside = !isInside;
      if (isInside) blocks.push_back({line.substr(3), number});
    } else if (isInside) {
      blocks.back().text += line + "\n";
    }
  }
  return blocks;
}

using Coverage = Sandbox;

// A ```sprout block is a whole program. Unless it has `//~ error` markers, the next block is its
// output, as ```text.
TEST_F(Coverage, EveryExampleInTheManualDoesWhatItsPageSays) {
  std::vector<std::filesystem::path> pages;
  for (const char* folder : {SPROUT_SOURCE_DIR, SPROUT_SOURCE_DIR "/docs"}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().extension() == ".md") pages.push_back(entry.path());
    }
  }
  for (const std::filesystem::path& page : pages) {
    const std::vector<FencedBlock> blocks = fencedBlocks(page);
    for (auto block = blocks.begin(); block != blocks.end(); ++block) {
      if (block->language != "sprout") continue;
      const std::string name = fmt::format("manual/{}_line_{}", page.stem().string(), block->line);
      write(name + ".spr", block->text);
      if (block->text.find("//~ error") != std::string::npos) continue;
      const auto output = std::next(block);
      ASSERT_TRUE(output != blocks.end() && output->language == "text") << name << " has no output";
      write(name + ".stdout", output->text);
    }
  }
  const Ran ran = run({kDifftest, "manual", "--engines", "interp,O2"});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
}

// Each ```console block is a command and parts of its output, with a line `…` between them.
TEST_F(Coverage, TheWalkThroughTheStagesShowsRealOutput) {
  int commands = 0;
  for (const FencedBlock& block : fencedBlocks(SPROUT_SOURCE_DIR "/docs/architecture.md")) {
    if (block.language == "sprout") write("larger.spr", block.text);
    if (block.language != "console") continue;
    const std::size_t outputStart = block.text.find('\n') + 1;
    std::istringstream typed(block.text.substr(0, outputStart));
    Words command(std::next(std::istream_iterator<std::string>(typed)), {});
    command.front() = kSprout;
    const std::string output = run(command).out;
    const std::string shown = block.text.substr(outputStart);
    for (const auto part : std::views::split(shown, std::string_view("…\n"))) {
      EXPECT_THAT(output, testing::HasSubstr(std::string(part.begin(), part.end())));
    }
    ++commands;
  }
  EXPECT_GE(commands, 5);
}

TEST_F(Coverage, EveryKindOfDiagnosticHasACorpusCase) {
  std::string reported;
  for (const std::string& name : findCases({SPROUT_SOURCE_DIR "/corpus"}, {})) {
    const Case marked = loadCase(name);
    if (marked.markers.empty()) continue;
    Words command = {kSprout, "check", "--error-format", "json", marked.file};
    command.insert(command.end(), marked.flags.begin(), marked.flags.end());
    reported += runProcess({command, marked.folder}, {.seconds = marked.seconds}).err.all();
  }
  constexpr std::string_view kKinds[] = {
#define SPROUT_ERROR(Name) #Name,
#define SPROUT_WARNING(Name) #Name,
#include "frontend/base/diagnostics/kinds.def"
  };
  std::vector<std::string_view> untested;
  for (const std::string_view kind : kKinds) {
    if (reported.find(fmt::format(R"("kind":"{}")", kind)) == std::string::npos)
      untested.push_back(kind);
  }
  // The first concerns no program. The others need one too large to keep, which a test makes.
  EXPECT_THAT(untested, testing::UnorderedElementsAre("CommandFailed", "SourceTooLarge",
                                                      "InstanceCountLimit"));
}

}  // namespace
}  // namespace sprout::difftest
