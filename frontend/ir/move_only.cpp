#include "frontend/ir/move_only.h"

#include <algorithm>

#include "frontend/ir/program.h"

namespace sprout::ir {
namespace {

// Only a type whose arguments grow around a cycle has this many parts, and that is an error.
constexpr std::size_t kMostParts = 100'000;

Copying copyingOf(const Extension& extension) {
  return extension.isCopy   ? Copying::Free
         : extension.onDrop ? Copying::MoveOnlyWithDrop
                            : Copying::MoveOnly;
}

}  // namespace

bool hasMoveOnlyParameter(Generics generics) {
  return std::ranges::any_of(generics, &TypeParameter::mayBeMoveOnly);
}

void MoveOnlyTypes::admit(const Extension& extension) {
  strictest_ = std::max(strictest_, copyingOf(extension));
}

Copying MoveOnlyTypes::of(TypeId type, Generics scope) const {
  const bool isOpen = program_.types[type].hasParameter && hasMoveOnlyParameter(scope);
  if (!isOpen && (strictest_ == Copying::Free || isScalar(program_.types.kind(type))))
    return Copying::Free;
  if (const auto found = concrete_.find(type); !isOpen && found != concrete_.end())
    return found->second;
  HashSet<TypeId> seen;
  const Copying result = search(type, scope, seen);
  if (!isOpen) concrete_.emplace(type, result);
  return result;
}

Copying MoveOnlyTypes::search(TypeId type, Generics scope, HashSet<TypeId>& seen) const {
  const Type shape = program_.types[type];
  if (seen.size() > kMostParts || !seen.insert(type).second) return Copying::Free;
  if (shape.kind == TypeKind::Parameter) {
    const bool isRelaxed = shape.index < scope.size() && scope[shape.index].mayBeMoveOnly;
    return isRelaxed ? std::max(strictest_, Copying::MoveOnly) : Copying::Free;
  }
  Copying result = Copying::Free;
  const auto include = [&](TypeList parts) {
    for (const TypeId part : parts) result = std::max(result, search(part, scope, seen));
  };
  // An associated type may be move-only only where one of its trait's arguments is.
  if (shape.kind == TypeKind::Tuple || shape.kind == TypeKind::Array ||
      shape.kind == TypeKind::Projection) {
    include(shape.arguments);
  }
  if (shape.kind != TypeKind::Data) return result;
  const Data& data = program_.data[shape.data()];
  if (data.extension != nullptr) return copyingOf(*data.extension);
  for (std::uint32_t variant = 0; variant < data.variants.size(); ++variant)
    include(program_.fieldTypes(type, variant));
  return result;
}

}  // namespace sprout::ir
