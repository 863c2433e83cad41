#pragma once

// Warnings for code that rustc refuses although its meaning is plain. Sprout promises Rust's rules,
// but such programs have run since the first release, so they get a warning and keep running.

#include <string_view>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/syntax/tree/basics.h"

namespace sprout::syntax {

Diagnostic& warnOfRustRule(Diagnostics& diagnostics, Span span, std::string_view problem);

// Warns if the segment has type arguments. `owner` is what it names, as in "a module".
void warnOfIgnoredArguments(Diagnostics& diagnostics, const PathSegment& segment,
                            std::string_view owner);

}  // namespace sprout::syntax
