#include "difftest/cases/case.h"

#include <algorithm>
#include <array>

#include <fnmatch.h>

#include "difftest/cases/directives.h"
#include "difftest/cases/stray_files.h"
#include "difftest/support/error.h"
#include "difftest/support/files.h"
#include "frontend/base/support/hash_map.h"
#include "host/files/guard.h"
#include "host/projects.h"

namespace sprout::difftest {
namespace {

constexpr std::array<std::pair<std::string_view, bool ComparedParts::*>, 4> kPartNames = {
    {{"stdout", &ComparedParts::out},
     {"stderr", &ComparedParts::err},
     {"status", &ComparedParts::status},
     {"files", &ComparedParts::files}}};

bool isProject(const std::string& folder, const Language& language) {
  return language.isSprout() && exists(joinPath(folder, host::kManifestFile));
}

// Collects source files, entering each folder once however many links lead to it.
class SourceWalk {
 public:
  enum class Wanted { Cases, AllSources };

  SourceWalk(const Language& language, Wanted wanted) : language_(language), wanted_(wanted) {}

  void visit(const std::string& path) {
    if (!isFolder(path)) {
      if (path.ends_with(language_.extension) && isNew(path)) found.push_back(path);
    } else if (!isOurTemporaryFolder(path) && isNew(path + "/.")) {
      if (wanted_ == Wanted::Cases && isProject(path, language_)) {
        // A library is no case, and neither are its files.
        if (exists(joinPath(path, host::kMainRoot))) found.push_back(path);
      } else if (wanted_ == Wanted::Cases && exists(joinPath(path, language_.mainFile()))) {
        found.push_back(path);
      } else {
        const Words entries = entriesOf(path);
        if (wanted_ == Wanted::Cases) refuseStrayFiles(entries, language_);
        for (const std::string& entry : entries) visit(entry);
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

Words sourcesOf(const Case& subject, const Language& language) {
  if (!subject.ownsFolder) return {subject.sourcePath()};
  SourceWalk walk(language, SourceWalk::Wanted::AllSources);
  walk.visit(subject.folder);
  return walk.found;
}

// The runs of characters in a text that could be a path ending in `name`.
Words pathsEndingIn(const std::string& name, std::string_view text) {
  constexpr std::string_view kDelimiters = " \t\r\n\"'`=<>()[],;";
  Words paths;
  for (std::size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
    const std::size_t start = text.substr(0, at).find_last_of(kDelimiters) + 1;
    paths.emplace_back(text.substr(start, at + name.size() - start));
  }
  return paths;
}

void readModuleMarkers(Case& loaded, const Language& language) {
  const std::size_t prefix = joinPath(loaded.folder, "").size();
  for (const std::string& path : sourcesOf(loaded, language)) {
    const std::string file = path.substr(prefix);
    if (file != loaded.file) readMarkers(loaded, file, readFile(path), language);
  }
}

std::string pathIfPresent(const std::string& path) { return exists(path) ? path : ""; }

}  // namespace

std::optional<ComparedParts> ComparedParts::named(const Words& names) {
  ComparedParts parts{false, false, false, false};
  for (const std::string& name : names) {
    const auto* known =
        std::ranges::find_if(kPartNames, [&](const auto& part) { return part.first == name; });
    if (known == kPartNames.end()) return std::nullopt;
    parts.*known->second = true;
  }
  return names.empty() ? std::nullopt : std::optional(parts);
}

Words ComparedParts::names() const {
  Words names;
  for (const auto& [name, isCompared] : kPartNames) {
    if (this->*isCompared) names.emplace_back(name);
  }
  return names;
}

bool Language::isCompanionFile(const std::string& path) const {
  return path.ends_with(stdoutSuffix) || path.ends_with(stderrSuffix) ||
         path.ends_with(kStdinSuffix);
}

std::string Case::sourcePath() const { return joinPath(folder, file); }

std::string Case::companionPath(std::string_view suffix) const {
  return withoutExtension(joinPath(folder, fileNameOf(file))).append(suffix);
}

bool Case::allowsStatus(int status) const { return std::ranges::count(statuses, status) != 0; }

bool Case::hasMarker(DiagnosticLevel kind) const {
  return std::ranges::count(markers, kind, &LineDiagnostic::kind) != 0;
}

bool Case::expectsErrorText() const {
  return isSprout && !stderrFile.empty() && hasMarker(DiagnosticLevel::Error);
}

bool Case::hasExpectedOutput() const {
  return (compared.out && !stdoutFile.empty()) ||
         (compared.err && !(stdoutFile.empty() && stderrFile.empty())) ||
         hasMarker(DiagnosticLevel::Error);
}

Case loadCase(const std::string& path, const Language& language) {
  const std::string root = isFolder(path) ? joinPath(path, language.mainFile()) : path;
  Case loaded{.name = path,
              .folder = folderOf(root),
              .file = fileNameOf(root),
              .ownsFolder = fileNameOf(root) == language.mainFile(),
              .isSprout = language.isSprout(),
              .compared = language.compared};
  const std::string project = isFolder(path) ? path : folderOf(loaded.folder);
  if (isProject(project, language) &&
      (isFolder(path) || host::isSameFile(path, joinPath(project, host::kMainRoot)))) {
    loaded.folder = project;
    loaded.file = host::kMainRoot;
    loaded.isProject = true;
  }
  const std::string source = readFile(loaded.sourcePath());
  readDirectives(loaded, source, language);
  readMarkers(loaded, loaded.file, source, language);
  readModuleMarkers(loaded, language);
  loaded.stdinFile = pathIfPresent(loaded.companionPath(kStdinSuffix));
  loaded.stdoutFile = pathIfPresent(loaded.companionPath(language.stdoutSuffix));
  loaded.stderrFile = pathIfPresent(loaded.companionPath(language.stderrSuffix));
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
  const std::string pattern = glob.substr(0, glob.find_last_not_of('/') + 1);
  const auto matches = [&](const std::string& text) {
    return fnmatch(pattern.c_str(), text.c_str(), 0) == 0 ||
           fnmatch(("*/" + pattern).c_str(), text.c_str(), 0) == 0;
  };
  if (matches(name) || matches(withoutExtension(name))) return true;
  for (std::size_t end = name.find('/', 1); end != std::string::npos;
       end = name.find('/', end + 1)) {
    if (matches(name.substr(0, end))) return true;
  }
  return false;
}

Words inputsOf(const Case& subject, const Language& language, const std::string& suspect) {
  const Words sources = sourcesOf(subject, language);
  Words named = subject.libraries;
  extend(named, subject.cLibraries);
  for (const std::string& source : sources) extend(named, pathsEndingIn(suspect, readFile(source)));
  Words inputs = {subject.stdinFile, subject.stdoutFile, subject.stderrFile};
  extend(inputs, sources);
  for (const std::string& name : named) inputs.push_back(joinPath(subject.folder, name));
  return inputs;
}

}  // namespace sprout::difftest
