#include "driver/lsp/workspace.h"

#include <algorithm>
#include <filesystem>

#include "driver/lsp/uri.h"
#include "driver/system/sources.h"

namespace sprout::driver::lsp {
namespace {

namespace fs = std::filesystem;

// How many folders above a module its root file is looked for.
constexpr int kDeepestModule = 6;

// `main.spr` first.
std::vector<std::string> sourcesIn(const fs::path& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code brokenLink;
    if (entry->path().extension() == ".spr" && entry->is_regular_file(brokenLink))
      paths.push_back(entry->path());
  }
  std::ranges::sort(paths, {}, [](const std::string& path) {
    return std::pair(!path.ends_with("/main.spr"), path);
  });
  return paths;
}

}  // namespace

Workspace::Workspace(query::Project settings) : settings_(std::move(settings)) {
  settings_.options.readFile = [this](const std::string& path) { return read(path); };
}

FileContents Workspace::read(const std::string& path) const {
  const auto found = documents_.find(path);
  return found != documents_.end() ? FileContents{found->second.text} : tryReadSource(path);
}

void Workspace::open(const std::string& uri, std::string text) {
  documents_[pathOfUri(uri)] = {uri, std::move(text)};
  forgetDisk();
}

void Workspace::close(const std::string& path) {
  documents_.erase(path);
  forgetDisk();
}

std::string* Workspace::edit(const std::string& path) {
  const auto found = documents_.find(path);
  if (found == documents_.end()) return nullptr;
  forgetProgramsWith(path);
  return &found->second.text;
}

void Workspace::forgetDisk() {
  roots_.clear();
  programs_.clear();
}

void Workspace::forgetProgramsWith(const std::string& path) {
  std::erase_if(programs_, [&](const auto& entry) {
    return entry.second->analysis.findFile(path) != nullptr;
  });
}

Program& Workspace::programAt(const std::string& root) {
  if (!programs_.contains(root)) {
    settings_.root = root;
    programs_.emplace(root, std::make_unique<Program>(settings_));
  }
  return *programs_[root];
}

// The root of `a/b/c.spr` may be beside it and say `mod c`, or in `a` and say `mod b`, and so on.
std::string Workspace::findRoot(const std::string& path) {
  fs::path module = fs::path(path).replace_extension();
  for (int depth = 0; depth < kDeepestModule && module.is_absolute() && module.has_filename();
       ++depth) {
    const std::string declaration = "mod " + module.filename().native();
    module = module.parent_path();
    for (const std::string& candidate : sourcesIn(module)) {
      const bool mayDeclare =
          read(candidate).text.value_or("").find(declaration) != std::string::npos;
      if (mayDeclare && candidate != path && programAt(candidate).analysis.findFile(path))
        return candidate;
    }
  }
  return path;
}

Program& Workspace::programOf(const std::string& path) {
  if (!roots_.contains(path)) roots_.emplace(path, findRoot(path));
  Program& program = programAt(roots_[path]);
  // Its `mod` item may be half typed just now.
  return program.analysis.findFile(path) != nullptr ? program : programAt(path);
}

std::vector<Program*> Workspace::programs() {
  std::vector<Program*> all;
  for (const auto& [path, document] : documents_) {
    Program* program = &programOf(path);
    if (std::ranges::find(all, program) == all.end()) all.push_back(program);
  }
  return all;
}

std::string Workspace::uriOf(const std::string& path) const {
  const auto found = documents_.find(path);
  return found != documents_.end() ? found->second.uri : uriOfPath(path);
}

}  // namespace sprout::driver::lsp
