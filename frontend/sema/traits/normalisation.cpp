// Finding the values of associated types: by a bound such as `Item = u8` if there is one, and else
// by the impl. A Projection that neither decides is a type of its own.

#include <algorithm>

#include "frontend/ir/predicates.h"
#include "frontend/sema/traits/solver_engine.h"

namespace sprout::sema {
namespace {

bool holdsProjection(const ir::TypeTable& types, ir::TypeId whole, ir::TypeId projection,
                     HashSet<ir::TypeId>& seen) {
  if (whole == projection) return true;
  return types[whole].hasProjection && seen.insert(whole).second &&
         std::ranges::any_of(types[whole].arguments, [&](ir::TypeId part) {
           return holdsProjection(types, part, projection, seen);
         });
}

}  // namespace

using ir::Predicate;
using ir::TypeId;

TypeId TraitSolver::Engine::normalise(TypeId type) {
  if (!types_[type].hasProjection) return type;
  if (const auto found = normalForms_.find(type); found != normalForms_.end()) return found->second;
  if (depth_ == 0 && growth_ == 0) abandoned_ = false;
  TypeId result = normaliseParts(type);
  if (types_.kind(type) == ir::TypeKind::Projection) result = project(result);
  if (unfinishedEnvironments_ == 0) normalForms_.emplace(type, result);
  return result;
}

TypeId TraitSolver::Engine::normaliseParts(TypeId type) {
  SmallVector<TypeId> parts;
  for (const TypeId part : types_[type].arguments) parts.add(normalise(part));
  return types_.withArguments(type, parts);
}

TypeId TraitSolver::Engine::project(TypeId projection) {
  const ir::Type shape = types_[projection];
  if (shape.hasError) return ir::kError;
  if (ir::isUndetermined(types_[shape.arguments.front()])) return projection;
  const ir::AssociatedType& member = program.associatedTypes[shape.associated()];
  Span cause = member.span;
  TypeId value = valueByBounds(projection);
  if (!value) {
    const Selection selection = select({member.trait, types_.list(shape.arguments)});
    if (!selection.impl) {
      // The trait does not hold for concrete types, which is reported where they are named.
      const bool isOpen = shape.hasParameter || shape.hasOpaque || selection.isUndecided ||
                          ir::hasOwnBounds(types_.kind(shape.arguments.front()));
      return isOpen || shape.hasVariable ? projection : ir::kError;
    }
    const ir::Impl& impl = program.impls[selection.impl];
    const auto members = program.traits[member.trait].associatedTypes;
    const auto position = std::ranges::find(members, shape.associated()) - members.begin();
    value = types_.substituteAsWritten(impl.associatedTypes[position], selection.arguments);
    cause = impl.span;
  }
  if (!descend(cause)) return ir::kError;
  value = normalise(value);
  --growth_;
  return value;
}

// Unset if no bound gives one.
TypeId TraitSolver::Engine::valueByBounds(TypeId projection) {
  const ir::Type shape = types_[projection];
  if (shape.environment) {
    for (const auto& [left, right] : assumptionsOf(shape.environment).rules) {
      if (left == projection) return right;
    }
  }
  for (const Predicate& bound : ownBoundsOf(shape.arguments.front())) {
    if (bound.associated != shape.associated() || bound.value == projection) continue;
    if (!descend(program.associatedTypes[bound.associated].span)) return ir::kError;
    const TypeId left = normaliseParts(types_.projection(bound.associated, bound.arguments));
    --growth_;
    if (left == projection) return bound.value;
  }
  return {};
}

const std::vector<Predicate>& TraitSolver::Engine::ownBoundsOf(TypeId type) {
  static const std::vector<Predicate> kNone;
  if (!ir::hasOwnBounds(types_.kind(type))) return kNone;
  const auto [entry, isNew] = ownBounds_.try_emplace(type);
  if (isNew) entry->second = withSuperBounds(program, ownBounds(program, type));
  return entry->second;
}

const TraitSolver::Engine::Assumptions& TraitSolver::Engine::assumptionsOf(
    ir::EnvironmentId environment) {
  const auto [entry, isNew] = assumptions_.try_emplace(environment);
  Assumptions& assumptions = entry->second;
  if (!isNew) return assumptions;
  ++unfinishedEnvironments_;
  const std::vector<Predicate> all =
      withSuperBounds(program, program.environments[environment].predicates);
  for (const Predicate& predicate : all) {
    if (!predicate.associated) assumptions.traits.push_back(predicate);
  }
  for (const Predicate& predicate : all) {
    if (predicate.associated) addRule(assumptions, predicate);
  }
  // A later rule may have changed the arguments of an earlier one.
  for (auto& [left, right] : assumptions.rules) left = normaliseParts(left);
  for (ir::TraitRef& trait : assumptions.traits)
    trait = mapTypes(types_, {trait}, [&](TypeId type) { return normalise(type); });
  --unfinishedEnvironments_;
  return assumptions;
}

void TraitSolver::Engine::addRule(Assumptions& assumptions, const Predicate& equality) {
  const TypeId written = types_.projection(equality.associated, equality.arguments);
  TypeId left = normalise(written);
  TypeId right = normalise(equality.value);
  if (types_.kind(left) != ir::TypeKind::Projection) std::swap(left, right);
  if (types_.kind(left) != ir::TypeKind::Projection) {
    // An impl gives a value too, and the bound says more about it.
    right = left;
    left = normaliseParts(written);
  }
  HashSet<TypeId> seen;
  if (!holdsProjection(types_, right, left, seen)) assumptions.rules.emplace_back(left, right);
}

void TraitSolver::Engine::forEachBound(ir::EnvironmentId environment, TypeId self,
                                       ir::TraitId trait,
                                       const std::function<void(ir::TraitRef)>& visit) {
  if (environment) {
    for (const ir::TraitRef& bound : assumptionsOf(environment).traits) {
      if (!trait || bound.trait == trait) visit(bound);
    }
  }
  for (const Predicate& bound : ownBoundsOf(self)) {
    if (!bound.associated && (!trait || bound.trait == trait))
      visit(mapTypes(types_, bound, [&](TypeId type) { return normalise(type); }));
  }
}

}  // namespace sprout::sema
