#pragma once

// How source text reaches the frontend, which opens no file itself.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sprout {

// One module of the standard library: `std::NAME`. The text is static and followed by a NUL byte.
struct StandardFile {
  std::string_view name;
  std::string_view text;
};

// A root file, with the modules that it brings in.
struct Crate {
  std::string path;                       // As messages print it.
  std::string location;                   // Where the file is, if not at `path`.
  std::string name;                       // By which later crates use it. Empty for a program.
  std::string package;                    // Empty if it belongs to none.
  std::vector<std::string> dependencies;  // The names of earlier crates.
  bool showsWarnings = true;

  const std::string& file() const { return location.empty() ? path : location; }
};

struct FileContents {
  std::optional<std::string> text;
  std::string failure;  // The cause, if there is no text.
};

using FileReader = std::function<FileContents(const std::string& path)>;

}  // namespace sprout
