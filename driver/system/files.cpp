#include "driver/system/files.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/system/failure.h"
#include "frontend/base/source/source_map.h"
#include "frontend/base/support/file_descriptor.h"

namespace sprout::driver {
namespace {

// Puts off Ctrl-C and the like for as long as it lives.
class UninterruptedScope {
 public:
  UninterruptedScope() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ}) sigaddset(&held, signal);
    sigprocmask(SIG_BLOCK, &held, &before_);
  }
  ~UninterruptedScope() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_;
};

[[noreturn]] void failToWrite(const std::string& path, int cause) {
  fail(kBadInput, "cannot write `{}`: {}", path, std::strerror(cause));
}

}  // namespace

FileContents tryReadSource(const std::string& path) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file.isOpen() || fstat(file.number(), &status) != 0)
    return {.failure = std::strerror(errno)};
  if (S_ISDIR(status.st_mode)) return {.failure = "it is a folder (a directory), not a file"};

  // The size is only a hint: a pipe has none.
  constexpr std::size_t kMostBytes = kMaxSourceBytes + 1;
  std::string text(std::min<std::size_t>(status.st_size + 1, kMostBytes), '\0');
  std::size_t size = 0;
  while (size < kMostBytes) {
    if (size == text.size()) text.resize(std::min(2 * size + BUFSIZ, kMostBytes));
    const ssize_t count = TEMP_FAILURE_RETRY(read(file.number(), &text[size], text.size() - size));
    if (count < 0) return {.failure = std::strerror(errno)};
    if (count == 0) break;
    size += count;
  }
  text.resize(size);
  return {std::move(text)};
}

std::string readSource(const std::string& path) {
  FileContents contents = tryReadSource(path);
  if (!contents.text) fail(kBadInput, "cannot read `{}`: {}", path, contents.failure);
  return std::move(*contents.text);
}

bool isSameFile(const std::string& first, const std::string& second) {
  struct stat a{};
  struct stat b{};
  return stat(first.c_str(), &a) == 0 && stat(second.c_str(), &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

mode_t newFilePermissions(mode_t wanted) {
  const mode_t mask = umask(0);
  umask(mask);
  return wanted & ~mask;
}

void replaceFile(const std::string& path, std::string_view bytes, mode_t permissions) {
  if (struct stat status{}; stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    const FileDescriptor device(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!device.isOpen() || !device.write(bytes)) failToWrite(path, errno);
    return;
  }
  char resolved[PATH_MAX];
  const std::string target = realpath(path.c_str(), resolved) != nullptr ? resolved : path;
  std::string temporary = target.substr(0, target.rfind('/') + 1) + ".sprout-XXXXXX";

  const UninterruptedScope uninterrupted;
  FileDescriptor file(mkostemp(temporary.data(), O_CLOEXEC));
  if (!file.isOpen()) failToWrite(path, errno);
  const bool written = file.write(bytes) && fchmod(file.number(), permissions) == 0;
  if (!file.close() || !written || rename(temporary.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    unlink(temporary.c_str());
    failToWrite(path, cause);
  }
}

void rewriteFile(const std::string& path, std::string_view bytes) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || access(path.c_str(), W_OK) != 0) failToWrite(path, errno);
  replaceFile(path, bytes, status.st_mode & ALLPERMS);
}

void writeStdout(std::string_view bytes) {
  if (!writeAll(STDOUT_FILENO, bytes)) {
    fail(kBadInput, "cannot write to stdout: {}", std::strerror(errno));
  }
}

void writeStderr(std::string_view bytes) { writeAll(STDERR_FILENO, bytes); }

void executeImage(std::string_view image, const std::string& name,
                  std::span<const std::string> arguments) {
  std::vector<const char*> words{name.c_str()};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  words.push_back(nullptr);
  const FileDescriptor file(memfd_create("sprout", MFD_CLOEXEC));
  if (file.isOpen() && file.write(image))
    fexecve(file.number(), const_cast<char**>(words.data()), environ);
  fail(kBadInput, "cannot start `{}`: {}", name, std::strerror(errno));
}

}  // namespace sprout::driver
