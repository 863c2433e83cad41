#pragma once

// Puts the hidden types in the place of each `impl Trait` in a checked body, and in the results of
// the functions that it calls.

#include <functional>
#include <vector>

#include "frontend/sema/check/typing.h"

namespace sprout::sema {

// `compile` must see to it that a function has been checked and given to this, or is being so.
// Returns false after an error, here or in a function whose hidden type is needed.
bool revealHiddenTypes(Items& items, Typing& typing,
                       const std::function<void(ir::FunctionId)>& compile);

}  // namespace sprout::sema
