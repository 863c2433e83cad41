#pragma once

#include <string>

#include <gmock/gmock.h>

#include "difftest/support/files.h"

namespace sprout::difftest {

inline const std::string kDifftest = SPROUT_BIN_DIR "/difftest";
inline const std::string kTestData = SPROUT_SOURCE_DIR "/difftest/tests/data";
inline const std::string kMockSprout = kTestData + "/mock-sprout";
inline const std::string kExamples = SPROUT_SOURCE_DIR "/examples/difftest";

struct Ran {
  int status;  // As a shell gives it.
  std::string out;
  std::string err;
};

// A folder of its own in which a test writes files and runs commands as a user would.
class Sandbox : public testing::Test {
 protected:
  std::string path(const std::string& name) const { return folder_ / name; }
  std::string read(const std::string& name) const { return readFile(path(name)); }

  void write(const std::string& name, std::string_view text) const {
    makeFolders(folderOf(path(name)));
    writeFile(path(name), text);
  }

  Ran run(const Words& command) const {
    const Words environment = {"PATH=" SPROUT_BIN_DIR ":" + std::string(std::getenv("PATH")),
                               "HOME=" + folder_.path(), "XDG_CACHE_HOME", "MOCK=" + kMockSprout};
    const ProcessResult result =
        runProcess({command, folder_.path(), environment}, {.seconds = 300});
    EXPECT_THAT(result.ending, testing::AnyOf(Ending::Exited, Ending::Signalled))
        << describeEnding(result);
    return {result.code + (result.ending == Ending::Exited ? 0 : 128), result.out.all(),
            result.err.all()};
  }

  Ran shell(const std::string& script) const { return run({"bash", "-c", script}); }

  // Runs difftest on data/mock-sprout, whose programs are shell scripts.
  Ran onMock(const std::string& arguments) const {
    return shell("difftest " + arguments + " --sprout \"$MOCK\"");
  }

 private:
  TemporaryFolder folder_;
};

}  // namespace sprout::difftest
