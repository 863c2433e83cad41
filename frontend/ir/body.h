#pragma once

#include <cstdint>
#include <vector>

#include "frontend/base/support/symbol.h"
#include "frontend/ir/expr.h"

namespace sprout::ir {

enum class Storage : std::uint8_t {
  Owned,     // Holds a value that this function must move or drop.
  Lent,      // Holds the address of a place: a `&mut` binding.
  Borrowed,  // Holds a value that something else keeps alive, and is only read, as a capture is.
};

struct Local {
  TypeId type;
  Storage storage = Storage::Owned;
  Symbol name;  // Unset for a temporary.
  Span span;
};

// The code of one function: a tree of expressions, and a table of the variables that it uses.
// Nodes name a local by its id, so there are no names to look up and no shadowing. Each local is
// defined in exactly one place: on entry, or by a Let, a pattern or a loop.
struct Body {
  IdVector<LocalId, Local> locals;
  std::vector<LocalId> parameters;
  std::vector<LocalId> captures;
  std::uint32_t labelCount = 0;
  Expr* root = nullptr;
};

}  // namespace sprout::ir
