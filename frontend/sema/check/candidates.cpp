#include "frontend/sema/check/candidates.h"

#include <algorithm>
#include <array>

#include "frontend/ir/predicates.h"

namespace sprout::sema {

SmallVector<CandidateSearch::Candidate, 2> CandidateSearch::find(ir::TraitRef goal) {
  goal.arguments = unifier_.resolve(goal.arguments);
  SmallVector<Candidate, 2> found;
  const ir::Type self = types_[goal.self()];
  if (self.kind != ir::TypeKind::Variable) {
    for (const ir::TraitRef bound : solver_.boundsInForce(environment_, goal.self())) {
      if (found.size() < 2 && bound.trait == goal.trait &&
          unifier_.probe([&] { return adopt(bound, goal); })) {
        found.add(bound);
      }
    }
  }
  if (!found.empty() && (self.hasParameter || ir::hasOwnBounds(self.kind))) return found;
  for (const ir::ImplId id : likelyImpls(goal)) {
    if (found.size() < 2 && fits(program_.impls[id], goal)) found.add(id);
  }
  return found;
}

bool CandidateSearch::takesOtherOperand(ir::TraitId trait, ir::TypeId left) {
  left = unifier_.resolve(left);
  if (unifier_.isUnknown(left, Unknown::Any) || types_[left].hasError) return false;
  if (environment_ || ir::hasOwnBounds(types_.kind(left))) {
    for (const ir::TraitRef bound : solver_.boundsInForce(environment_, left)) {
      if (bound.trait == trait && bound.arguments[1] != bound.self() &&
          unifier_.probe([&] { return unifier_.unify(bound.self(), left); })) {
        return true;
      }
    }
  }
  if (!solver_.hasMixedImpl(trait)) return false;
  const ir::TraitRef goal{trait, types_.list(std::array{left, unifier_.fresh()})};
  return std::ranges::any_of(likelyImpls(goal), [&](ir::ImplId id) {
    const ir::Impl& impl = program_.impls[id];
    return impl.arguments[1] != impl.self && fits(impl, goal);
  });
}

ImplIndex::Candidates CandidateSearch::likelyImpls(ir::TraitRef goal) {
  return solver_.impls().mayMatch(goal.trait.index, headerOf(types_, goal),
                                  [&](ir::TypeId type) { return unifier_.isLiteral(type); });
}

ir::TypeList CandidateSearch::adopt(const ir::Impl& impl, ir::TraitRef goal) {
  const ir::TypeList arguments = unifier_.freshList(impl.generics.size());
  unifier_.unify(types_.substitute(headerOf(types_, impl.traitRef()), arguments),
                 headerOf(types_, goal));
  return unifier_.resolve(arguments);
}

bool CandidateSearch::adopt(ir::TraitRef bound, ir::TraitRef goal) {
  return unifier_.unify(headerOf(types_, bound), headerOf(types_, goal));
}

bool CandidateSearch::fits(const ir::Impl& impl, ir::TraitRef goal) {
  return unifier_.probe([&] {
    const ir::TypeList arguments = adopt(impl, goal);
    const ir::TypeId header = types_.substitute(headerOf(types_, impl.traitRef()), arguments);
    if (!unifier_.unify(header, headerOf(types_, goal))) return false;
    return std::ranges::none_of(program_.predicatesOf(impl.generics), [&](const auto& bound) {
      return solver_.prove(substitute(types_, bound, arguments)) == Proof::Fails;
    });
  });
}

}  // namespace sprout::sema
