#pragma once

#include <cstdint>
#include <string>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/base/source/source_map.h"

namespace sprout {

enum class ErrorFormat : std::uint8_t { Human, Short, Json };

struct RenderOptions {
  ErrorFormat format = ErrorFormat::Human;
  bool color = false;
  bool warnings = true;
  bool lostWrites = false;  // Shows the warnings of lost writes even without `warnings`.
};

// All of them, in order of position, as lines of text. No control character of the source gets out.
std::string renderDiagnostics(const Diagnostics& diagnostics, const SourceMap& sources,
                              const RenderOptions& options = {});

// The name that kinds.def gives it.
std::string_view nameOf(Diag kind);

}  // namespace sprout
