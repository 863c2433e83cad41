#pragma once

// Advice for a name that is not found: what to write in Sprout for a name that Rust programmers
// reach for, or else a name that is spelled alike. A program may define any of the Rust names, as
// the tables are consulted only after a lookup has failed.

#include <functional>
#include <string_view>
#include <vector>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/ir/program.h"

namespace sprout::sema {

// Each of these returns whether it has added advice.
bool adviseOnRustName(Diagnostic& diagnostic, std::string_view name);
bool adviseOnRustMethod(Diagnostic& diagnostic, const ir::Program& program, ir::TypeId receiver,
                        std::string_view name);

// Whether a candidate could stand in the place of the misspelled name.
using NameTest = std::function<bool(std::string_view)>;

// Adds "did you mean" for the closest item or member that fits, unless `written` is a Rust name.
bool suggestSpelling(Diagnostic& diagnostic, Span span, std::string_view written,
                     std::vector<std::string_view> candidates, const NameTest& fits = {});
// The same for variables and fields, which are the program's own whatever Rust's library has.
bool suggestLocalSpelling(Diagnostic& diagnostic, Span span, std::string_view written,
                          std::vector<std::string_view> candidates, const NameTest& fits = {});

}  // namespace sprout::sema
