#include "codegen/link/c_libraries.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>
#include <gnu/lib-names.h>

#include "codegen/support/build_error.h"

namespace sprout::codegen {
namespace {

constexpr int kDeepestLinkerScript = 16;

std::string fileNameOf(const std::string& path) { return std::filesystem::path(path).filename(); }
std::string folderOf(const std::string& path) { return std::filesystem::path(path).parent_path(); }

// The name by which a program asks the loader for it.
std::string loadName(const LibraryFile& library) {
  return library.soname.empty() ? fileNameOf(library.path) : library.soname;
}

bool isShared(const LibraryFile& library) { return library.kind == LibraryFile::Kind::Shared; }

bool isStandard(const LibraryFile* library) {
  return library->soname == LIBC_SO || library->soname == LIBM_SO;
}

template <class Values, class Value>
void addOnce(Values& values, const Value& value) {
  if (std::ranges::find(values, value) == values.end()) values.push_back(value);
}

const LibraryFile* firstThatDefines(std::span<const LibraryFile* const> libraries,
                                    const std::string& symbol, std::string_view version = "") {
  const auto found = std::ranges::find_if(libraries, [&](const LibraryFile* library) {
    return library->find(symbol, version) != nullptr;
  });
  return found != libraries.end() ? *found : nullptr;
}

[[noreturn]] void refuseStatic(const LibraryFile& library, const std::string& symbol) {
  throw BuildError(fmt::format(
      "`{}` is in the static library `{}`, but only shared libraries can be used; make one with "
      "`cc -shared -fPIC`",
      symbol, library.path));
}

// The loader splits a run path at `:`, and expands `$` in it.
bool fitsInRunPath(const std::string& folder) {
  return folder.find_first_of(":$") == std::string::npos;
}

}  // namespace

// The libraries that will be loaded, breadth first, as the loader searches them.
struct CLibraries::SearchOrder {
  Libraries loaded;
  // How many of them the program must name. The loader finds the rest by itself.
  std::size_t named = 0;
};

CLibraries::CLibraries(std::span<const std::string> names, std::span<const std::string> folders) {
  std::ranges::transform(folders, std::back_inserter(folders_), normalFolder);
  for (const std::string& name : names) addByName(name, 0);
}

const LibraryFile& CLibraries::read(const std::string& path) {
  for (const LibraryFile& file : files_) {
    std::error_code missing;
    if (fileNameOf(file.path) == fileNameOf(path) &&
        std::filesystem::equivalent(file.path, path, missing)) {
      return file;
    }
  }
  return files_.emplace_back(readLibraryFile(path));
}

void CLibraries::addByName(const std::string& name, int depth) {
  std::vector<std::string> files{"lib" + name + ".so", "lib" + name + ".a"};
  if (name.starts_with(':')) files = {name.substr(1)};
  const auto path =
      findInFolders(files, {folders_, foldersInVariable("LD_LIBRARY_PATH"), compilerFolders(),
                            foldersInVariable("LIBRARY_PATH"), loaderFolders()});
  if (!path) {
    throw BuildError(fmt::format(
        "cannot find the library `{}`: there is no `{}` in the folders of `-L` or of the system",
        name, files.front()));
  }
  addFile(*path, depth);
}

void CLibraries::addFile(const std::string& path, int depth) {
  const LibraryFile& file = read(path);
  if (file.kind != LibraryFile::Kind::LinkerScript)
    return addOnce(named_, isShared(file) ? &fileThatLoads(file) : &file);
  if (depth > kDeepestLinkerScript)
    throw BuildError(fmt::format("the linker script `{}` names itself", path));
  for (const std::string& input : file.inputs) {
    if (input.starts_with("-l")) {
      addByName(input.substr(2), depth + 1);
    } else if (const auto near =
                   findInFolders({&input, 1}, {{folderOf(path), normalFolder(".")}})) {
      addFile(*near, depth + 1);
    } else {
      addByName(":" + input, depth + 1);
    }
  }
}

// `libz.so` is only for linking. What runs is `libz.so.1`, wherever the loader finds that.
const LibraryFile& CLibraries::fileThatLoads(const LibraryFile& linked) {
  const std::string name = loadName(linked);
  std::error_code missing;
  const std::string realFolder = folderOf(std::filesystem::canonical(linked.path, missing));
  const auto path = findInFolders(
      {&name, 1},
      {foldersInVariable("LD_LIBRARY_PATH"), {folderOf(linked.path), realFolder}, loaderFolders()});
  if (path && isShared(read(*path))) return read(*path);
  throw BuildError(fmt::format(
      "cannot use the library `{}`: it is loaded as `{}`, and there is no such file beside it",
      linked.path, name));
}

void CLibraries::addStandardLibraries() {
  if (std::exchange(hasStandardLibraries_, true)) return;
  for (const char* name : {LIBM_SO, LIBC_SO})
    addOnce(named_, &read(fmt::format("{}/{}", cLibraryFolder(), name)));
  // The linker adds these few from libc_nonshared.a, and the interpreter has its own copies.
  LibraryFile& nonshared = files_.emplace_back(LibraryFile{LibraryFile::Kind::BuiltIn});
  for (const char* name : {"atexit", "at_quick_exit", "pthread_atfork"})
    nonshared.exports.emplace(name, LibraryFile::Export());
  const auto cLibrary = std::ranges::find(named_, LIBC_SO, &LibraryFile::soname);
  named_.insert(cLibrary, &nonshared);
}

const LibraryFile* CLibraries::use(const std::string& function) {
  addStandardLibraries();
  const LibraryFile* library = firstThatDefines(named_, function);
  if (library == nullptr || library->kind == LibraryFile::Kind::BuiltIn) return library;
  if (!isShared(*library)) refuseStatic(*library, function);
  if (!library->find(function)->isFunction) {
    throw BuildError(
        fmt::format("`{}` in `{}` is a variable, not a function", function, library->path));
  }
  used_.insert(library);
  return library;
}

void CLibraries::useAll() {
  for (const LibraryFile* library : named_) {
    if (isShared(*library)) used_.insert(library);
  }
}

// In `-l top -l base`, `base` is loaded for the sake of `top`, unless `top` loads it by itself.
void CLibraries::useForLaterLibraries() {
  std::set<std::string> dependencies;
  for (auto library = named_.begin(); library != named_.end(); ++library) {
    if (!used_.contains(*library)) continue;
    dependencies.insert((*library)->dependencies.begin(), (*library)->dependencies.end());
    for (const LibraryFile::Import& import : (*library)->imports) {
      if (!import.version.empty()) continue;
      const LibraryFile* definer = firstThatDefines({library, named_.end()}, import.name);
      if (definer != nullptr && isShared(*definer) && !dependencies.contains(loadName(*definer)))
        used_.insert(definer);
    }
  }
}

CLibraries::SearchOrder CLibraries::searchOrder() {
  SearchOrder order;
  std::ranges::copy_if(named_, std::back_inserter(order.loaded), [&](const LibraryFile* library) {
    return used_.contains(library) || library->soname == LIBC_SO;
  });
  order.named = order.loaded.size();
  Folders otherFolders = folders_;
  for (std::size_t next = 0; next < order.loaded.size(); ++next) {
    const LibraryFile& user = *order.loaded[next];
    const Folders runPath = foldersInRunPath(user.runPath, user.path);
    otherFolders.insert(otherFolders.end(), runPath.begin(), runPath.end());
    for (const std::string& name : user.dependencies) {
      const auto isWanted = [&](const LibraryFile* library) {
        return isShared(*library) && (loadName(*library) == name || library->path == name);
      };
      if (std::ranges::any_of(order.loaded, isWanted)) continue;
      const auto byLoader = findInFolders(
          {&name, 1}, {foldersInVariable("LD_LIBRARY_PATH"), runPath, loaderFolders()});
      auto path = byLoader ? byLoader : findInFolders({&name, 1}, {otherFolders});
      if (const auto named = std::ranges::find_if(named_, isWanted); named != named_.end())
        path = (*named)->path;
      if (!path || !isShared(read(*path))) {
        throw BuildError(fmt::format(
            "the library `{}` needs `{}`, which is not in the folders of `-L` or of the system",
            user.path, name));
      }
      addOnce(order.loaded, &read(*path));
      if (!byLoader || &read(*byLoader) != &read(*path)) order.named = order.loaded.size();
    }
  }
  return order;
}

// Returns whether another library had to be used. That forgives `-l base -l top`, the wrong order.
bool CLibraries::useForUndefinedSymbol(const Libraries& loaded) {
  for (const LibraryFile* user : loaded) {
    for (const auto& [name, version] : user->imports) {
      if (firstThatDefines(loaded, name, version) != nullptr) continue;
      const LibraryFile* definer = firstThatDefines(named_, name, version);
      if (definer == nullptr || definer->kind == LibraryFile::Kind::BuiltIn) {
        throw BuildError(fmt::format(
            "the library `{}` needs the symbol `{}{}{}`; name its library with `-l` too",
            user->path, name, version.empty() ? "" : "@", version));
      }
      if (!isShared(*definer)) refuseStatic(*definer, name);
      return used_.insert(definer).second;
    }
  }
  return false;
}

LinkPlan CLibraries::plan() {
  if (std::ranges::all_of(used_, isStandard)) return {};
  addStandardLibraries();
  useForLaterLibraries();
  SearchOrder order = searchOrder();
  while (useForUndefinedSymbol(order.loaded)) order = searchOrder();

  LinkPlan plan;
  for (const LibraryFile* library : std::span(order.loaded).first(order.named)) {
    const std::string folder = folderOf(library->path);
    if (fitsInRunPath(folder)) {
      plan.libraries.push_back(fileNameOf(library->path));
      if (normalFolder(folder) != normalFolder(cLibraryFolder())) addOnce(plan.folders, folder);
    } else if (library->soname.empty()) {
      plan.libraries.push_back(library->path);
    } else {
      throw BuildError(fmt::format(
          "cannot load a library from `{}`, because the name of that folder has `:` or `$` in it",
          folder));
    }
  }
  // Two folders may hold a file of one name, and the loader must meet them in the order of `-L`.
  std::ranges::stable_sort(plan.folders, {}, [&](const std::string& folder) {
    return std::ranges::find(folders_, folder);
  });
  return plan;
}

std::vector<std::string> CLibraries::filesRead() const {
  std::vector<std::string> paths;
  paths.reserve(files_.size());
  for (const LibraryFile& file : files_) paths.push_back(file.path);
  return paths;
}

}  // namespace sprout::codegen
