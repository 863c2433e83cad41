#pragma once

#include <string>

#include "frontend/base/support/symbol.h"
#include "frontend/syntax/tree/tree.h"

namespace sprout::syntax {

// The tree as indented text, for `--emit ast`. It shows no positions.
std::string printTree(ItemList items, const SymbolTable& symbols);

}  // namespace sprout::syntax
