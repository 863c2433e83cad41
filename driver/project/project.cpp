#include "driver/project/project.h"

#include <algorithm>
#include <ranges>

#include "host/projects.h"

namespace sprout::driver {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTestFolder = "tests";

bool hasManifest(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / host::kManifestFile, ignored);
}

bool isTestRoot(const fs::path& root) {
  return root.parent_path() == kTestFolder && root.extension() == ".spr" &&
         !root.filename().native().starts_with('.');
}

fs::path rootWithinProject(const std::string& path) {
  std::error_code error;
  const fs::path whole = fs::absolute(path, error);
  return fs::weakly_canonical(whole.parent_path(), error).filename() / whole.filename();
}

Crate crateOf(const Package& package, const std::string& root) {
  Crate crate{.path = root, .location = package.folder / root, .package = package.manifest.name};
  if (root == host::kLibraryRoot) crate.name = package.manifest.name;
  for (const Dependency& each : package.manifest.dependencies)
    crate.dependencies.push_back(each.name);
  return crate;
}

// Messages name the package, and so are the same wherever it lies.
Crate libraryOf(const Package& package) {
  Crate crate = crateOf(package, host::kLibraryRoot);
  crate.path = fs::path(crate.name) / crate.path;
  return crate;
}

}  // namespace

std::optional<fs::path> findProjectFolder() {
  std::error_code error;
  for (fs::path folder = fs::current_path(error); !error; folder = folder.parent_path()) {
    if (hasManifest(folder)) return folder;
    if (!folder.has_relative_path()) break;
  }
  return std::nullopt;
}

host::UsageError noProjectError() {
  return host::UsageError("this command needs a file, or a sprout.toml in this folder or one above",
                          "`sprout new NAME` starts a project");
}

std::optional<fs::path> projectOfRoot(const std::string& path) {
  std::error_code error;
  const fs::path root = rootWithinProject(path);
  if (root != host::kMainRoot && root != host::kLibraryRoot && !isTestRoot(root))
    return std::nullopt;
  const fs::path folder = fs::canonical(fs::absolute(path).parent_path(), error).parent_path();
  return !error && hasManifest(folder) ? std::optional(folder) : std::nullopt;
}

Project::Project(const fs::path& folder, const LockRule& rule)
    : packages_(findPackages(folder, rule)) {
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / kTestFolder, absent)) {
    const fs::path root = kTestFolder / entry.path().filename();
    if (isTestRoot(root)) roots_.push_back(root);
  }
  std::ranges::sort(roots_);
  for (const char* root : {host::kMainRoot, host::kLibraryRoot}) {
    if (fs::exists(folder / root, absent)) roots_.insert(roots_.begin(), root);
  }
  if (!hasRoot(host::kMainRoot) && !hasRoot(host::kLibraryRoot))
    host::fail("the package `{}` has neither {} nor {}", name(), host::kMainRoot,
               host::kLibraryRoot);
}

bool Project::hasRoot(std::string_view root) const { return std::ranges::count(roots_, root) != 0; }

void Project::addSettings(Invocation& invocation) const {
  invocation.projectFiles = {folder() / host::kManifestFile, folder() / host::kLockFile};
  const auto addOnce = [](Words& words, const std::string& word) {
    if (std::ranges::count(words, word) == 0) words.push_back(word);
  };
  // A linker wants a library after those that use it.
  for (const auto& [manifest, folder, isFromGit] : packages_ | std::views::reverse) {
    for (const std::string& each : manifest.libraries) addOnce(invocation.sharedLibraries, each);
    for (const std::string& each : manifest.libraryPaths)
      addOnce(invocation.libraryFolders, folder / each);
    for (const std::string& each : manifest.primitives)
      addOnce(invocation.primitiveFiles, folder / each);
  }
}

Invocation Project::forRoot(Invocation invocation, const std::string& root) const {
  addSettings(invocation);
  invocation.crates.clear();
  for (const Package& package : std::span(packages_).first(packages_.size() - 1))
    invocation.crates.emplace_back(libraryOf(package)).crate.showsWarnings = false;
  Crate own = crateOf(packages_.back(), root);
  if (root != host::kLibraryRoot && hasRoot(host::kLibraryRoot)) {
    invocation.crates.push_back({crateOf(packages_.back(), host::kLibraryRoot)});
    own.dependencies.push_back(name());
  }
  invocation.crates.push_back({own});
  return invocation;
}

Invocation Project::forLibraryAlone(Invocation invocation, const Package& package) const {
  addSettings(invocation);
  Crate crate = libraryOf(package);
  crate.dependencies.clear();
  crate.showsWarnings = &package == &packages_.back();
  invocation.crates = {{crate}};
  return invocation;
}

Subject::Subject(const Invocation& given, Prefer preference) : invocation(given) {
  const bool namesFile = !given.paths.empty();
  const auto folder = namesFile ? projectOfRoot(given.paths.front()) : findProjectFolder();
  if (!folder && !namesFile) throw noProjectError();
  if (!folder) {
    invocation.crates = {{Crate{given.paths.front()}}};
    return;
  }
  using enum LockRule::Writing;
  project.emplace(*folder, LockRule{given.isLocked ? Refused : Allowed});
  const bool takesLibrary = given.makesLibrary || !project->hasRoot(host::kMainRoot) ||
                            (preference == Prefer::Library && project->hasRoot(host::kLibraryRoot));
  const std::string root = namesFile      ? rootWithinProject(given.paths.front()).native()
                           : takesLibrary ? host::kLibraryRoot
                                          : host::kMainRoot;
  invocation = project->forRoot(given, root);
}

}  // namespace sprout::driver
