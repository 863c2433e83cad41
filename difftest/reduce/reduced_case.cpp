#include "difftest/reduce/reduced_case.h"

#include <filesystem>

#include "difftest/support/error.h"
#include "host/files/guard.h"
#include "host/projects.h"

namespace sprout::difftest {
namespace {

namespace fs = std::filesystem;

std::string defaultResultPath(const Case& original, const Language& language) {
  if (!original.ownsFolder) return original.companionPath(".reduced" + language.extension);
  const std::string name = fileNameOf(original.folder);
  return (name == "." || name == ".." ? absolutePath(original.folder) : original.folder) +
         ".reduced";
}

bool liesWithin(const std::string& path, const std::string& folder) {
  const auto real = [](const std::string& each) {
    return (fs::weakly_canonical(fs::absolute(each)) / "").string();
  };
  return real(path).starts_with(real(folder));
}

}  // namespace

ReducedCase::ReducedCase(const Case& original, const Language& language, std::string path,
                         const Words& inputs)
    : original_(original),
      path_(path.empty() ? defaultResultPath(original, language) : std::move(path)),
      isStream_(difftest::isStream(path_)),
      isFolder_(original.ownsFolder && !isStream_ && !path_.ends_with(language.extension)) {
  if (original.ownsFolder && !isStream_ && liesWithin(path_, original.folder))
    refuse("the output {} lies within the input {}", path_, original.folder);
  if (isFolder_ && liesWithin(original.folder, path_))
    refuse("the output {} holds the input {}", path_, original.folder);
  if (isFolder_ && exists(path_) && !isFolder(path_))
    refuse("{} is a file, but a folder case is reduced to a folder", path_);
  host::refuseToOverwriteInput(sourcePath(), inputs);
  if (language.isCompanionFile(path_))
    refuse("the output `{}` has the name of a case's input or expected output", path_);
}

std::string ReducedCase::sourcePath() const {
  return isFolder_ ? joinPath(path_, original_.file) : path_;
}

void ReducedCase::writeCompanions() {
  prepareOutput(sourcePath());
  if (!isFolder_) {
    const std::string input = withoutExtension(path_).append(kStdinSuffix);
    if (!isStream_ && !original_.stdinFile.empty() && !host::isSameFile(input, original_.stdinFile))
      writeOutput(input, readOutput(original_.stdinFile));
    return;
  }
  // The copy has been through the limits on size, and holds nothing of ours.
  const CaseCopy copy(original_);
  for (const auto& [name, status] : copy.snapshot()) {
    const fs::path from = joinPath(copy.folder(), name);
    const fs::path to = joinPath(path_, name);
    const bool isExpectedOutput =
        name == fileNameOf(original_.stdoutFile) || name == fileNameOf(original_.stderrFile);
    if (name == original_.file || name == ".git" || isExpectedOutput) continue;
    if (fs::is_directory(fs::symlink_status(from))) {
      makeFolders(to);
      continue;
    }
    fs::remove(to);
    fs::copy(from, to, fs::copy_options::copy_symlinks);
    copied_.push_back(name);
  }
}

void ReducedCase::writeSource(const std::string& source) const { writeFile(sourcePath(), source); }

void ReducedCase::pruneFolder(const FailureTest& test, const std::string& source) const {
  // A user's command need not run the program, and so cannot tell which files that needs.
  if (test.criterion().command) return;
  const TemporaryFolder aside;
  for (const std::string& name : copied_) {
    if (original_.isProject && name == host::kManifestFile) continue;
    const std::string file = joinPath(test.folder().path(), name);
    fs::rename(file, aside / "file");
    if (test.stillFails(source)) {
      removeTree(joinPath(path_, name));
    } else {
      fs::rename(aside / "file", file);
    }
  }
}

}  // namespace sprout::difftest
