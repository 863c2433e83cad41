#pragma once

// Structs, enums and tuples get Show, Eq, Ord, Hash, Json and Default from their parts, and
// Arbitrary for tests. The solver decides whether a type has such a trait. When a program first
// calls one, an impl is declared for the type's definition, and each member's body is written
// directly as generic IR when it is reached.

#include "frontend/ir/program.h"

namespace sprout::sema {

// Whether this is one of the traits that structs, enums and tuples get from their parts.
bool isDerivable(const ir::Program& program, ir::TraitId trait);
// Whether it makes values. A type with a private field is then *sealed*: it derives the trait only
// within its own package.
bool canSeal(const ir::Program& program, ir::TraitId trait);

// Declares the compiler's own impl for all types with the outermost type of `example`.
ir::ImplId declareDerivedImpl(ir::Program& program, ir::TraitId trait, ir::TypeId example);

// Writes the generic body of a Derived function.
ir::Body deriveBody(ir::Program& program, ir::FunctionId function);

}  // namespace sprout::sema
