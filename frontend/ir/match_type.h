#pragma once

#include <cstdint>
#include <span>

#include "frontend/ir/types.h"

namespace sprout::ir {

enum class TypeMatch : std::uint8_t {
  No,
  Maybe,  // It depends on what a Variable in the target turns out to be.
  Yes,
};

// Whether `target` is `pattern`, such as an impl's self type, with something put for each of the
// pattern's Parameters. Those are written to `arguments`, whose entries must start unset, and stay
// so where nothing decides them. A Parameter in the target is a type like any other, and an Error
// on either side matches everything.
TypeMatch matchType(const TypeTable& types, TypeId pattern, TypeId target,
                    std::span<TypeId> arguments);

}  // namespace sprout::ir
