#pragma once

#include "frontend/ir/body.h"

namespace sprout::interp {

// For each local, whether anything writes to it or lends it after it has been set.
IdVector<ir::LocalId, bool> findChangedLocals(const ir::Body& body);

}  // namespace sprout::interp
