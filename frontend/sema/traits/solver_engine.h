#pragma once

// The inside of the TraitSolver. Proving, choosing an impl and normalising all call one another.

#include <map>
#include <optional>
#include <vector>

#include "frontend/base/support/small_vector.h"
#include "frontend/ir/match_type.h"
#include "frontend/sema/traits/solver.h"

namespace sprout::sema {

class TraitSolver::Engine {
 public:
  struct Answer {
    Proof proof = Proof::Holds;
    ir::Predicate lack;  // If it fails.
  };

  Engine(ir::Program& program, Diagnostics& diagnostics)
      : program(program), index(program.types), types_(program.types), diagnostics_(diagnostics) {}

  // solver.cpp
  Answer solve(const ir::Predicate& goal);
  void setPackage(std::vector<ir::ModuleId> roots);
  bool isSealed(const ir::Data& data) const;

  // selection.cpp
  void addImpl(ir::ImplId id);
  ir::ImplChoice implFor(ir::TraitRef trait);

  // normalisation.cpp
  ir::TypeId normalise(ir::TypeId type);
  // Calls `visit` on each normalised bound that is in force, of one trait or, if unset, of all.
  void forEachBound(ir::EnvironmentId environment, ir::TypeId self, ir::TraitId trait,
                    const std::function<void(ir::TraitRef)>& visit);

  ir::Program& program;
  ImplIndex index;
  HashSet<ir::TraitId> traitsWithMixedImpls;

 private:
  static constexpr std::size_t kSettled = SIZE_MAX;

  // solver.cpp
  struct Entry {
    Answer answer;
    std::size_t position = kSettled;  // In `open_`, while the answer is only assumed.
    // While it is being expanded: how many derivations were under way before it.
    std::size_t derivations = kSettled;
  };
  Answer visit(const ir::Predicate& goal, std::size_t& earliest);
  Answer expand(ir::TraitRef goal, std::size_t& earliest);
  Answer expandImpl(const ir::Impl& impl, ir::TypeList arguments, std::size_t& earliest);
  Answer expandParts(ir::TraitRef goal, std::size_t& earliest);
  void include(Answer& answer, const ir::Predicate& goal, std::size_t& earliest);
  Answer compare(const ir::Predicate& goal);
  ir::TypeMatch matchBounds(ir::TraitRef goal);
  bool derives(ir::TraitRef goal);
  // Counts one more level towards kMaxTraitDepth. False, with an error, if that is too many.
  bool descend(Span cause);

  // selection.cpp
  struct Selection {
    ir::ImplId impl;
    SmallVector<ir::TypeId> arguments;
    bool isUndecided = false;  // Some impl may yet fit, depending on inference.
    // A bound of the impl that should have decided some arguments, but cannot hold.
    std::optional<ir::Predicate> unmet;
  };
  Selection select(ir::TraitRef goal);
  Selection tryImpl(ir::ImplId id, ir::TypeId header);
  void decideByBindings(Selection& selection);
  bool classHas(ir::TraitRef goal) const;

  // normalisation.cpp
  // What an environment gives, normalised. No value of a rule holds the left side of any.
  struct Assumptions {
    std::vector<ir::TraitRef> traits;
    std::vector<std::pair<ir::TypeId, ir::TypeId>> rules;
  };
  const Assumptions& assumptionsOf(ir::EnvironmentId environment);
  void addRule(Assumptions& assumptions, const ir::Predicate& equality);
  const std::vector<ir::Predicate>& ownBoundsOf(ir::TypeId type);
  ir::TypeId normaliseParts(ir::TypeId type);
  ir::TypeId project(ir::TypeId projection);
  ir::TypeId valueByBounds(ir::TypeId projection);

  const ir::TypeTable& types_;
  Diagnostics& diagnostics_;
  HashMap<ir::TraitRef, Entry> entries_;
  HashMap<ir::TypeId, ir::TypeId> normalForms_;
  std::map<ir::EnvironmentId, Assumptions> assumptions_;
  std::map<ir::TypeId, std::vector<ir::Predicate>> ownBounds_;
  HashMap<std::pair<ir::TraitId, std::pair<ir::TypeKind, std::size_t>>, ir::ImplId> derived_;
  HashSet<SourceOffset> reportedLimits_;
  std::vector<ir::ModuleId> package_;

  std::vector<ir::TraitRef> open_;
  std::size_t depth_ = 0;
  std::size_t derivations_ = 0;
  std::size_t growth_ = 0;  // The levels that count towards kMaxTraitDepth.
  // While an environment's assumptions are incomplete, no answer is remembered.
  std::size_t unfinishedEnvironments_ = 0;
  bool abandoned_ = false;
};

}  // namespace sprout::sema
