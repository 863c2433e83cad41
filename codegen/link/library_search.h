#pragma once

// Where the linker and the loader look for libraries.

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sprout::codegen {

using Folders = std::vector<std::string>;

std::string cLibraryFolder();
// The folders of a variable such as LD_LIBRARY_PATH.
Folders foldersInVariable(const char* name);
// The folders of a library's run path, in which `$ORIGIN` stands for the library's own.
Folders foldersInRunPath(std::string runPath, const std::string& library);
// The folders that the loader searches unasked, and those that the C compiler adds.
const Folders& loaderFolders();
Folders compilerFolders();

// The absolute path of the first of `names` in the first folder that has one.
std::optional<std::string> findInFolders(std::span<const std::string> names,
                                         std::initializer_list<Folders> folderLists);

// Absolute, and with no `.`, `..` or final slash, so that folders compare as text.
std::string normalFolder(const std::string& folder);

}  // namespace sprout::codegen
