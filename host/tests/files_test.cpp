#include <csignal>
#include <filesystem>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "frontend/base/support/file_descriptor.h"
#include "host/files/guard.h"
#include "host/files/read.h"
#include "host/files/write.h"

namespace sprout::host {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

// Each test runs in an empty folder of its own.
class Files : public testing::Test {
 protected:
  Files() { fs::current_path(mkdtemp(folder_.data())); }
  ~Files() override {
    fs::current_path(before_);
    fs::remove_all(folder_);
  }

  static std::ptrdiff_t entryCount() { return std::ranges::distance(fs::directory_iterator(".")); }
  static struct stat statusOf(const char* path) {
    struct stat status{};
    EXPECT_EQ(stat(path, &status), 0) << path;
    return status;
  }

 private:
  fs::path before_ = fs::current_path();
  std::string folder_ = fs::temp_directory_path() / "host-test-XXXXXX";
};

TEST_F(Files, AreReadUpToALimit) {
  writeFile("a", "abcdef");
  EXPECT_EQ(readFile("a"), "abcdef");
  EXPECT_EQ(readFile("a", 2), "ab");
  EXPECT_EQ(readFile("/dev/zero", 200'000), std::string(200'000, '\0'));
  EXPECT_THAT([] { readFile("."); }, ThrowsMessage<ReadError>(HasSubstr("`.`: it is a folder")));
}

TEST_F(Files, KeepTheirContentsIfTheWriterFails) {
  writeFile("a", "old");
  const ChunkProducer giveUp = [](const ChunkConsumer& write) {
    write("half");
    fail("no more");
  };
  EXPECT_THROW(writeInChunks("a", giveUp), Error);
  EXPECT_EQ(readFile("a"), "old");
  EXPECT_EQ(entryCount(), 1);
}

TEST_F(Files, AreWrittenThroughSymbolicLinks) {
  fs::create_directory("folder");
  fs::create_symlink("new", "folder/link");
  fs::create_symlink("folder/link", "link");
  writeFile("link", "one");
  editFile("link", "two");
  EXPECT_EQ(readFile("folder/new"), "two");
  EXPECT_TRUE(fs::is_symlink("link") && fs::is_symlink("folder/link"));
  fs::create_symlink("loop", "loop");
  EXPECT_THAT([] { writeFile("loop", ""); }, ThrowsMessage<Error>(HasSubstr("symbolic links")));
}

TEST_F(Files, KeepTheirPermissionsAndOwner) {
  writeFile("a", "");
  chmod("a", 0640);
  std::ignore = chown("a", 1234, 4321);  // Only root can.
  const struct stat before = statusOf("a");
  editFile("a", "edited");
  EXPECT_EQ(statusOf("a").st_mode & ALLPERMS, 0640);
  writeFile("a", "program", FileKind::Executable);
  EXPECT_EQ(statusOf("a").st_mode & ALLPERMS, 0750);
  EXPECT_EQ(statusOf("a").st_uid, before.st_uid);
  EXPECT_EQ(statusOf("a").st_gid, before.st_gid);
}

TEST_F(Files, ShareAnEditWithTheirHardLinksButNotAnOutput) {
  writeFile("a", "a long original");
  fs::create_hard_link("a", "b");
  editFile("a", "edited");
  EXPECT_EQ(readFile("b"), "edited");
  writeFile("a", "output");
  EXPECT_EQ(readFile("b"), "edited");
}

TEST_F(Files, AreRestoredIfAnEditInPlaceFails) {
  writeFile("a", "original");
  fs::create_hard_link("a", "b");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tight{20, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  EXPECT_THROW(editFile("a", std::string(30, 'x')), Error);
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(readFile("a"), "original");
}

TEST_F(Files, ThatNameADescriptorContinueItsStream) {
  const FileDescriptor log(open("log", O_WRONLY | O_CREAT, 0600));
  fs::create_symlink(fmt::format("/dev/fd/{}", log.number()), "link");
  log.write("1");
  writeFile(log.path(), "2");
  writeFile("link", "3");
  log.write("4");
  EXPECT_EQ(readFile("log"), "1234");
  EXPECT_THAT([] { writeFile("/dev/full", "x"); }, ThrowsMessage<Error>(HasSubstr("No space")));
}

TEST_F(Files, AreKnownToBeUnwritableInAdvance) {
  EXPECT_THROW(requireWritable("no/file"), Error);
  EXPECT_THROW(requireWritable("."), Error);
  requireWritable("file");
  requireWritable("/dev/null");
  EXPECT_EQ(entryCount(), 0);
}

TEST_F(Files, OfTheUserAreNoOutputs) {
  writeFile("a.spr", "");
  writeFile("script", "#!/usr/bin/env -S sprout --interp\n");
  writeFile("other", "#!/bin/sh\nsprout\n");
  fs::create_symlink("a.spr", "soft");
  fs::create_hard_link("other", "hard");
  for (const char* source : {"a.spr", "soft", "script"})
    EXPECT_THROW(refuseToOverwriteSource(source), UsageError) << source;
  for (const char* output : {"new.spr", "other", "/dev/null"}) refuseToOverwriteSource(output);

  const std::string inputs[] = {"other", "/dev/null"};
  EXPECT_THROW(refuseToOverwriteInput("hard", inputs), UsageError);
  refuseToOverwriteInput("/dev/null", inputs);
}

}  // namespace
}  // namespace sprout::host
