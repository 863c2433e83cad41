#pragma once

// A function of an `extern "C"` block gets a body that converts its arguments and calls the bare C
// function. That call is all that the engines see: its arguments are scalars, passed by value, and
// Lends, passed as the address of the place or, for an array, of its elements.

#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

// The declaration's name is the symbol.
ir::FunctionId declareCFunction(ir::Program& program, const ir::Declaration& symbol,
                                std::span<const ir::Parameter> parameters, ir::TypeId result);

// Nothing if it has reported a type that cannot cross into C.
std::optional<ir::Body> lowerExternFunction(Items& items, ir::FunctionId id);

}  // namespace sprout::sema
