#include "frontend/base/support/file_descriptor.h"

#include <cerrno>

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/mman.h>

#include "frontend/tests/test_file.h"

namespace sprout {
namespace {

TEST(FileDescriptor, IsClosedByItsLastOwner) {
  FileDescriptor first(memfd_create("test", MFD_CLOEXEC));
  const int number = first.number();
  {
    const FileDescriptor second = std::move(first);
    first = FileDescriptor();
    EXPECT_TRUE(second.write("still open"));
    EXPECT_EQ(readTestFile(second.path()).text, "still open");
  }
  EXPECT_EQ(fcntl(number, F_GETFD), -1);
}

TEST(FileDescriptor, LeavesTheCauseOfAFailureInErrno) {
  FileDescriptor file(memfd_create("test", MFD_CLOEXEC));
  EXPECT_TRUE(file.close());
  EXPECT_FALSE(file.isOpen());
  EXPECT_FALSE(file.write("text"));
  EXPECT_EQ(errno, EBADF);
}

}  // namespace
}  // namespace sprout
