#pragma once

// A case that may write files, or that a reducer edits, runs in a copy of its folder.
//
// A program may read `../shared/data`, so the copy cannot lie just anywhere. It lies in a *mirror*:
// a temporary folder that repeats the path down to the case, and in which everything beside that
// path is a symbolic link to the real thing.

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "difftest/cases/case.h"
#include "difftest/support/files.h"

namespace sprout::difftest {

class Mirror;

// Keeps mirrors for the next case with the same parent folder. A new mirror for each of N cases
// would make N² links.
class MirrorPool {
 public:
  std::shared_ptr<Mirror> take(const std::string& parent);
  void giveBack(std::shared_ptr<Mirror> mirror);

 private:
  std::mutex mutex_;
  std::vector<std::shared_ptr<Mirror>> idle_;
};

// What a run changed, by path from the case's folder. A removed file has no contents.
using WrittenFiles = std::map<std::string, std::optional<Output>>;

class CaseCopy {
 public:
  // A folder case is copied whole. For a one-file case, whose folder may hold anything, the small
  // files beside it are copied and the rest is linked.
  explicit CaseCopy(const Case& subject, MirrorPool* pool = nullptr);
  CaseCopy(const CaseCopy&) = delete;
  CaseCopy& operator=(const CaseCopy&) = delete;
  ~CaseCopy();

  // It stays the same for as long as the copy lives, and no other copy has it.
  const std::string& folder() const { return folder_; }
  // Undoes whatever has been written.
  void restore();

  // The mode, size, inode and time of each file, by its path from the folder.
  using Snapshot =
      std::map<std::string, std::tuple<unsigned, std::uint64_t, std::uint64_t, std::int64_t>>;
  Snapshot snapshot() const;
  // The files that have been made, written or removed since then.
  Words touchedSince(const Snapshot& before) const;
  // Those of them that now differ from the original's.
  WrittenFiles writtenSince(const Snapshot& before) const;

 private:
  void fill();

  std::string original_;
  bool copiesAll_;
  MirrorPool* pool_;
  std::shared_ptr<Mirror> mirror_;
  std::string folder_;
  Snapshot pristine_;
};

}  // namespace sprout::difftest
