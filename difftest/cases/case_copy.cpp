#include "difftest/cases/case_copy.h"

#include <algorithm>
#include <filesystem>

#include <sys/stat.h>
#include <unistd.h>

#include "difftest/support/error.h"

namespace sprout::difftest {

namespace fs = std::filesystem;

class Mirror {
 public:
  explicit Mirror(fs::path parent) : parent_(std::move(parent)) { build(); }

  const fs::path& parent() const { return parent_; }
  fs::path place() const { return top() / parent_.relative_path(); }

  // Moves it, so that output which holds its path never passes for steady.
  void relocate() {
    const fs::path old = top();
    ++moves_;
    fs::rename(old, top());
  }

  // After this, `isTouched` tells whether a program has written beside the case's folder.
  void seal() const { fs::last_write_time(place(), kSealed); }
  bool isTouched() const { return fs::last_write_time(place()) != kSealed; }

  void build() const {
    removeTree(top());
    fs::create_directories(place());
    for (fs::path real = parent_;; real = real.parent_path()) {
      std::error_code ignored;  // A folder may be unreadable, and the next step down is no link.
      for (const fs::directory_entry& entry : fs::directory_iterator(real, ignored))
        fs::create_symlink(entry, top() / entry.path().relative_path(), ignored);
      if (!real.has_relative_path()) return;
    }
  }

 private:
  static inline const fs::file_time_type kSealed =
      std::chrono::file_clock::from_sys(std::chrono::sys_seconds());

  fs::path top() const { return scratch_ / std::to_string(moves_); }

  TemporaryFolder scratch_;
  fs::path parent_;
  unsigned moves_ = 0;
};

namespace {

// Beside a one-file case, what lies past these limits is linked and not copied.
constexpr std::uintmax_t kLargestCopiedNeighbour = 1 << 20;
constexpr std::size_t kMostNeighboursInSubfolders = 200;
// A stray main file in a home folder must not make us copy all of that for each engine.
constexpr std::size_t kMostCopiedFiles = 20'000;
constexpr std::uintmax_t kMostCopiedBytes = 1 << 30;

class FolderCopier {
 public:
  FolderCopier(fs::path top, bool copiesAll) : top_(std::move(top)), copiesAll_(copiesAll) {}

  void copyFolder(const fs::path& from, const fs::path& to) {
    fs::create_directory(to);
    for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
      if (isOurTemporaryFolder(entry.path())) continue;  // $TMPDIR may lie within the case.
      try {
        copyEntry(entry, to / entry.path().filename(), from != top_);
      } catch (const fs::filesystem_error& error) {
        // Other cases may be making and removing files in the same folder.
        if (error.code() != std::errc::no_such_file_or_directory) throw;
      }
    }
  }

 private:
  void copyEntry(const fs::directory_entry& entry, const fs::path& to, bool isInSubfolder) {
    if (entry.is_symlink()) {
      fs::copy_symlink(entry, to);
    } else if (!isWorthCopying(entry, isInSubfolder)) {
      fs::create_symlink(entry, to);
    } else if (entry.is_directory()) {
      copyFolder(entry, to);
    } else {
      count(entry.file_size());
      fs::copy_file(entry, to);
      // The clock of a file system is coarse. Rounding down makes sure that a write shows.
      fs::last_write_time(to, std::chrono::floor<std::chrono::seconds>(entry.last_write_time()));
    }
  }

  bool isWorthCopying(const fs::directory_entry& entry, bool isInSubfolder) {
    const bool isFolder = entry.is_directory();
    if ((!isFolder && !entry.is_regular_file()) || entry.path().filename() == ".git" ||
        access(entry.path().c_str(), R_OK) != 0)
      return false;
    if (copiesAll_) return true;
    if ((isFolder || isInSubfolder) && ++inSubfolders_ > kMostNeighboursInSubfolders) return false;
    return isFolder || entry.file_size() <= kLargestCopiedNeighbour;
  }

