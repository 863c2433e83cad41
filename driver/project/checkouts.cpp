#include "driver/project/checkouts.h"

#include <algorithm>
#include <cstdlib>

#include "driver/cache/cache.h"
#include "driver/system/sources.h"
#include "host/files/temporary_folder.h"
#include "host/files/write.h"
#include "host/process/process.h"

namespace sprout::driver {
namespace {

namespace fs = std::filesystem;

fs::path homeOfCommit(const fs::path& cache, const std::string& commit) {
  return cache / ("git-" + commit);
}

std::string digestOfTree(const fs::path& folder) {
  std::vector<fs::directory_entry> entries{fs::recursive_directory_iterator(folder), {}};
  std::ranges::sort(entries);
  DigestBuilder digest;
  for (const fs::directory_entry& entry : entries) {
    digest.add(entry.path().lexically_relative(folder).native());
    if (entry.is_symlink()) {
      digest.add(fs::read_symlink(entry).native());
    } else if (entry.is_regular_file()) {
      digest.add(digestOf(host::readFile(entry.path())));
    }
  }
  return digest.finish().text();
}

// A commit pins only what is inside it.
void removeLinksThatLeadOut(const fs::path& folder) {
  const std::vector<fs::directory_entry> entries{fs::recursive_directory_iterator(folder), {}};
  for (const fs::directory_entry& entry : entries) {
    std::error_code broken;
    if (entry.is_symlink() && !isWithin(folder, fs::canonical(entry, broken))) fs::remove(entry);
  }
}

bool isIntact(const fs::path& home) try {
  return tryReadSource(home / "digest").text == digestOfTree(home / "files");
} catch (const std::runtime_error&) {
  return false;
}

// A clone of a repository, for as long as it takes to get one commit's files.
class Clone {
 public:
  Clone(const CheckoutRequest& request, const fs::path& cache)
      : request_(request),
        source_(request.dependency.git),
        cache_(cache),
        scratch_(cache, "clone-") {}

  Checkout checkOut() {
    require(git({"clone", "--bare", "--quiet", "--", source_.url, scratch_ / "git"}));
    const std::string commit = findCommit();
    const fs::path home = homeOfCommit(cache_, commit);
    if (!isIntact(home)) writeFiles(commit, home);
    return {commit, home / "files"};
  }

 private:
  // No hook runs, and neither does a transport that starts a command of the URL's choosing.
  host::ProcessResult git(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"git", "-c", "core.hooksPath=/dev/null", "-c",
                                         "core.autocrlf=false", "-c", "core.fsmonitor=false"});
    return host::runProcess(
        {arguments,
         request_.topFolder,
         {"GIT_ALLOW_PROTOCOL=file:git:http:https:ssh", "GIT_TERMINAL_PROMPT=0", "GIT_DIR",
          "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"}});
  }
  host::ProcessResult inClone(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"--git-dir", scratch_ / "git"});
    return git(arguments);
  }

  void require(const host::ProcessResult& result) const {
    if (result.succeeded()) return;
    const std::string& said = result.err.start();
    throw ErrorInFile(
        request_.dependency.place,
        fmt::format("cannot fetch `{}` from {}: {}", request_.dependency.name, source_.url,
                    said.empty() ? "git " + host::describeEnding(result)
                                 : said.substr(0, said.find('\n'))));
  }

  std::string findCommit() const {
    const bool isLocked = !request_.commit.empty();
    const std::string name = isLocked                       ? request_.commit
                             : source_.selector == "branch" ? "refs/heads/" + source_.reference
                             : source_.selector == "tag"    ? "refs/tags/" + source_.reference
                             : source_.selector == "rev"    ? source_.reference
                                                            : "HEAD";
    const host::ProcessResult found =
        inClone({"rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}"});
    // In the name of a branch or a tag, git would take these for a way to another commit.
    const bool isPlain =
        !name.starts_with("refs/") ||
        (name.find_first_of("~^:") == std::string::npos && name.find("@{") == std::string::npos);
    if (found.succeeded() && isPlain)
      return found.out.start().substr(0, found.out.start().find('\n'));
    const std::string missing = isLocked ? "commit " + name
                                : source_.selector.empty()
                                    ? "default branch"
                                    : fmt::format("{} `{}`", source_.selector, source_.reference);
    throw ErrorInFile(request_.dependency.place, fmt::format("{} has no {}", source_.url, missing),
                      isLocked ? "sprout.lock names it; `sprout update` chooses another" : "");
  }

  void writeFiles(const std::string& commit, const fs::path& home) const {
    const fs::path draft = scratch_ / "draft";
    fs::create_directories(draft / "files");
    require(inClone({"--work-tree", draft / "files", "read-tree", "--reset", "-u", commit}));
    removeLinksThatLeadOut(fs::canonical(draft / "files"));
    host::writeFile(draft / "digest", digestOfTree(draft / "files"));
    // A folder with files is never replaced, so of two builds the first wins.
    std::error_code taken;
    fs::rename(draft, home, taken);
    if (!taken || isIntact(home)) return;
    fs::rename(home, scratch_ / "damaged", taken);
    fs::rename(draft, home, taken);
    if (!isIntact(home)) host::fail("cannot write {}: {}", home.native(), taken.message());
  }

  const CheckoutRequest& request_;
  const GitSource& source_;
  fs::path cache_;
  host::TemporaryFolder scratch_;
};

}  // namespace

bool isWithin(const fs::path& folder, const fs::path& path) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

Checkout checkOut(const CheckoutRequest& request) {
  const fs::path cache = cacheFolder();
  for (const fs::path& folder : {cache, request.spareFolder}) {
    const fs::path home = homeOfCommit(folder, request.commit);
    if (folder.empty() || request.commit.empty() || !isIntact(home)) continue;
    noteUse(home);
    return {request.commit, home / "files"};
  }
  const bool usesCache = !cache.empty() && prepareCacheFolder(cache);
  if (!usesCache) prepareCacheFolder(request.spareFolder);
  return Clone(request, usesCache ? cache : request.spareFolder).checkOut();
}

}  // namespace sprout::driver
