#include "driver/project/packages.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "driver/project/checkouts.h"
#include "driver/system/sources.h"
#include "host/files/write.h"
#include "host/projects.h"

namespace sprout::driver {
namespace {

namespace fs = std::filesystem;

class PackageFinder {
 public:
  PackageFinder(const fs::path& folder, const LockRule& rule) : top_(folder), rule_(rule) {}

  std::vector<Package> find() {
    const fs::path lockPath = top_ / host::kLockFile;
    readPins(lockPath);
    add({parseManifest(host::kManifestFile, readSource(top_ / host::kManifestFile)), top_}, {});
    if (rule_.updated > "" && std::ranges::count(used_, *rule_.updated, &LockedPackage::name) == 0)
      host::fail("the project has no git dependency `{}`", *rule_.updated);

    std::ranges::sort(pins_);
    std::ranges::sort(used_);
    const bool changes = used_ != pins_ || (rule_.updated && fs::exists(lockPath));
    if (changes && rule_.writing == LockRule::Writing::Refused) throw lockedError();
    if (changes && rule_.writing == LockRule::Writing::Allowed)
      host::writeFile(lockPath, lockFileText(used_));
    return std::move(packages_);
  }

 private:
  struct Found {
    fs::path folder;
    std::string source;  // In words.
    std::string version;
  };

  static host::Error lockedError() {
    return host::Error("sprout.lock is missing or out of date, and `--locked` forbids writing it",
                       "run the command without `--locked`");
  }

  void readPins(const fs::path& path) try {
    if (rule_.updated != "" && fs::exists(path))
      pins_ = parseLockFile(host::kLockFile, readSource(path));
  } catch (const ErrorInFile& error) {
    throw ErrorInFile(error.place, error.what(), "`sprout update` writes this file anew");
  }

  // `checkout` is the top of the git repository that the package is in, if any.
  void add(Package package, const fs::path& checkout) {
    package.isFromGit = !checkout.empty();
    const Manifest& manifest = package.manifest;
    found_.try_emplace(manifest.name, Found{package.folder, package.folder, manifest.version});
    chain_.push_back(manifest.name);
    for (const Dependency& dependency : manifest.dependencies) {
      if (dependency.path.empty()) {
        addFromGit(withUrlFromTop(dependency, package));
      } else {
        addFromPath(dependency, package.folder, checkout);
      }
    }
    chain_.pop_back();
    packages_.push_back(std::move(package));
  }

  void addFromPath(const Dependency& dependency, const fs::path& user, const fs::path& checkout) {
    std::error_code error;
    const fs::path folder = fs::canonical(user / dependency.path, error);
    if (error) {
      throw ErrorInFile(dependency.place, fmt::format("cannot use the folder {}: {}",
                                                      dependency.path, error.message()));
    }
    if (!isWithin(checkout, folder)) {
      throw ErrorInFile(dependency.place, fmt::format("the path {} leads out of its git repository",
                                                      dependency.path));
    }
    addOnce(dependency, {folder, folder}, checkout);
  }

  // The same relative path may mean two repositories in two manifests.
  Dependency withUrlFromTop(Dependency dependency, const Package& user) const {
    std::string& url = dependency.git.url;
    if (url.starts_with('/') || url.find(':') < url.find('/')) return dependency;
    if (user.isFromGit) {
      throw ErrorInFile(
          dependency.place,
          fmt::format("a package from git cannot name a repository by the relative path {}", url));
    }
    url = (user.folder / url).lexically_normal().lexically_relative(top_);
    return dependency;
  }

  void addFromGit(const Dependency& dependency) {
    const auto isOfDependency = [&](const LockedPackage& each) {
      return each.name == dependency.name && each.git == dependency.git;
    };
    // A second mention gets the commit of the first, even if its branch has just moved.
    const auto used = std::ranges::find_if(used_, isOfDependency);
    const bool isNew = used == used_.end();
    std::string commit = isNew ? "" : used->commit;
    const auto pin = std::ranges::find_if(pins_, isOfDependency);
    if (isNew && pin != pins_.end() && rule_.updated != dependency.name) commit = pin->commit;
    if (commit.empty() && rule_.writing == LockRule::Writing::Refused) throw lockedError();

    const Checkout checkout =
        checkOut({dependency, commit, top_, top_ / host::kTargetFolder / "git-cache"});
    const fs::path folder = fs::canonical(checkout.folder);
    addOnce(dependency, {folder, fmt::format("{} at {}", dependency.git.url, checkout.commit)},
            folder);
    if (isNew)
      used_.push_back(
          {dependency.name, dependency.git, checkout.commit, found_[dependency.name].version});
  }

  void addOnce(const Dependency& dependency, Found found, const fs::path& checkout) {
    const std::string& name = dependency.name;
    const auto refuse = [&](const std::string& message) {
      throw ErrorInFile(dependency.place, message);
    };
    if (const auto earlier = found_.find(name); earlier != found_.end()) {
      if (earlier->second.folder != found.folder) {
        refuse(fmt::format("the package `{}` has two sources: {} and {}", name,
                           earlier->second.source, found.source));
      }
      if (const auto start = std::ranges::find(chain_, name); start != chain_.end()) {
        refuse(fmt::format("packages cannot use one another in a cycle: {} → {}",
                           fmt::join(start, chain_.end(), " → "), name));
      }
      return;
    }
    const FileContents contents = tryReadSource(found.folder / host::kManifestFile);
    if (!contents.text)
      refuse(fmt::format("cannot read sprout.toml in {}: {}", found.source, contents.failure));
    Package package{parseManifest(fs::path(name) / host::kManifestFile, *contents.text),
                    found.folder};
    if (package.manifest.name != name) {
      refuse(fmt::format("the package in {} is called `{}`, not `{}`", found.source,
                         package.manifest.name, name));
    }
    if (!fs::exists(found.folder / host::kLibraryRoot))
      refuse(fmt::format("the package `{}` is no library: it has no {}", name, host::kLibraryRoot));
    found.version = package.manifest.version;
    found_.emplace(name, std::move(found));
    add(std::move(package), checkout);
  }

  fs::path top_;
  const LockRule& rule_;
  std::vector<LockedPackage> pins_;
  std::vector<LockedPackage> used_;
  std::map<std::string, Found> found_;
  std::vector<std::string> chain_;  // The packages whose dependencies are being found.
  std::vector<Package> packages_;
};

}  // namespace

std::vector<Package> findPackages(const fs::path& folder, const LockRule& rule) {
  return PackageFinder(folder, rule).find();
}

}  // namespace sprout::driver
