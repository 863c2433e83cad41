#pragma once

// A snippet is one entry of a REPL. It is checked as the body of a function whose parameters are
// the variables that it may use, in the scope of the last snippet's block. So items persist, and a
// new one hides an old one of the same name.
//
// Between snippets the session stores the variables. They come and go as one tuple, through two C
// functions `void (void *tuple)`: kLoadVariables fills the tuple as a snippet begins, and
// kKeepVariables takes its values, leaving zeros, if the snippet reaches its end.

#include <span>
#include <string_view>
#include <vector>

#include "frontend/base/source/source_map.h"
#include "frontend/compiler.h"
#include "frontend/ir/program.h"

namespace sprout::driver::snippet {

inline constexpr std::string_view kLoadVariables = "{load variables}";
inline constexpr std::string_view kKeepVariables = "{keep variables}";

struct Variable {
  Symbol name;
  Span span;
  ir::TypeId type;
  bool isMutable = false;
};

// What one snippet leaves to the next.
struct Scope {
  ir::ModuleId module;  // Unset before the first.
  std::vector<Variable> variables;
  ir::TypeId valueType = ir::kUnit;  // Of the snippet's last expression, which it prints.
  bool hasNewImpls = false;
};

ir::TypeId tupleOf(const ir::Program& program, std::span<const Variable> variables);

// Gives the `fn() -> i64` that runs the snippet, and updates the scope. Nothing after errors.
ir::FunctionId compile(const Compiler::Phases& phases, FileId file, Scope& scope);

}  // namespace sprout::driver::snippet
