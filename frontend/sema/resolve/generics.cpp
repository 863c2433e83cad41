#include "frontend/sema/resolve/generics.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "frontend/ir/predicates.h"
#include "frontend/sema/resolve/type_resolver.h"

namespace sprout::sema {
namespace {

// Whether the type has a path such as `T::Item`, whose meaning may depend on another bound.
bool hasLongPath(syntax::Node node) {
  const auto* named = std::get<const syntax::Type*>(node)->as<syntax::PathType>();
  bool found = named != nullptr && named->path.segments.size() > 1;
  syntax::forEachChild(node, [&](syntax::Node child) { found = found || hasLongPath(child); });
  return found;
}

bool isSelfType(const syntax::Type& type) {
  const auto* named = type.as<syntax::PathType>();
  const syntax::PathSegment* single = named != nullptr ? named->path.single() : nullptr;
  return single != nullptr && single->kind == syntax::SegmentKind::SelfType;
}

class BoundResolver {
 public:
  BoundResolver(Items& items, const Scope& scope)
      : items_(items),
        program_(items.program),
        resolver_(items, scope),
        environment_(scope.generics.empty() ? ir::EnvironmentId()
                                            : scope.generics.front().environment),
        predicates_(program_.predicatesOf(scope.generics).begin(),
                    program_.predicatesOf(scope.generics).end()) {}

  void add(ir::TypeId subject, std::span<const syntax::Bound> bounds) {
    if (!bounds.empty()) clauses_.push_back({nullptr, subject, bounds});
  }
  void add(const syntax::WherePredicate& written) {
    clauses_.push_back({written.subject, {}, written.bounds});
  }

  // First the traits that need no other bound, then the other traits, and last the bindings.
  void resolve() {
    for (const bool takesDependent : {false, true}) {
      for (Clause& clause : clauses_) {
        const bool isDependent = clause.written != nullptr && hasLongPath(clause.written);
        if (!clause.subject && isDependent == takesDependent)
          clause.subject = resolver_.resolve(*clause.written);
        for (const syntax::Bound& bound : clause.bounds) {
          const bool waits = isDependent || std::ranges::any_of(
                                                bound.trait.segments.back().arguments, hasLongPath);
          if (waits == takesDependent) addTrait(clause.subject, bound);
        }
      }
    }
    for (const auto& [trait, path] : traits_) {
      std::vector<ir::Predicate> bindings;
      resolver_.resolveBindings(*path, trait, bindings);
      for (const ir::Predicate& binding : bindings) assume(binding, path->span);
    }
    if (environment_)
      program_.environments[environment_].predicates = program_.arena.copy(predicates_);
  }

 private:
  struct Clause {
    const syntax::Type* written;  // Null if the subject is known from the start.
    ir::TypeId subject;
    std::span<const syntax::Bound> bounds;
  };

  void addTrait(ir::TypeId subject, const syntax::Bound& bound) {
    const std::optional<ir::TraitRef> trait = resolver_.resolveBoundTrait(bound, subject);
    if (!trait) return;
    if (trait->trait != program_.known(ir::KnownTrait::Copy)) {
      assume({*trait}, bound.trait.span);
      traits_.emplace_back(*trait, &bound.trait);
    } else if (const ir::Type type = program_.types[subject];
               type.kind == ir::TypeKind::Parameter) {
      ir::TypeParameter& parameter = program_.environments[environment_].generics[type.index];
      parameter.mayBeMoveOnly = bound.relaxed && !parameter.isImplicit;
    }
  }

  void assume(const ir::Predicate& predicate, Span span) {
    const bool isGeneric = program_.types[headerOf(program_.types, predicate)].hasParameter ||
                           (predicate.associated && program_.types[predicate.value].hasParameter);
    if (!isGeneric) {
      items_.demands.bounds.emplace_back(predicate, span);
      return;
    }
    predicates_.push_back(predicate);
    program_.environments[environment_].predicates = predicates_;
  }

