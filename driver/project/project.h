#pragma once

// A folder with a manifest. Each of its *roots* is a crate: src/main.spr, src/lib.spr and every
// tests/*.spr. They are compiled from source, after the libraries of all its packages.

#include <filesystem>
#include <optional>

#include "driver/cli/invocation.h"
#include "driver/project/packages.h"

namespace sprout::driver {

// The current folder or the nearest one above it that has a manifest.
std::optional<std::filesystem::path> findProjectFolder();
host::UsageError noProjectError();
// The folder of the project of which this file is a root.
std::optional<std::filesystem::path> projectOfRoot(const std::string& path);

class Project {
 public:
  Project(const std::filesystem::path& folder, const LockRule& rule);

  const std::vector<Package>& packages() const { return packages_; }
  const std::string& name() const { return packages_.back().manifest.name; }
  const std::filesystem::path& folder() const { return packages_.back().folder; }
  // From the folder, the library first.
  const Words& roots() const { return roots_; }
  bool hasRoot(std::string_view root) const;

  // The invocation with the crates and the native libraries that this root needs.
  Invocation forRoot(Invocation invocation, const std::string& root) const;
  // The same for the library of any one package, by itself.
  Invocation forLibraryAlone(Invocation invocation, const Package& package) const;

 private:
  void addSettings(Invocation& invocation) const;

  std::vector<Package> packages_;
  Words roots_;
};

// What a verb works on: the file that the command line names, or else the project's.
struct Subject {
  enum class Prefer : std::uint8_t { Program, Library };

  // Throws a UsageError if there is neither.
  explicit Subject(const Invocation& given, Prefer preference = Prefer::Program);

  bool isProjectLibrary() const { return !invocation.crates.back().crate.name.empty(); }

  std::optional<Project> project;
  Invocation invocation;  // With its crates.
};

}  // namespace sprout::driver