  void count(std::uintmax_t size) {
    bytes_ += size;
    if (!copiesAll_ || (++files_ <= kMostCopiedFiles && bytes_ <= kMostCopiedBytes)) return;
    refuse(
        "{} has a main file and so is one case, but holds more than {} files or 1 GiB; give the "
        "case a folder of its own",
        top_.string(), kMostCopiedFiles);
  }

  fs::path top_;
  bool copiesAll_;
  std::size_t files_ = 0;
  std::size_t inSubfolders_ = 0;
  std::uintmax_t bytes_ = 0;
};

std::optional<Output> contentsOf(const fs::path& path) {
  std::error_code absent;
  switch (fs::symlink_status(path, absent).type()) {
    case fs::file_type::not_found: return std::nullopt;
    case fs::file_type::symlink: return Output("a link to " + fs::read_symlink(path).string());
    case fs::file_type::directory: return Output("a folder");
    case fs::file_type::regular:
      if (access(path.c_str(), R_OK) == 0) return readOutput(path);
      [[fallthrough]];
    default: return Output("a file that cannot be read");
  }
}

}  // namespace

std::shared_ptr<Mirror> MirrorPool::take(const std::string& parent) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(idle_, fs::path(parent), &Mirror::parent);
  if (found == idle_.end()) {
    if (!idle_.empty()) idle_.erase(idle_.begin());  // Cases come in order, so it is done with.
    return std::make_shared<Mirror>(parent);
  }
  std::shared_ptr<Mirror> mirror = std::move(*found);
  idle_.erase(found);
  mirror->relocate();
  return mirror;
}

void MirrorPool::giveBack(std::shared_ptr<Mirror> mirror) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(mirror));
}

CaseCopy::CaseCopy(const Case& subject, MirrorPool* pool)
    : original_(fs::canonical(subject.folder)), copiesAll_(subject.ownsFolder), pool_(pool) {
  const std::string parent = folderOf(original_);
  mirror_ = pool != nullptr ? pool->take(parent) : std::make_shared<Mirror>(parent);
  folder_ = mirror_->place() / (original_ == "/" ? "top" : fileNameOf(original_));
  fill();
}

CaseCopy::~CaseCopy() try {
  if (pool_ == nullptr || mirror_->isTouched()) return;
  removeTree(folder_);
  fs::create_symlink(original_, folder_);
  pool_->giveBack(std::move(mirror_));
} catch (const std::exception&) {
  return;  // The mirror is then not used again.
}

void CaseCopy::fill() {
  removeTree(folder_);
  FolderCopier(original_, copiesAll_).copyFolder(original_, folder_);
  mirror_->seal();
  pristine_ = snapshot();
}

void CaseCopy::restore() {
  const bool wroteOutside = mirror_->isTouched();
  if (wroteOutside) mirror_->build();
  if (wroteOutside || snapshot() != pristine_) fill();
}

CaseCopy::Snapshot CaseCopy::snapshot() const {
  Snapshot files;
  std::error_code removed;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(
           folder_, fs::directory_options::skip_permission_denied, removed)) {
    struct stat status{};
    lstat(entry.path().c_str(), &status);
    if (S_ISDIR(status.st_mode)) status = {.st_mode = status.st_mode};
    files[entry.path().native().substr(folder_.size() + 1)] = {
        status.st_mode, status.st_size, status.st_ino,
        status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
  }
  return files;
}

Words CaseCopy::touchedSince(const Snapshot& before) const {
  Snapshot changed;
  std::ranges::set_symmetric_difference(before, snapshot(), std::inserter(changed, changed.end()));
  Words names;
  for (const auto& [name, status] : changed) names.push_back(name);
  return names;
}

WrittenFiles CaseCopy::writtenSince(const Snapshot& before) const {
  WrittenFiles written;
  for (const std::string& name : touchedSince(before)) {
    std::optional<Output> contents = contentsOf(joinPath(folder_, name));
    if (contents != contentsOf(joinPath(original_, name))) written[name] = std::move(contents);
  }
  return written;
}

}  // namespace sprout::difftest
