#pragma once

// One diagnostic in each format, with a final line end.

#include <string>
#include <string_view>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/base/diagnostics/render/terminal_text.h"
#include "frontend/base/source/source_map.h"

namespace sprout {

inline std::string_view severityWord(Diag kind) {
  return severityOf(kind) == Severity::Error ? "error" : "warning";
}

// FILE:LINE:COLUMN
std::string renderPlace(Span span, const SourceMap& sources);

std::string renderHuman(const Diagnostic& diagnostic, const SourceMap& sources, Palette palette);
std::string renderJson(const Diagnostic& diagnostic, const SourceMap& sources);

}  // namespace sprout
