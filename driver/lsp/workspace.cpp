#include "driver/lsp/workspace.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "driver/compile/compilation.h"
#include "driver/lsp/uri.h"
#include "driver/system/sources.h"
#include "frontend/syntax/lex/lexer.h"
#include "host/projects.h"

namespace sprout::driver::lsp {
namespace {

namespace fs = std::filesystem;

// How many folders above a module its root file is looked for.
constexpr int kDeepestModule = 6;

bool declaresModule(const std::string& text, const std::string& name) {
  if (text.find(name) == std::string::npos) return false;
  SourceMap sources;
  Diagnostics ignored;
  const syntax::LexedFile lexed = syntax::lex(sources.file(sources.add("", text)), ignored);
  const auto declares = [&](const syntax::Token& first, const syntax::Token& second) {
    return first.kind == syntax::TokenKind::Mod &&
           query::bareName(sources.text(second.span)) == name;
  };
  return std::ranges::adjacent_find(lexed.tokens, declares) != lexed.tokens.end();
}

}  // namespace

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
  projects_.clear();
}

void Workspace::forgetProgramsWith(const std::string& path) {
  std::erase_if(programs_, [&](const auto& entry) {
    return entry.second->analysis.findFile(path) != nullptr;
  });
}

const Project& Workspace::projectIn(const std::string& folder) {
  return projects_.try_emplace(folder, folder, LockRule{LockRule::Writing::Skipped}).first->second;
}

Program& Workspace::programAt(const std::string& root) {
  if (programs_.contains(root)) return *programs_[root];
  Invocation invocation = settings_;
  invocation.crates = {{Crate{root}}};
  if (const auto folder = projectOfRoot(root)) {
    const fs::path top = fs::path(root).parent_path().parent_path();
    const Project& project = projectIn(*folder);
    invocation = project.forRoot(settings_, fs::path(root).lexically_relative(top));
    // The project's own files keep the editor's spelling of its folder, which may have links.
    for (auto& [crate, text] : invocation.crates) {
      crate.path = crate.package == project.name() ? (top / crate.path).native() : crate.location;
      crate.location.clear();
    }
  }
  query::Project settings{basicOptions(invocation), [invocation](Compiler& compiler) {
                            addImports(compiler, invocation, tryReadSource);
                          }};
  settings.options.readFile = [this](const std::string& path) { return read(path); };
  settings.options.keepsTestItems = true;
  // The editor does not know which libraries the program will be given.
  settings.options.hasSymbol = [](const std::string& /*symbol*/) { return true; };
  for (const CrateSource& each : invocation.crates) settings.crates.push_back(each.crate);
  return *programs_.emplace(root, std::make_unique<Program>(std::move(settings))).first->second;
}

// Those on the disk, and those that are open but not yet saved. `main.spr` comes first.
std::vector<std::string> Workspace::sourcesIn(const std::string& folder) const {
  std::set<std::string> found;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code brokenLink;
    if (entry->path().extension() == ".spr" && entry->is_regular_file(brokenLink))
      found.insert(entry->path());
  }
  for (const auto& [path, document] : documents_) {
    if (fs::path(path).parent_path() == folder) found.insert(path);
  }
  std::vector<std::string> paths(found.begin(), found.end());
  std::ranges::stable_partition(
      paths, [](const std::string& path) { return path.ends_with("/main.spr"); });
  return paths;
}

// A root of `a/b/c.spr` may be beside it and say `mod c`, or in `a` and say `mod b`, and so on.
std::vector<std::string> Workspace::findRoots(const std::string& path) {
  const auto includes = [&](const std::string& root, const std::string& file) {
    return programAt(root).analysis.findFile(file) != nullptr;
  };
  std::vector<std::string> candidates;
  fs::path module = fs::path(path).replace_extension();
  for (int depth = 0; depth < kDeepestModule && module.is_absolute() && module.has_filename();
       ++depth) {
    const std::string name = module.filename();
    module = module.parent_path();
    for (const std::string& file : sourcesIn(module)) {
      if (file != path && declaresModule(read(file).text.value_or(""), name) &&
          includes(file, path))
        candidates.push_back(file);
    }
  }
  // A module of one candidate is no root, even if it would bring the file in as one.
  std::vector<std::string> roots;
  std::ranges::copy_if(candidates, std::back_inserter(roots), [&](const std::string& file) {
    return std::ranges::none_of(candidates, [&](const std::string& other) {
      return includes(other, file) && !includes(file, other);
    });
  });
  std::ranges::stable_partition(roots, [&](const std::string& root) { return isOpen(root); });
  return roots;
}

