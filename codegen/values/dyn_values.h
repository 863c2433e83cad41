#pragma once

// A `dyn` value is the address of a cell, which holds the number of its case. All cases are known,
// so each method has a constant table that this number indexes.

#include <functional>

#include "codegen/values/values.h"

namespace sprout::codegen {

// Consumes the value.
Value makeDyn(Emitter& e, ir::TypeId type, std::uint32_t number, const Value& value);

// Runs `body(position)` for the one of the type's `dynCases` that the cell holds.
void forDynCase(Emitter& e, ir::TypeId type, Reg cell,
                const std::function<void(std::size_t)>& body);

// The code that the call runs for this cell. The receiver's type has at least one case.
Callee methodOf(Emitter& e, const ir::DynCall& call, Reg cell);

}  // namespace sprout::codegen
