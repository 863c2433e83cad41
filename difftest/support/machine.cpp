#include "difftest/support/machine.h"

#include <csignal>

#include <sys/statvfs.h>

#include "host/error.h"

namespace sprout::difftest {
namespace {

// With less than this left, something may have been written only in part.
constexpr std::uint64_t kLeastFreeBytes = 1 << 16;

struct statvfs temporaryFileSystem() {
  struct statvfs status{};
  if (statvfs(host::temporaryRoot().c_str(), &status) != 0)
    host::failWithErrno(host::temporaryRoot());
  return status;
}

// Some file systems report no sizes at all.
bool isFull(const struct statvfs& disk) {
  return (disk.f_blocks != 0 && disk.f_bavail * disk.f_frsize < kLeastFreeBytes) ||
         (disk.f_files != 0 && disk.f_favail == 0);
}

[[noreturn]] void blameTemporaryFolder(std::string_view cause) {
  throw host::Error(
      fmt::format("cannot use the temporary folder {}: {}", host::temporaryRoot(), cause),
      "set TMPDIR to a folder that has room, and in which programs may run");
}

}  // namespace

void refuseIfMachineFailed(const ProcessResult& process, ProcessRole role) {
  if (isFull(temporaryFileSystem())) blameTemporaryFolder(std::strerror(ENOSPC));
  if (process.succeeded()) return;
  const std::string complaint = process.err.last(1 << 12);
  const auto says = [&](std::string_view words) {
    return complaint.find(words) != std::string::npos;
  };
  // The last two are what a shell and the dynamic loader say about a `noexec` mount.
  if (process.ending == Ending::NotStarted || says(std::strerror(EACCES)) ||
      says("failed to map segment")) {
    requireExecutableTemporaryFiles();
  }
  if (role == ProcessRole::Program) return;
  // A compiler removes the file that did not fit, so the disk need not be full any more.
  for (const int cause : {ENOSPC, EDQUOT, EFBIG}) {
    if (says(std::strerror(cause))) blameTemporaryFolder(std::strerror(cause));
  }
  if (process.ending == Ending::Signalled && process.code == SIGXFSZ)
    host::fail("a build wrote more than `ulimit -f` allows: {}", std::strerror(EFBIG));
}

void requireExecutableTemporaryFiles() {
  if ((temporaryFileSystem().f_flag & ST_NOEXEC) != 0) blameTemporaryFolder("it is mounted noexec");
}

}  // namespace sprout::difftest
