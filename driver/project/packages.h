#pragma once

// Finds all the packages of a project, and keeps its lock file up to date.

#include <filesystem>
#include <optional>
#include <vector>

#include "driver/project/manifest.h"

namespace sprout::driver {

struct Package {
  Manifest manifest;
  std::filesystem::path folder;  // Absolute, and without links.
  bool isFromGit = false;
};

struct LockRule {
  enum class Writing : std::uint8_t { Allowed, Refused, Skipped };

  Writing writing = Writing::Allowed;
  // The package whose commit is chosen anew. Empty for all of them.
  std::optional<std::string> updated;
};

// Each comes after those that it uses, so the one in `folder` is the last. Throws a host::Error,
// and then leaves the lock file alone.
std::vector<Package> findPackages(const std::filesystem::path& folder, const LockRule& rule);

}  // namespace sprout::driver
