#include "difftest/cases/stray_files.h"

#include <algorithm>

#include "difftest/support/error.h"
#include "difftest/support/files.h"

namespace sprout::difftest {
namespace {

// A program in another language may have any extension but these.
bool isDataSuffix(const std::string& suffix, const Language& language) {
  static const Words kSuffixes = {".stdout", ".stderr", ".expected", ".out",  ".err",  ".stdin",
                                  ".in",     ".input",  ".txt",      ".md",   ".json", ".csv",
                                  ".dat",    ".log",    ".bak",      ".orig", ".o"};
  return std::ranges::count(kSuffixes, suffix) != 0 || suffix.ends_with('~') ||
         suffix.ends_with(language.stdoutSuffix) || suffix.ends_with(language.stderrSuffix);
}

bool hasForeignProgram(const std::string& stem, const Words& paths, const Language& language) {
  if (!stem.ends_with(language.extension) && isProgram(stem)) return true;
  const std::string prefix = stem + ".";
  for (auto path = std::ranges::lower_bound(paths, prefix);
       path != paths.end() && path->starts_with(prefix); ++path) {
    const std::string suffix = path->substr(stem.size());
    if (suffix.rfind('.') == 0 && suffix != language.extension && !isDataSuffix(suffix, language))
      return true;
  }
  return false;
}

void refuseIfStray(const std::string& path, const std::string& suffix, const Words& paths,
                   const Language& language) {
  const std::string stem = path.substr(0, path.size() - suffix.size());
  const bool isConfigured = suffix == language.stdoutSuffix || suffix == language.stderrSuffix;
  const bool hasFileCase = std::ranges::binary_search(paths, stem + language.extension);
  if ((isConfigured && hasFileCase) || isFolder(path)) return;
  if (hasForeignProgram(stem, paths, language) || (suffix == ".out" && isProgram(path))) return;
  if (hasFileCase) {
    refuse(
        "{}: nothing checks this file, as expected output ends in {} or {}; rename it, or name its "
        "suffix in the `expected` key of a --config file",
        path, language.stdoutSuffix, language.stderrSuffix);
  }
  if (exists(joinPath(stem, language.mainFile()))) {
    refuse("{}: nothing checks this file; a folder case expects {}", path,
           joinPath(stem, "main" + (isConfigured ? suffix : language.stdoutSuffix)));
  }
  if (isConfigured || suffix.starts_with(".std"))
    refuse("{}: nothing checks this file, as there is no case {}", path, stem + language.extension);
}

}  // namespace

void refuseStrayFiles(const Words& paths, const Language& language) {
  Words suffixes = {language.stdoutSuffix, language.stderrSuffix};
  std::ranges::sort(suffixes, std::greater(), &std::string::size);
  suffixes.insert(suffixes.end(), {".stdout", ".stderr", ".expected", ".out"});
  for (const std::string& path : paths) {
    const auto suffix = std::ranges::find_if(
        suffixes, [&](const std::string& each) { return path.ends_with(each); });
    if (suffix != suffixes.end() && !path.ends_with(language.extension))
      refuseIfStray(path, *suffix, paths, language);
  }
}

}  // namespace sprout::difftest
