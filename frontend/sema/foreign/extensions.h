#pragma once

// To the rest of the toolchain an extension type is a struct of the standard library, with private
// integer fields that cover its bytes. So neither engine knows of them.

#include "frontend/sema/foreign/primitive_extension.h"
#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

// Makes the structs of `std::primitive`, and the handle in a `File`, extension types.
void markStandardExtensions(ir::Program& program);
// Moves are checked only in a program that may hold a move-only value. This says that it may hold a
// `File`.
void admitFiles(ir::Program& program);

// Puts the type's name in scope everywhere. A name that is registered alike gives the same type.
// Throws BadPrimitive.
ir::DataId registerExtension(Items& items, const PrimitiveExtension& primitive);

}  // namespace sprout::sema
