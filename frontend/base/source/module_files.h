#pragma once

// How source text reaches the frontend, which opens no file itself.

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace sprout {

// One module of the standard library: `std::NAME`. The text is static and followed by a NUL byte.
struct StandardFile {
  std::string_view name;
  std::string_view text;
};

struct FileContents {
  std::optional<std::string> text;
  std::string failure;  // The cause, if there is no text.
};

using FileReader = std::function<FileContents(const std::string& path)>;

}  // namespace sprout
