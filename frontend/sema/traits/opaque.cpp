#include "frontend/sema/traits/opaque.h"

#include "frontend/base/support/small_vector.h"

namespace sprout::sema {

ir::TypeId OpaqueMapper::operator()(ir::TypeId type) {
  const ir::Type shape = types_[type];
  if (!shape.hasOpaque) return type;
  if (const auto found = mapped_.find(type); found != mapped_.end()) return found->second;
  SmallVector<ir::TypeId> parts;
  for (const ir::TypeId part : shape.arguments) parts.add((*this)(part));
  ir::TypeId result = types_.withArguments(type, parts);
  if (shape.kind == ir::TypeKind::Opaque) result = replacement_(result);
  return mapped_[type] = result;
}

}  // namespace sprout::sema
