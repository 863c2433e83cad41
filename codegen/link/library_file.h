#pragma once

// Reads what `-l NAME` may lead to. Nothing is loaded, so none of a library's code runs.

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace sprout::codegen {

struct LibraryFile {
  // `BuiltIn` stands for the static part of the C library, which both engines already have.
  enum class Kind { Shared, Static, LinkerScript, BuiltIn };

  struct Export {
    std::string version;    // Empty if the symbol has none.
    bool isDefault = true;  // If not, it is kept only for programs that were linked long ago.
    bool isFunction = true;
  };
  struct Import {
    std::string name;
    std::string version;  // Empty if any will do.
  };

  Kind kind;
  std::string path;
  std::unordered_multimap<std::string, Export> exports;
  // Of a linker script: the files and `-lNAME` words that it stands for.
  std::vector<std::string> inputs;

  // The rest is of a shared library.
  std::string soname;  // The name by which programs ask for it. It may be empty.
  std::vector<std::string> dependencies;
  std::string runPath;          // Where it looks for those, as the file spells it.
  std::vector<Import> imports;  // Without the weak ones, which may stay undefined.

  // Null if no definition here would satisfy a reference to that version.
  const Export* find(const std::string& name, std::string_view version = "") const;
};

// Throws a BuildError that names the file, if it is unreadable, damaged or of another kind.
LibraryFile readLibraryFile(const std::string& path);

}  // namespace sprout::codegen
