#pragma once

// `sprout fmt`: one style, which is rustfmt's wherever that leaves the syntax tree as it is.

#include <cstdint>
#include <optional>
#include <string>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/base/source/source_map.h"

namespace sprout::syntax {

enum class Density : std::uint8_t {
  Standard,
  // For reduced test cases: no comments, no blank lines, and whatever fits stays on one line.
  Compact,
};

// The file in that style, with LF line ends and no byte order mark. Nothing if it
// has a syntax error, which is then reported.
std::optional<std::string> formatFile(const SourceMap& sources, FileId file,
                                      Diagnostics& diagnostics,
                                      Density density = Density::Standard);

}  // namespace sprout::syntax
