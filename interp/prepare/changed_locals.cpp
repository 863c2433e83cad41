#include "interp/prepare/changed_locals.h"

#include "frontend/ir/places.h"

namespace sprout::interp {
namespace {

void markChanged(const ir::Expr& expr, IdVector<ir::LocalId, bool>& changed) {
  std::visit(
      [&](const auto& node) {
        if constexpr (requires { node.place; }) {
          changed[ir::localOf(*node.place)] = true;
        }
      },
      expr.node);
  forEachChild(expr, [&](const ir::Expr* child) { markChanged(*child, changed); });
}

}  // namespace

IdVector<ir::LocalId, bool> findChangedLocals(const ir::Body& body) {
  IdVector<ir::LocalId, bool> changed(body.locals.size());
  markChanged(*body.root, changed);
  return changed;
}

}  // namespace sprout::interp
