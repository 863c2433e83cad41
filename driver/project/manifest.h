#pragma once

// A project's two TOML files: its manifest and its lock file. docs/projects.md gives their form.
// Each function throws an ErrorInFile for a mistake in one.

#include <optional>
#include <string>
#include <vector>

#include "driver/system/failure.h"

namespace sprout::driver {

struct GitSource {
  std::string url;
  std::string selector;  // "branch", "tag" or "rev". Empty for the default branch.
  std::string reference;

  auto operator<=>(const GitSource&) const = default;
};

struct Dependency {
  std::string name;
  std::string path;  // From the manifest. Empty if it comes from git.
  GitSource git;
  FilePlace place;
};

struct Manifest {
  std::string name;
  std::string version;
  std::vector<Dependency> dependencies;  // By name.
  std::vector<std::string> libraries;
  std::vector<std::string> libraryPaths;
  std::vector<std::string> primitives;
};

// `shownPath` is for messages.
Manifest parseManifest(const std::string& shownPath, std::string text);
// Why a package cannot have this name, if it cannot.
std::optional<std::string> faultOfPackageName(const std::string& name);

struct LockedPackage {
  std::string name;
  GitSource git;
  std::string commit;
  std::string version;

  auto operator<=>(const LockedPackage&) const = default;
};

std::vector<LockedPackage> parseLockFile(const std::string& shownPath, std::string text);
std::string lockFileText(const std::vector<LockedPackage>& packages);

}  // namespace sprout::driver
