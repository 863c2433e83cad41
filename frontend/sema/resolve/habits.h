#pragma once

// What to write in Sprout for names that Rust programmers reach for. These are asked only once a
// name has failed to resolve, so a program may define any of them.

#include <span>
#include <string_view>

#include "frontend/base/diagnostics/diagnostic.h"

namespace sprout::sema {

// Each adds its advice and returns true, if it knows the name.
bool adviseOnRustName(Diagnostic& diagnostic, std::string_view name);
bool adviseOnRustMethod(Diagnostic& diagnostic, std::string_view name);

// Adds "did you mean", if some candidate is close to what is written at `span`.
bool suggestSpelling(Diagnostic& diagnostic, Span span, std::string_view written,
                     std::span<const std::string_view> candidates);

}  // namespace sprout::sema