  Items& items_;
  ir::Program& program_;
  TypeResolver resolver_;
  ir::EnvironmentId environment_;
  std::vector<ir::Predicate> predicates_;
  std::vector<Clause> clauses_;
  std::vector<std::pair<ir::TraitRef, const syntax::Path*>> traits_;
};

void addSupertrait(Items& items, ir::TraitId id, const syntax::Bound& bound) {
  ir::Program& program = items.program;
  ir::Trait& trait = program.traits[id];
  const Scope scope = items.scopeOf(trait);
  std::vector<ir::Predicate> bounds(trait.superBounds.begin(), trait.superBounds.end());
  TypeResolver(items, scope).resolveBound(bound, scope.self, bounds);
  if (bounds.size() == trait.superBounds.size()) return;
  const ir::TraitId parent = bounds[trait.superBounds.size()].trait;
  if (items.unfinishedTraits.contains(parent)) {
    items.diagnostics.report(Diag::SupertraitCycle, bound.trait.span,
                             "the trait `{}` is its own supertrait", items.text(trait.name));
    return;
  }
  trait.superBounds = program.arena.copy(bounds);

  SmallVector<ir::TraitId> all(trait.supertraits);
  const auto add = [&](ir::TraitId each) {
    if (std::ranges::find(all, each) == all.end()) all.add(each);
  };
  add(parent);
  for (const ir::TraitId inherited : program.traits[parent].supertraits) add(inherited);
  trait.supertraits = program.arena.copy(all);
}

}  // namespace

bool hasBounds(const syntax::Generics& written) {
  return !written.predicates.empty() || !written.implTraits.empty() ||
         std::ranges::any_of(written.parameters, [](const syntax::TypeParameter& each) {
           return !each.bounds.empty();
         });
}

void openEnvironment(ir::Program& program, std::span<ir::TypeParameter> generics,
                     ir::Predicates predicates) {
  const ir::EnvironmentId id = program.environments.add({generics});
  for (ir::TypeParameter& parameter : generics) parameter.environment = id;
  const std::span<ir::Predicate> own = program.arena.copy(predicates);
  for (ir::Predicate& each : own)
    each = substituteAsWritten(program.types, each, program.identityArguments(generics));
  program.environments[id].predicates = own;
}

ir::Generics declareGenerics(Items& items, const syntax::Generics& written, ir::Generics outer) {
  if (written.parameters.empty() && !hasBounds(written)) return outer;
  ir::Program& program = items.program;
  const auto generics = program.arena.list<ir::TypeParameter>(
      outer.size() + written.parameters.size() + written.implTraits.size());
  auto next = std::ranges::copy(outer, generics.begin()).out;
  for (const syntax::TypeParameter& parameter : written.parameters) {
    const auto earlier =
        std::ranges::find(generics.begin(), next, parameter.name.symbol, &ir::TypeParameter::name);
    if (earlier != next)
      items.names.reportDuplicate(earlier->name, earlier->span, parameter.name.span);
    *next++ = {parameter.name.symbol, parameter.name.span};
  }
  for (const syntax::Type* type : written.implTraits)
    *next++ = {.name = implTraitName(program, type->span), .span = type->span, .isImplicit = true};
  if (!generics.empty() && (hasBounds(written) || generics.front().environment))
    openEnvironment(program, generics, program.predicatesOf(outer));
  return generics;
}

void resolveBounds(Items& items, const syntax::Generics& written, const Scope& scope) {
  if (!hasBounds(written)) return;
  BoundResolver resolver(items, scope);
  const ir::TypeList types = items.program.identityArguments(scope.generics);
  const ir::TypeId* next = types.last(written.parameters.size() + written.implTraits.size()).data();
  for (const syntax::TypeParameter& parameter : written.parameters)
    resolver.add(*next++, parameter.bounds);
  for (const syntax::Type* type : written.implTraits)
    resolver.add(*next++, type->as<syntax::ImplTraitType>()->bounds);
  for (const syntax::WherePredicate& predicate : written.predicates) resolver.add(predicate);
  resolver.resolve();
}

void resolveTraitHeader(Items& items, ir::TraitId id) {
  ir::Program& program = items.program;
  ir::Trait& trait = program.traits[id];
  if (!trait.generics.empty()) return;
  const syntax::TraitItem& written = *items.traitSyntax[id];
  const ir::TypeParameter self{program.symbols.intern("Self"), trait.span};
  const auto generics =
      program.arena.copy(declareGenerics(items, {written.generics.parameters}, {&self, 1}));
  openEnvironment(program, generics, {});
  trait.generics = generics;
  program.environments[generics.front().environment].predicates =
      program.arena.copy({ir::Predicate{{id, program.identityArguments(generics)}}});

  items.unfinishedTraits.insert(id);
  Scope scope = items.scopeOf(trait);
  for (std::size_t index = 1; index < generics.size(); ++index) {
    // A default can name only the parameters before it.
    scope.generics = generics.first(index);
    if (const syntax::Type* type = written.generics.parameters[index - 1].defaultType)
      generics[index].defaultType = TypeResolver(items, scope).resolve(*type);
  }
  for (const syntax::Bound& bound : written.supertraits) addSupertrait(items, id, bound);
  for (const syntax::WherePredicate& predicate : written.generics.predicates) {
    if (!isSelfType(*predicate.subject)) continue;
    for (const syntax::Bound& bound : predicate.bounds) addSupertrait(items, id, bound);
  }
  items.unfinishedTraits.erase(id);

  scope.generics = generics;
  for (const ir::AssociatedTypeId member : trait.associatedTypes) {
    if (const syntax::Type* type = items.associatedTypeSyntax[member]->type)
      program.associatedTypes[member].value = TypeResolver(items, scope).resolve(*type);
  }
}

void resolveTraitBounds(Items& items, ir::TraitId id) {
  resolveTraitHeader(items, id);
  ir::Program& program = items.program;
  const ir::Trait& trait = program.traits[id];
  const Scope scope = items.scopeOf(trait);
  syntax::Generics written = items.traitSyntax[id]->generics;
  std::vector<syntax::WherePredicate> others(written.predicates.begin(), written.predicates.end());
  std::erase_if(others, [](const auto& each) { return isSelfType(*each.subject); });
  written.predicates = others;
  resolveBounds(items, written, scope);

  for (const ir::AssociatedTypeId member : trait.associatedTypes) {
    const ir::TypeId subject =
        program.types.projection(member, program.identityArguments(trait.generics));
    std::vector<ir::Predicate> bounds;
    for (const syntax::Bound& bound : items.associatedTypeSyntax[member]->bounds)
      TypeResolver(items, scope).resolveBound(bound, subject, bounds);
    program.associatedTypes[member].bounds = program.arena.copy(bounds);
  }
}

}  // namespace sprout::sema
