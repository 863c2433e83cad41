#include "host/files/write.h"

#include <csignal>
#include <filesystem>
#include <optional>
#include <random>

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "frontend/base/support/file_descriptor.h"
#include "host/files/guard.h"

namespace sprout::host {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxLinksFollowed = 40;  // As in Linux.

[[noreturn]] void failToWrite(const std::string& path, int cause = errno) {
  fail("cannot write `{}`: {}", path, std::strerror(cause));
}

// Puts off Ctrl-C and the like for as long as it lives.
class DeferredSignals {
 public:
  DeferredSignals() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_;
};

// Where a path leads, once its symbolic links are followed. Nothing need be there yet.
struct Target {
  fs::path path;
  std::optional<struct stat> status;

  fs::path folder() const { return path.has_parent_path() ? path.parent_path() : "."; }
  bool isStream() const { return status && !S_ISREG(status->st_mode); }
};

bool isInProc(const fs::path& folder) {
  struct statfs system{};
  return statfs(folder.c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

Target findTarget(const std::string& path) {
  Target target{path};
  for (int links = 0; links < kMaxLinksFollowed; ++links) {
    struct stat status{};
    if (lstat(target.path.c_str(), &status) != 0) {
      if (errno != ENOENT) failToWrite(path);
      return target;
    }
    if (S_ISDIR(status.st_mode)) failToWrite(path, EISDIR);
    // A link in /proc stands for an open descriptor, not for the file that it names.
    if (!S_ISLNK(status.st_mode) || isInProc(target.folder())) return {target.path, status};
    std::error_code error;
    target.path = target.folder() / fs::read_symlink(target.path, error);
    if (error) failToWrite(path, error.value());
  }
  failToWrite(path, ELOOP);
}

// A descriptor of our own is shared and not opened again, so that its position moves on.
FileDescriptor openStream(const Target& target) {
  if (isSameFile(target.folder(), "/proc/self/fd"))
    return FileDescriptor(fcntl(std::stoi(target.path.filename()), F_DUPFD_CLOEXEC, 0));
  return FileDescriptor(open(target.path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
}

void fill(FileDescriptor& file, const std::string& path, const ChunkProducer& produce) {
  if (!file.isOpen()) failToWrite(path);
  produce([&](std::string_view chunk) {
    if (!file.write(chunk)) failToWrite(path);
  });
  if (!file.close()) failToWrite(path);
}

// A new file beside the target, which is removed again unless it takes the target's place.
class Draft {
 public:
  Draft(const Target& target, mode_t permissions) : target_(target) {
    std::random_device random;
    path_ = target.folder() / fmt::format(".sprout-{:08x}{:08x}", random(), random());
    file_ =
        FileDescriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions));
    exists_ = file_.isOpen();
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (exists_) unlink(path_.c_str());
  }

  FileDescriptor& file() { return file_; }

  // Gives the draft these permissions and the target's owner. Only root may give a file away,
  // so the group comes first.
  bool imitateTarget(mode_t permissions) const {
    const bool hasOwner = fchown(file_.number(), -1, target_.status->st_gid) == 0 &&
                          fchown(file_.number(), target_.status->st_uid, -1) == 0;
    return fchmod(file_.number(), permissions) == 0 && hasOwner;
  }

  bool replaceTarget() {
    exists_ = rename(path_.c_str(), target_.path.c_str()) != 0;
    return !exists_;
  }

 private:
  const DeferredSignals deferred_;  // A signal must not leave the draft behind.
  const Target& target_;
  fs::path path_;
  FileDescriptor file_;
  bool exists_ = false;
};

constexpr mode_t kPrivate = S_IRUSR | S_IWUSR;

// An executable may be run by whoever may read it.
mode_t permissionsFor(FileKind kind, mode_t permissions) {
  constexpr mode_t kReadable = S_IRUSR | S_IRGRP | S_IROTH;
  return kind == FileKind::Executable ? permissions | (permissions & kReadable) >> 2 : permissions;
}

bool overwrite(const FileDescriptor& file, std::string_view bytes) {
  return lseek(file.number(), 0, SEEK_SET) == 0 && file.write(bytes) &&
         ftruncate(file.number(), std::ssize(bytes)) == 0;
}

void writeInPlace(const std::string& path, std::string_view bytes) {
  const std::string original = readFile(path);
  const DeferredSignals deferred;
  FileDescriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!file.isOpen()) failToWrite(path);
  if (overwrite(file, bytes) && file.close()) return;
  const int cause = errno;
  // Nothing has been truncated yet, so the disk still has room for the original.
  overwrite(file, original);
  failToWrite(path, cause);
}

// False if a draft cannot stand in for the target, which is then as it was.
bool tryEditThroughDraft(const Target& target, const std::string& path, std::string_view bytes) {
  if (target.status->st_nlink > 1 || listxattr(path.c_str(), nullptr, 0) > 0) return false;
  Draft draft(target, kPrivate);
  if (!draft.file().isOpen()) return false;
  // Writing clears the set-user-id bit, so the permissions come after it.
  if (!draft.file().write(bytes)) failToWrite(path);
  if (!draft.imitateTarget(target.status->st_mode & ALLPERMS)) return false;
  if (!draft.file().close()) failToWrite(path);
  return draft.replaceTarget();
}

}  // namespace

void writeFile(const std::string& path, std::string_view bytes, FileKind kind) {
  writeInChunks(path, [&](const ChunkConsumer& write) { write(bytes); }, kind);
}

void writeInChunks(const std::string& path, const ChunkProducer& produce, FileKind kind) {
  const Target target = findTarget(path);
  if (target.isStream()) {
    FileDescriptor stream = openStream(target);
    return fill(stream, path, produce);
  }
  Draft draft(target, target.status ? kPrivate : permissionsFor(kind, DEFFILEMODE));
  if (target.status && draft.file().isOpen())
    draft.imitateTarget(permissionsFor(kind, target.status->st_mode & ACCESSPERMS));
  fill(draft.file(), path, produce);
  if (!draft.replaceTarget()) failToWrite(path);
}

void editFile(const std::string& path, std::string_view bytes) {
  const Target target = findTarget(path);
  if (!target.status) failToWrite(path, ENOENT);
  if (target.isStream()) fail("cannot write `{}`: it is not a regular file", path);
  if (access(path.c_str(), W_OK) != 0) failToWrite(path);
  if (!tryEditThroughDraft(target, path, bytes)) writeInPlace(path, bytes);
}

void requireWritable(const std::string& path) {
  const Target target = findTarget(path);
  if (!target.isStream() && access(target.folder().c_str(), W_OK | X_OK) != 0) failToWrite(path);
}

}  // namespace sprout::host
