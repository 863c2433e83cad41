#include "difftest/cases/case.h"

#include <algorithm>

#include <fnmatch.h>

#include "difftest/cases/directives.h"
#include "difftest/support/error.h"
#include "difftest/support/files.h"
#include "frontend/base/support/hash_map.h"

namespace sprout::difftest {
namespace {

std::string mainFileOf(const Language& language) { return "main" + language.extension; }

// Collects source files, entering each folder once however many links lead to it.
class SourceWalk {
 public:
  enum class Wanted { Cases, AllSources };

  SourceWalk(const Language& language, Wanted wanted) : language_(language), wanted_(wanted) {}

  void visit(const std::string& path) {
    if (!isFolder(path)) {
      if (path.ends_with(language_.extension) && isNew(path)) found.push_back(path);
    } else if (isNew(path + "/.")) {
      if (wanted_ == Wanted::Cases && exists(joinPath(path, mainFileOf(language_)))) {
        found.push_back(path);
      } else {
        for (const std::string& entry : entriesOf(path)) visit(entry);
      }
    }
  }

  Words found;

 private:
  bool isNew(const std::string& path) { return seen_.insert(absolutePath(path)).second; }

  const Language& language_;
  Wanted wanted_;
  HashSet<std::string> seen_;
};

void readModuleMarkers(Case& loaded, const Language& language) {
  SourceWalk walk(language, SourceWalk::Wanted::AllSources);
  walk.visit(loaded.folder);
  const std::size_t prefix = joinPath(loaded.folder, "").size();
  for (const std::string& path : walk.found) {
    const std::string file = path.substr(prefix);
    if (file != loaded.file) readMarkers(loaded, file, readFile(path), language);
  }
}

std::string pathIfPresent(const std::string& path) { return exists(path) ? path : ""; }

}  // namespace

std::string Case::sourcePath() const { return joinPath(folder, file); }

std::string Case::companionPath(std::string_view extension) const {
  return withoutExtension(sourcePath()).append(extension);
}

bool Case::allowsStatus(int status) const { return std::ranges::count(statuses, status) != 0; }

bool Case::hasMarker(DiagnosticLevel kind) const {
  return std::ranges::count(markers, kind, &LineDiagnostic::kind) != 0;
}

Case loadCase(const std::string& path, const Language& language) {
  const bool ownsFolder = isFolder(path);
  const std::string root = ownsFolder ? joinPath(path, mainFileOf(language)) : path;
  Case loaded{.name = path, .folder = folderOf(root), .file = fileNameOf(root)};
  const std::string source = readFile(root);
  readDirectives(loaded, source, language);
  readMarkers(loaded, loaded.file, source, language);
  if (loaded.file == mainFileOf(language)) readModuleMarkers(loaded, language);
  loaded.stdinFile = pathIfPresent(loaded.companionPath(".stdin"));
  loaded.stdoutFile = pathIfPresent(loaded.companionPath(".stdout"));
  loaded.stderrFile = pathIfPresent(loaded.companionPath(".stderr"));
  return loaded;
}

Words findCases(const Words& roots, const Language& language) {
  SourceWalk walk(language, SourceWalk::Wanted::Cases);
  for (const std::string& root : roots) {
    if (!exists(root)) refuse("{}: no such file or folder", root);
    if (!isFolder(root) && !root.ends_with(language.extension)) {
      refuse("{} is not a case: its name does not end in {}", root, language.extension);
    }
    walk.visit(normalPath(root));
  }
  std::ranges::sort(walk.found);
  return walk.found;
}

bool matchesFilter(const std::string& name, const std::string& glob) {
  const auto matches = [&](const std::string& text) {
    return fnmatch(glob.c_str(), text.c_str(), 0) == 0 ||
           fnmatch(("*/" + glob).c_str(), text.c_str(), 0) == 0;
  };
  return matches(name) || matches(withoutExtension(name));
}

}  // namespace sprout::difftest
