// Inferring the types behind the `impl Trait` in a function's own result.
#include <algorithm>

#include "frontend/ir/predicates.h"
#include "frontend/sema/check/body_checker.h"
#include "frontend/sema/traits/opaque.h"

namespace sprout::sema {

using ir::TypeId;

TypeId BodyChecker::openResult(const ir::Function& function) {
  OpaqueMapper open(types_, [&](TypeId opaque) {
    return typing_.hiddenTypes.emplace_back(types_[opaque].associated(), unifier_.fresh()).second;
  });
  const TypeId result = open(function.declaredResult);
  // NOLINTNEXTLINE(modernize-loop-convert): a bound may hold another `impl Trait`.
  for (std::size_t index = 0; index < typing_.hiddenTypes.size(); ++index) {
    const ir::AssociatedType& opaque = program_.associatedTypes[typing_.hiddenTypes[index].first];
    for (const ir::Predicate& bound : opaque.bounds) {
      const ir::Predicate opened = mapTypes(types_, bound, [&](TypeId type) { return open(type); });
      obligations_.require(opened, opaque.span, items_.text(opaque.name));
    }
  }
  return result;
}

bool BodyChecker::isOwnOpaque(TypeId type) {
  const ir::Type shape = types_[unifier_.outermost(type)];
  return shape.kind == ir::TypeKind::Opaque &&
         std::ranges::any_of(typing_.hiddenTypes,
                             [&](const auto& each) { return each.first == shape.associated(); });
}

bool BodyChecker::fitsAsHidden(TypeId found, TypeId expected) {
  if (!isOwnOpaque(found)) return false;
  const ir::AssociatedTypeId id = types_[found].associated();
  const auto hidden =
      std::ranges::find(typing_.hiddenTypes, id, [](auto& each) { return each.first; });
  return unifier_.resolve(hidden->second) == unifier_.resolve(expected) &&
         unifier_.unify(found, types_.opaque(id, program_.identityArguments(scope_.generics)));
}

void BodyChecker::finishHiddenTypes() {
  for (auto& [id, type] : typing_.hiddenTypes) {
    type = unifier_.resolve(type);
    if (types_[type].hasError || types_[type].hasVariable) typing_.isSound = false;
    if (!typing_.isSound || !program_.moveOnly.isMoveOnly(type, scope_.generics)) continue;
    report(Diag::MoveOnlyCopied, program_.associatedTypes[id].span,
           "an `impl Trait` value can be copied, but {} is move-only", unifier_.describe(type))
        .help("write the type itself");
  }
}

}  // namespace sprout::sema
