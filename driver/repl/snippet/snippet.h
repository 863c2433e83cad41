#pragma once

// A snippet is one entry of a REPL. It is checked as the body of a function whose parameters are
// the variables so far, in the scope of the last snippet's block: so items persist, and a new one
// hides an old one of the same name.
//
// Between snippets the variables rest with the host, as the bytes of one tuple. The host gives two
// C functions `void (void *tuple)`: kLoadVariables fills the tuple as a snippet begins, and
// kKeepVariables takes it over, leaving zeros, if the snippet reaches its end.

#include <string_view>
#include <vector>

#include "frontend/base/source/source_map.h"
#include "frontend/compiler.h"
#include "frontend/ir/program.h"

namespace sprout::sema {

inline constexpr std::string_view kLoadVariables = "{load variables}";
inline constexpr std::string_view kKeepVariables = "{keep variables}";

struct SnippetVariable {
  Symbol name;
  Span span;
  ir::TypeId type;
  bool isMutable = false;
};

// What one snippet leaves to the next.
struct SnippetScope {
  ir::ModuleId module;  // Unset before the first.
  std::vector<SnippetVariable> variables;
  ir::TypeId tuple = ir::kUnit;      // Of their types.
  ir::TypeId valueType = ir::kUnit;  // Of the snippet's last expression, which it prints.
};

// Gives the `fn() -> i64` that runs the snippet, and updates the scope. Nothing after errors.
ir::FunctionId compileSnippet(const Compiler::Phases& tools, FileId file, SnippetScope& scope);

}  // namespace sprout::sema
