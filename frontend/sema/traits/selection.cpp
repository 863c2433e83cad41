// Choosing the impl for a trait at some type arguments.

#include <algorithm>
#include <array>

#include "frontend/base/support/internal_error.h"
#include "frontend/ir/predicates.h"
#include "frontend/sema/traits/coherence.h"
#include "frontend/sema/traits/derive.h"
#include "frontend/sema/traits/solver_engine.h"

namespace sprout::sema {

using ir::KnownTrait;
using ir::TraitRef;
using ir::TypeId;
using ir::TypeKind;

bool isFallback(const ir::Program& program, const ir::Impl& impl) {
  const auto isAny = [&](TypeId type) { return program.types.kind(type) == TypeKind::Parameter; };
  return program.modules[impl.module].isStandard &&
         (isAny(impl.self) ||
          (impl.trait == program.known(KnownTrait::From) && isAny(impl.arguments[1])));
}

bool isNumberClass(const ir::Program& program, ir::TraitId trait) {
  using enum ir::KnownTrait;
  return std::ranges::any_of(std::array{Number, Integer, Signed, Float},
                             [&](KnownTrait name) { return program.known(name) == trait; });
}

void TraitSolver::Engine::addImpl(ir::ImplId id) {
  const ir::Impl& impl = program.impls[id];
  if (impl.self == ir::kError) return;
  index.add(impl.trait.index, headerOf(types_, impl.traitRef()), id);
  if (impl.arguments.size() > 1 && impl.arguments[1] != impl.self)
    traitsWithMixedImpls.insert(impl.trait);
  if (!entries_.empty()) entries_ = {};
  if (!normalForms_.empty()) normalForms_ = {};
}

ir::ImplChoice TraitSolver::Engine::implFor(TraitRef trait) {
  if (const Selection written = select(trait);
      written.impl && !program.impls[written.impl].isDerived)
    return {written.impl, types_.list(written.arguments)};
  const ir::Type type = types_[trait.self()];
  const bool hasParts = type.kind == TypeKind::Data || type.kind == TypeKind::Tuple;
  if (!(hasParts && isDerivable(program, trait.trait)) && !classHas(trait)) {
    internalError("`{}` has no impl of `{}`", ir::typeName(program, trait.self()),
                  ir::boundName(program, {trait}));
  }
  const std::size_t variety = type.kind == TypeKind::Data ? type.index : type.arguments.size();
  ir::ImplId& impl = derived_[{trait.trait, {type.kind, variety}}];
  if (!impl) impl = declareDerivedImpl(program, trait.trait, trait.self());
  return {impl, types_.list(type.arguments)};
}

bool TraitSolver::Engine::classHas(TraitRef goal) const {
  const TypeKind kind = types_.kind(goal.self());
  return ir::isNumber(kind) &&
         (goal.trait == program.known(KnownTrait::Number) ||
          goal.trait ==
              program.known(ir::isFloat(kind) ? KnownTrait::Float : KnownTrait::Integer) ||
          (ir::isSigned(kind) && goal.trait == program.known(KnownTrait::Signed)));
}

TraitSolver::Engine::Selection TraitSolver::Engine::select(TraitRef goal) {
  const TypeId header = headerOf(types_, goal);
  const ImplIndex::Candidates candidates = index.mayMatch(goal.trait.index, header);
  for (const bool wantsFallback : {false, true}) {
    bool isUndecided = false;
    for (const ir::ImplId id : candidates) {
      if (isFallback(program, program.impls[id]) != wantsFallback) continue;
      Selection selection = tryImpl(id, header);
      if (selection.impl) return selection;
      isUndecided |= selection.isUndecided;
    }
    if (isUndecided) return {.isUndecided = true};
  }
  return {};
}

TraitSolver::Engine::Selection TraitSolver::Engine::tryImpl(ir::ImplId id, TypeId header) {
  const ir::Impl& impl = program.impls[id];
  Selection selection{.impl = id};
  for (std::size_t i = 0; i < impl.generics.size(); ++i) selection.arguments.add({});
  const ir::TypeMatch match =
      ir::matchType(types_, headerOf(types_, impl.traitRef()), header, selection.arguments);
  if (match == ir::TypeMatch::No) return {};
  if (match == ir::TypeMatch::Yes && std::ranges::count(selection.arguments, TypeId()) != 0)
    decideByBindings(selection);
  std::ranges::replace(selection.arguments, TypeId(), ir::kError);
  selection.isUndecided |= match == ir::TypeMatch::Maybe;

  if (isFallback(program, impl)) {
    for (const ir::Predicate& bound : program.predicatesOf(impl.generics)) {
      const Proof proof = solve(substitute(types_, bound, selection.arguments)).proof;
      if (proof == Proof::Fails) return {};
      selection.isUndecided |= proof == Proof::Unknown;
    }
  }
  return selection.isUndecided ? Selection{.isUndecided = true} : selection;
}

// In `impl<I: Iterator<Item = [T]>, T> Flat for I`, the header decides `I`, and `I` decides `T`.
void TraitSolver::Engine::decideByBindings(Selection& selection) {
  const ir::Impl& impl = program.impls[selection.impl];
  const auto knownArguments = [&] {
    SmallVector<TypeId> arguments = selection.arguments;
    std::ranges::replace(arguments, TypeId(), ir::kError);
    return arguments;
  };
  const auto isOpen = [&](TypeId type) {
    bool hasOpen = false;
    parametersIn(types_, type).forEach([&](std::uint32_t i) {
      hasOpen |= !selection.arguments[i];
    });
    return hasOpen;
  };
  if (!descend(impl.span)) return;
  for (std::size_t round = 0; round < impl.generics.size(); ++round) {
    for (const ir::Predicate& bound : program.predicatesOf(impl.generics)) {
      if (selection.unmet || !bound.associated || isOpen(headerOf(types_, bound)) ||
          !isOpen(bound.value)) {
        continue;
      }
      const ir::Predicate known = substitute(types_, bound, knownArguments());
      const TypeId found = normalise(types_.projection(bound.associated, known.arguments));
      const ir::TypeMatch match = ir::matchType(types_, bound.value, found, selection.arguments);
      selection.isUndecided |= match == ir::TypeMatch::Maybe;
      if (match == ir::TypeMatch::No) selection.unmet = known;
    }
  }
  --growth_;
}

}  // namespace sprout::sema
