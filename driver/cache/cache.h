#pragma once

// The build cache: a folder of files, each named after a digest of all that decided it.
//
// An entry appears in one step and holds its own checksum, so no lock is needed, and damage only
// makes it missing. Nothing here fails: a cache that cannot be used is an empty one.

#include <filesystem>
#include <optional>
#include <string>

#include "frontend/base/support/digest.h"

namespace sprout::driver {

// Empty if the user has no home folder. It need not exist.
std::filesystem::path cacheFolder();
// Makes it, for this user alone. False if nothing can be written there.
bool prepareCacheFolder(const std::filesystem::path& folder);
// Keeps something in that folder from being the next to go.
void noteUse(const std::filesystem::path& path);

// Many threads may use one.
class Cache {
 public:
  // Throws a host::Error if the user's limit on its size is no number.
  explicit Cache(bool isWanted);

  bool isOn() const { return limit_ != 0; }
  // A key leaves out the compiler and the C library, which are added here.
  std::optional<std::string> find(Digest key) const;
  void store(Digest key, std::string_view bytes) const;

 private:
  static Digest fullKey(Digest key);
  void noteGrowth(std::size_t bytes) const;
  void trim() const;

  std::filesystem::path folder_ = cacheFolder();
  std::uint64_t limit_ = 0;
};

}  // namespace sprout::driver
