#include "codegen/link/library_search.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <glob.h>

namespace sprout::codegen {
namespace {

Folders splitAtColons(const std::string& list) {
  Folders folders;
  std::istringstream stream(list);
  for (std::string folder; getline(stream, folder, ':');)
    folders.push_back(normalFolder(folder.empty() ? "." : folder));
  return folders;
}

// See ldconfig(8). A line names a folder, or includes other such files.
void readLoaderConfiguration(const std::string& pattern, Folders& folders) {
  glob_t files{};
  glob(pattern.c_str(), 0, nullptr, &files);
  for (const char* path : std::span(files.gl_pathv, files.gl_pathc)) {
    std::ifstream file(path);
    for (std::string line; getline(file, line);) {
      std::istringstream words(line);
      std::string word;
      words >> word;
      if (word.starts_with('/')) folders.push_back(word);
      if (word == "include" && words >> word)
        readLoaderConfiguration(std::filesystem::path(path).parent_path() / word, folders);
    }
  }
  globfree(&files);
}

}  // namespace

std::string cLibraryFolder() { return SPROUT_C_LIBRARY_DIR; }

Folders foldersInVariable(const char* name) {
  const char* value = std::getenv(name);
  return splitAtColons(value != nullptr ? value : "");
}

Folders foldersInRunPath(std::string runPath, const std::string& library) {
  const std::string origin = std::filesystem::path(library).parent_path();
  for (const std::string_view variable : {"${ORIGIN}", "$ORIGIN"}) {
    for (std::size_t at = 0; (at = runPath.find(variable, at)) != std::string::npos;
         at += origin.size()) {
      runPath.replace(at, variable.size(), origin);
    }
  }
  return splitAtColons(runPath);
}

const Folders& loaderFolders() {
  static const Folders kFolders = [] {
    Folders folders;
    readLoaderConfiguration("/etc/ld.so.conf", folders);
    folders.insert(folders.end(), {cLibraryFolder(), "/lib", "/usr/lib"});
    return folders;
  }();
  return kFolders;
}

Folders compilerFolders() { return splitAtColons(SPROUT_C_COMPILER_DIRS); }

std::optional<std::string> findInFolders(std::span<const std::string> names,
                                         std::initializer_list<Folders> folderLists) {
  for (const Folders& folders : folderLists) {
    for (const std::string& folder : folders) {
      for (const std::string& name : names) {
        std::filesystem::path path = std::filesystem::path(folder) / name;
        if (std::error_code missing; std::filesystem::is_regular_file(path, missing)) return path;
      }
    }
  }
  return std::nullopt;
}

std::string normalFolder(const std::string& folder) {
  std::error_code unreadable;
  const std::filesystem::path absolute = std::filesystem::absolute(folder, unreadable);
  const std::filesystem::path real = std::filesystem::canonical(absolute, unreadable);
  return unreadable ? absolute : real;
}

}  // namespace sprout::codegen
