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

// Whether even the outermost type depends on inference.
inline bool isUndetermined(const Type& type) {
  return type.kind == TypeKind::Variable || (type.kind == TypeKind::Projection && type.hasVariable);
}

// Whether `target` is `pattern`, such as an impl's self type, with something put for each of the
// pattern's Parameters. Those are written to `arguments`, whose entries must start unset, and stay
// so where nothing decides them. A Parameter in the target is a type like any other, and an Error
// on either side matches everything. So does a Projection in the pattern, which decides nothing.
TypeMatch matchType(const TypeTable& types, TypeId pattern, TypeId target,
                    std::span<TypeId> arguments);

// Whether two types are the same, where an Error is the same as anything.
TypeMatch compareTypes(const TypeTable& types, TypeId left, TypeId right);

}  // namespace sprout::ir
