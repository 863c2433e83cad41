#include "frontend/ir/predicates.h"

#include <algorithm>

#include <fmt/format.h>

#include "frontend/ir/dyn_types.h"

namespace sprout::ir {
namespace {

// Supertraits such as `A<T>: B<[T]> + B<(T,)>` could double the list at each level.
constexpr std::size_t kMostImpliedBounds = 100'000;

Predicates predicatesAround(const Program& program, TypeId type) {
  const EnvironmentId environment = program.types[type].environment;
  return environment ? program.environments[environment].predicates : Predicates();
}

std::string traitText(const Program& program, TraitRef ref, Predicates bindings) {
  const Trait& trait = program.traits[ref.trait];
  const auto isDefault = [&](std::size_t index) {
    const TypeId type = trait.generics[index].defaultType;
    return type && program.types.substituteAsWritten(type, ref.arguments) == ref.arguments[index];
  };
  std::size_t count = ref.arguments.size();
  while (count > 1 && isDefault(count - 1)) --count;

  std::vector<std::string> parts;
  for (const TypeId argument : ref.arguments.subspan(1, count - 1))
    parts.push_back(typeName(program, argument));
  for (const Predicate& binding : bindings) {
    const Symbol name = program.associatedTypes[binding.associated].name;
    parts.push_back(
        fmt::format("{} = {}", program.symbols.text(name), typeName(program, binding.value)));
  }
  const std::string_view name = program.symbols.text(trait.name);
  return parts.empty() ? std::string(name) : fmt::format("{}<{}>", name, fmt::join(parts, ", "));
}

}  // namespace

Predicate substitute(const TypeTable& types, const Predicate& predicate, TypeList arguments) {
  return mapTypes(types, predicate, [&](TypeId type) { return types.substitute(type, arguments); });
}

Predicate substituteAsWritten(const TypeTable& types, const Predicate& predicate,
                              TypeList arguments) {
  return mapTypes(types, predicate,
                  [&](TypeId type) { return types.substituteAsWritten(type, arguments); });
}

std::vector<Predicate> withSuperBounds(const Program& program, Predicates predicates) {
  std::vector<Predicate> all;
  HashSet<Predicate> seen;
  const auto add = [&](const Predicate& predicate) {
    if (seen.insert(predicate).second) all.push_back(predicate);
  };
  for (const Predicate& predicate : predicates) add(predicate);
  for (std::size_t next = 0; next < std::min(all.size(), kMostImpliedBounds); ++next) {
    const Predicate predicate = all[next];
    if (predicate.associated) continue;
    for (const Predicate& inherited : program.traits[predicate.trait].superBounds)
      add(substituteAsWritten(program.types, inherited, predicate.arguments));
  }
  return all;
}

std::vector<Predicate> ownBounds(const Program& program, TypeId type) {
  const Type shape = program.types[type];
  std::vector<Predicate> bounds;
  if (!hasOwnBounds(shape.kind)) return bounds;
  if (shape.kind == TypeKind::Dyn) return dynBounds(program, type, type);
  for (const Predicate& bound : program.associatedTypes[shape.associated()].bounds)
    bounds.push_back(substituteAsWritten(program.types, bound, shape.arguments));
  return bounds;
}

bool hasBound(const Program& program, TypeId type, TraitId trait) {
  const auto gives = [&](const Predicate& bound) {
    const auto inherited = program.traits[bound.trait].supertraits;
    return bound.self() == type &&
           (bound.trait == trait || std::ranges::find(inherited, trait) != inherited.end());
  };
  return std::ranges::any_of(predicatesAround(program, type), gives) ||
         std::ranges::any_of(ownBounds(program, type), gives);
}

TraitId firstBound(const Program& program, TypeId parameter) {
  const Predicates predicates = predicatesAround(program, parameter);
  const auto found = std::ranges::find(predicates, parameter, &Predicate::self);
  return found != predicates.end() ? found->trait : TraitId();
}

std::string boundName(const Program& program, const Predicate& predicate) {
  return traitText(program, predicate, {&predicate, predicate.associated ? 1U : 0U});
}

std::string boundsText(const Program& program, Generics generics, std::size_t parameter,
                       TypeList arguments) {
  const TypeTable& types = program.types;
  const TypeId subject = program.identityArguments(generics)[parameter];
  const Predicates all = program.predicatesOf(generics);
  std::vector<std::string> bounds;
  for (const Predicate& bound : all) {
    if (bound.self() != subject || bound.associated) continue;
    std::vector<Predicate> bindings;
    for (const Predicate& other : all) {
      if (!other.associated || TraitRef(other) != TraitRef(bound)) continue;
      const TypeId usual = program.associatedTypes[other.associated].value;
      if (!usual || types.substituteAsWritten(usual, other.arguments) != other.value)
        bindings.push_back(substituteAsWritten(types, other, arguments));
    }
    bounds.push_back(traitText(program, substituteAsWritten(types, bound, arguments), bindings));
  }
  return fmt::format("{}", fmt::join(bounds, " + "));
}

}  // namespace sprout::ir
