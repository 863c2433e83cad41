#include "frontend/sema/library/first_format.h"

#include <stdexcept>

#include "frontend/ir/predicates.h"
#include "frontend/sema/resolve/generics.h"

namespace sprout::sema {
namespace {

// A trait that has not been upgraded yet has no generics, and needs only `Self`.
ir::TraitRef withDefaults(const ir::Program& program, ir::TypeId self, ir::TraitId trait) {
  SmallVector<ir::TypeId> arguments;
  arguments.add(self);
  const ir::Generics generics = program.traits[trait].generics;
  while (arguments.size() < generics.size()) {
    const ir::TypeId type = generics[arguments.size()].defaultType;
    if (!type) throw std::runtime_error("a trait lacks its arguments");
    arguments.add(program.types.substituteAsWritten(type, arguments));
  }
  return {trait, program.types.list(arguments)};
}

ir::TypeId defaultOf(const ir::Program& program, ir::AssociatedTypeId member, ir::TraitRef trait) {
  const ir::TypeId value = program.associatedTypes[member].value;
  if (!value) throw std::runtime_error("an associated type has no value");
  return program.types.substituteAsWritten(value, trait.arguments);
}

void upgradeTrait(ir::Program& program, ir::TraitId id) {
  ir::Trait& trait = program.traits[id];
  const auto generics =
      program.arena.copy({ir::TypeParameter{program.symbols.intern("Self"), trait.span}});
  const ir::TypeId self = program.identityArguments(generics).front();
  const ir::Predicate itself = predicateOn(program.types, self, id);
  openEnvironment(program, generics, {&itself, 1});
  trait.generics = generics;
  std::vector<ir::Predicate> bounds;
  for (const ir::TraitId parent : trait.supertraits)
    addFirstFormatBound(program, self, parent, bounds);
  trait.superBounds = program.arena.copy(bounds);
}

}  // namespace

void addFirstFormatBound(const ir::Program& program, ir::TypeId self, ir::TraitId trait,
                         std::vector<ir::Predicate>& out) {
  const ir::TraitRef bound = withDefaults(program, self, trait);
  out.push_back({bound});
  for (const ir::AssociatedTypeId member : program.traits[trait].associatedTypes)
    out.push_back({bound, member, defaultOf(program, member, bound)});
}

void upgradeDefinitions(ir::Program& program, const DefinitionLists& definitions) {
  for (const ir::TraitId id : std::get<std::vector<ir::TraitId>>(definitions))
    upgradeTrait(program, id);
  for (const ir::ImplId id : std::get<std::vector<ir::ImplId>>(definitions)) {
    ir::Impl& impl = program.impls[id];
    if (!impl.trait) continue;
    impl.arguments = withDefaults(program, impl.self, impl.trait).arguments;
    std::vector<ir::TypeId> values;
    for (const ir::AssociatedTypeId member : program.traits[impl.trait].associatedTypes)
      values.push_back(defaultOf(program, member, impl.traitRef()));
    impl.associatedTypes = program.types.list(values);
  }
}

void upgradeCall(const ir::Program& program, ir::Call& call) {
  const ir::TraitId trait = program.functions[call.function].trait;
  if (!trait || call.typeArguments.empty()) return;
  SmallVector<ir::TypeId> arguments(withDefaults(program, call.typeArguments[0], trait).arguments);
  for (const ir::TypeId own : call.typeArguments.subspan(1)) arguments.add(own);
  call.typeArguments = program.types.list(arguments);
}

}  // namespace sprout::sema
