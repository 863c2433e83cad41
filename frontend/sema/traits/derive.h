#pragma once

#include "frontend/ir/program.h"

namespace sprout::sema {

// Whether this is one of the five traits that structs, enums and tuples get from their parts.
bool isDerivable(ir::Program& program, ir::TraitId trait);

// Declares the compiler's own impl for all types with the outermost type of `example`.
ir::ImplId declareDerivedImpl(ir::Program& program, ir::TraitId trait, ir::TypeId example);

// Writes the generic body of a Derived function.
ir::Body deriveBody(ir::Program& program, ir::FunctionId function);

}  // namespace sprout::sema
