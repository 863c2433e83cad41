#include "interp/prepare/changed_locals.h"

#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"

namespace sprout::interp {

IdVector<ir::LocalId, bool> findChangedLocals(const ir::Body& body) {
  IdVector<ir::LocalId, bool> changed(body.locals.size());
  ir::forEachNode(*body.root, [&](const ir::Expr& expr) {
    if (const ir::Expr* place = ir::changedPlace(expr)) changed[ir::localOf(*place)] = true;
  });
  return changed;
}

}  // namespace sprout::interp
