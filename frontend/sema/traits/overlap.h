#pragma once

#include "frontend/ir/types.h"

namespace sprout::sema {

// Whether some type fits the headers of two impls, each with type parameters of its own.
bool selfTypesUnify(const ir::TypeTable& types, ir::TypeId first, ir::TypeId second);

}  // namespace sprout::sema
