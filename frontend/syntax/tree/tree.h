#pragma once

// The syntax tree: what was written, with no name resolved and no type known.
//
// Nodes are plain structs in an Arena, linked by const pointers; a pointer is null only where its
// comment says so. There are five families (Type, Pattern, Expr, Stmt and Item), each a span and a
// variant. A tree always exists: what could not be parsed is an Error node, already reported.

#include <functional>
#include <variant>
#include <vector>

#include "frontend/syntax/tree/expressions.h"
#include "frontend/syntax/tree/items.h"
#include "frontend/syntax/tree/patterns.h"
#include "frontend/syntax/tree/types.h"

namespace sprout::syntax {

using Node = std::variant<const Type*, const Pattern*, const Expr*, const Stmt*, const Item*>;

Span spanOf(Node node);

// Null if the node is of another family.
inline const Expr* exprIn(Node node) {
  const auto* expr = std::get_if<const Expr*>(&node);
  return expr != nullptr ? *expr : nullptr;
}

// The nodes that contain `span`, from `root` down to the smallest.
std::vector<Node> nodesAround(Node root, Span span);

// Visits the nodes directly below `parent`, in the order written, except that the variables which a
// format string names come after its arguments. A deferred body has no nodes yet.
void forEachChild(Node parent, const std::function<void(Node)>& visit);

}  // namespace sprout::syntax