std::vector<Program*> Workspace::programsWith(const std::string& path) {
  if (!roots_.contains(path)) roots_.emplace(path, findRoots(path));
  std::vector<Program*> programs;
  for (const std::string& root : roots_[path]) {
    // Its `mod` item may be half typed just now.
    if (programAt(root).analysis.findFile(path) != nullptr) programs.push_back(&programAt(root));
  }
  if (programs.empty()) programs.push_back(&programAt(path));
  // A project's other roots use its library.
  const fs::path root = programs.front()->analysis.project().root();
  if (!programs.front()->analysis.project().crates.back().name.empty()) {
    const fs::path top = root.parent_path().parent_path();
    for (const std::string& other : projectIn(*projectOfRoot(root)).roots()) {
      Program* user = &programAt(top / other);
      if (std::ranges::count(programs, user) == 0 && user->analysis.findFile(path) != nullptr)
        programs.push_back(user);
    }
  }
  return programs;
}

std::vector<Program*> Workspace::openPrograms() {
  std::vector<Program*> all;
  for (const auto& [path, document] : documents_) {
    for (Program* program : programsWith(path)) {
      if (std::ranges::find(all, program) == all.end()) all.push_back(program);
    }
  }
  return all;
}

std::vector<Program*> Workspace::allPrograms() {
  std::vector<Program*> all = openPrograms();
  if (const auto folder = projectOfRoot(fs::path(folder_) / host::kMainRoot);
      folder && !folder_.empty()) {
    for (const std::string& root : projectIn(*folder).roots())
      all.push_back(&programAt(fs::path(folder_) / root));
  }
  return all;
}

std::vector<ProgramMention> Workspace::linkedMentions(ProgramMention start) {
  const auto nameOf = [](ProgramMention each) {
    return query::bareName(each.program->analysis.sources().text(each.mention->span));
  };
  std::vector<ProgramMention> linked{start};
  std::set seen{std::pair(start.program, start.mention->definition.begin)};
  for (std::size_t next = 0; next < linked.size(); ++next) {
    Program* program = linked[next].program;
    const SourceMap& sources = program->analysis.sources();
    for (const query::Mention* mention : program->mentions().of(linked[next].mention->definition)) {
      // A shorthand is two mentions in one place, and an alias keeps its name.
      if (mention->shorthand != 0 || nameOf({program, mention}) != nameOf(start)) continue;
      const SourceFile& file = sources.file(sources.fileAt(mention->span.begin));
      for (Program* other : programsWith(file.path)) {
        const FileId copy = other->analysis.findFile(file.path)->id;
        const query::Mention* same = other->mentions().at(
            other->analysis.sources().file(copy).start + (mention->span.begin - file.start));
        if (same != nullptr && seen.emplace(other, same->definition.begin).second)
          linked.push_back({other, same});
      }
    }
  }
  return linked;
}

bool Workspace::isFetched(const std::string& path) const {
  const auto holds = [&](const Package& package) {
    return package.isFromGit && path.starts_with((package.folder / "").native());
  };
  return std::ranges::any_of(projects_, [&](const auto& each) {
    return std::ranges::any_of(each.second.packages(), holds);
  });
}

std::string Workspace::uriOf(const std::string& path) const {
  const auto found = documents_.find(path);
  return found != documents_.end() ? found->second.uri : uriOfPath(path);
}

}  // namespace sprout::driver::lsp
