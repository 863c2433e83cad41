#pragma once

// Finds the bounds and impls that could give a trait whose arguments are still being inferred.

#include <variant>

#include "frontend/base/support/small_vector.h"
#include "frontend/sema/check/unifier.h"
#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

class CandidateSearch {
 public:
  using Candidate = std::variant<ir::TraitRef, ir::ImplId>;

  CandidateSearch(Items& items, Unifier& unifier, ir::Generics scope)
      : solver_(items.solver),
        program_(items.program),
        types_(items.program.types),
        unifier_(unifier),
        environment_(scope.empty() ? ir::EnvironmentId() : scope.front().environment) {}

  // At most two, which is enough to tell that there is a choice. For a generic type, bounds hide
  // impls.
  SmallVector<Candidate, 2> find(ir::TraitRef goal);
  // Whether some type other than `left` itself may be its right operand.
  bool takesOtherOperand(ir::TraitId trait, ir::TypeId left);

  // Makes the impl's header equal to the goal, and gives the impl's type arguments.
  ir::TypeList adopt(const ir::Impl& impl, ir::TraitRef goal);
  bool adopt(ir::TraitRef bound, ir::TraitRef goal);

 private:
  ImplIndex::Candidates likelyImpls(ir::TraitRef goal);
  bool fits(const ir::Impl& impl, ir::TraitRef goal);

  TraitSolver& solver_;
  const ir::Program& program_;
  const ir::TypeTable& types_;
  Unifier& unifier_;
  ir::EnvironmentId environment_;
};

}  // namespace sprout::sema
