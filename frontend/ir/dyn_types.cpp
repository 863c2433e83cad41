#include "frontend/ir/dyn_types.h"

#include <algorithm>

#include "frontend/ir/predicates.h"

namespace sprout::ir {
namespace {

bool includesTrait(const Program& program, TraitId trait, TraitId part) {
  return trait == part || std::ranges::count(program.traits[trait].supertraits, part) != 0;
}

bool isSelfParameter(const Type& type) {
  return type.kind == TypeKind::Parameter && type.index == 0;
}

bool findSelf(const Program& program, TraitId trait, TypeId id, HashSet<TypeId>& seen) {
  const Type type = program.types[id];
  if (!type.hasParameter || !seen.insert(id).second) return false;
  if (isSelfParameter(type)) return true;
  const bool isFixed =
      type.kind == TypeKind::Projection && isSelfParameter(program.types[type.arguments.front()]) &&
      includesTrait(program, trait, program.associatedTypes[type.associated()].trait);
  return std::ranges::any_of(type.arguments.subspan(isFixed ? 1 : 0),
                             [&](TypeId part) { return findSelf(program, trait, part, seen); });
}

TraitRef traitOfDyn(const Program& program, TypeId dyn, TypeId self) {
  const Type type = program.types[dyn];
  SmallVector<TypeId> arguments;
  arguments.add(self);
  for (const TypeId own : type.arguments.first(program.traits[type.dynTrait()].generics.size() - 1))
    arguments.add(own);
  return {type.dynTrait(), program.types.list(arguments)};
}

}  // namespace

std::vector<Predicate> traitWithSuperBounds(const Program& program, TraitId trait) {
  const Predicate own{{trait, program.identityArguments(program.traits[trait].generics)}};
  return withSuperBounds(program, {&own, 1});
}

std::vector<Predicate> openAssociatedTypes(const Program& program, TraitId trait) {
  const std::vector<Predicate> all = traitWithSuperBounds(program, trait);
  std::vector<Predicate> open;
  for (const Predicate& bound : all) {
    if (bound.associated) continue;
    for (const AssociatedTypeId id : program.traits[bound.trait].associatedTypes) {
      const auto fixes = [&](const Predicate& other) {
        return other.associated == id && TraitRef(other) == TraitRef(bound);
      };
      if (std::ranges::none_of(all, fixes))
        open.push_back({bound, id, program.types.projection(id, bound.arguments)});
    }
  }
  return open;
}

std::vector<Predicate> dynBounds(const Program& program, TypeId dyn, TypeId self) {
  const TraitRef trait = traitOfDyn(program, dyn, self);
  std::vector<Predicate> bounds{{trait}};
  const TypeList values = program.types[dyn].arguments.subspan(trait.arguments.size() - 1);
  if (values.empty()) return bounds;
  for (const Predicate& open : openAssociatedTypes(program, trait.trait)) {
    const TypeId value = values[bounds.size() - 1];
    bounds.push_back(substituteAsWritten(program.types, open, trait.arguments));
    bounds.back().value = value;
  }
  return bounds;
}

bool isBuiltIntoDyn(const Program& program, TraitRef trait) {
  const Type self = program.types[trait.self()];
  if (self.kind != TypeKind::Dyn || !includesTrait(program, self.dynTrait(), trait.trait))
    return false;
  const TypeList arguments = traitOfDyn(program, trait.self(), trait.self()).arguments;
  return std::ranges::any_of(traitWithSuperBounds(program, self.dynTrait()), [&](auto& bound) {
    return TraitRef{bound.trait, program.types.substitute(bound.arguments, arguments)} == trait;
  });
}

bool mentionsSelf(const Program& program, TraitId trait, TypeId type) {
  HashSet<TypeId> seen;
  return findSelf(program, trait, type, seen);
}

DynObstacle dynObstacleOf(const Program& program, FunctionId member) {
  const Function& function = program.functions[member];
  const Generics inherited = program.traits[function.trait].generics;
  if (function.isConstant) return DynObstacle::Constant;
  if (!function.hasReceiver) return DynObstacle::NoReceiver;
  if (function.generics.size() > inherited.size() || function.declaredResult)
    return DynObstacle::Generic;
  const auto hasSelf = [&](TypeId type) { return mentionsSelf(program, function.trait, type); };
  if (hasSelf(function.result) ||
      std::ranges::any_of(function.parameters.subspan(1), hasSelf, &Parameter::type)) {
    return DynObstacle::MentionsSelf;
  }
  const bool asksMore =
      program.predicatesOf(function.generics).size() > program.predicatesOf(inherited).size();
  return asksMore ? DynObstacle::Bounded : DynObstacle::None;
}

bool isExemptFromDyn(const Program& program, FunctionId member) {
  const Function& function = program.functions[member];
  const auto isSelfSized = [&](const Predicate& bound) {
    return bound.trait == program.known(KnownTrait::Sized) &&
           isSelfParameter(program.types[bound.self()]);
  };
  return std::ranges::any_of(program.predicatesOf(function.generics), isSelfSized) ||
         (program.modules[function.module].isStandard && function.kind == FunctionKind::Written &&
          dynObstacleOf(program, member) != DynObstacle::None);
}

std::vector<Instance> methodTableOf(const Program& program, TypeId dyn, TypeId self) {
  const TraitRef trait = traitOfDyn(program, dyn, self);
  std::vector<Instance> methods;
  for (const Predicate& bound : traitWithSuperBounds(program, trait.trait)) {
    if (bound.associated) continue;
    const TypeList arguments = program.types.substitute(bound.arguments, trait.arguments);
    for (const FunctionId member : program.traits[bound.trait].members) {
      if (isDispatched(program, member)) methods.push_back({member, arguments});
    }
  }
  return methods;
}

}  // namespace sprout::ir
