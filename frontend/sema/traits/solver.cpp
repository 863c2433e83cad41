// Proofs. A requirement holds exactly if all that it leads to do. So requirements that lead to one
// another share one answer, and the search settles them together, as Tarjan's algorithm finds
// components. A circle holds if it goes through the parts of a derived type, and fails otherwise.

#include "frontend/sema/traits/solver.h"

#include <algorithm>

#include "frontend/ir/dyn_types.h"
#include "frontend/ir/predicates.h"
#include "frontend/sema/traits/derive.h"
#include "frontend/sema/traits/dyn_rules.h"
#include "frontend/sema/traits/solver_engine.h"

namespace sprout::sema {
namespace {

// Only a type with exponentially many distinct parts leads this far, and other limits refuse it.
constexpr std::size_t kMaxProofDepth = 100'000;

bool hasPrivateField(const ir::Data& data) {
  const auto isHidden = [](const ir::FieldDefinition& field) { return bool(field.visibleIn); };
  return !data.isEnum && std::ranges::any_of(data.variants.front().fields, isHidden);
}

}  // namespace

using ir::KnownTrait;
using ir::Predicate;
using ir::TraitRef;
using ir::TypeId;
using ir::TypeKind;

TraitSolver::Engine::Answer TraitSolver::Engine::solve(const Predicate& goal) {
  if (depth_ == 0 && growth_ == 0) abandoned_ = false;
  std::size_t earliest = kSettled;
  return visit(goal, earliest);
}

// `earliest` is lowered to the first open requirement whose answer this one assumes.
TraitSolver::Engine::Answer TraitSolver::Engine::visit(const Predicate& goal,
                                                       std::size_t& earliest) {
  if (abandoned_ || types_[headerOf(types_, goal)].hasError ||
      goal.trait == program.known(KnownTrait::Destroy) ||
      goal.trait == program.known(KnownTrait::Sized)) {
    return {};
  }
  if (goal.associated) return compare(goal);
  if (ir::isUndetermined(types_[goal.self()])) return {Proof::Unknown};
  const std::size_t position = open_.size();
  const Entry opened{.position = position, .derivations = derivations_};
  if (const auto found = entries_.find(goal); found != entries_.end()) {
    const Entry entry = found->second;
    earliest = std::min(earliest, entry.position);
    return entry.derivations == derivations_ ? Answer{Proof::Fails, goal} : entry.answer;
  }
  entries_.emplace(goal, opened);
  open_.push_back(goal);
  abandoned_ = ++depth_ > kMaxProofDepth;
  std::size_t assumed = kSettled;
  const Answer answer = expand(goal, assumed);
  --depth_;
  if (assumed < position) {
    entries_[goal].derivations = kSettled;
    earliest = std::min(earliest, assumed);
    return answer;
  }
  for (; open_.size() > position; open_.pop_back()) {
    entries_[open_.back()] = {answer};
    if (unfinishedEnvironments_ != 0) entries_.erase(open_.back());
  }
  return answer;
}

TraitSolver::Engine::Answer TraitSolver::Engine::expand(TraitRef goal, std::size_t& earliest) {
  if (classHas(goal)) return {};
  if (isBuiltIntoDyn(program, goal) && memberMissingFromDyn(program, goal.trait))
    return {Proof::Fails, {goal}};
  if (const ir::TypeMatch bound = matchBounds(goal); bound != ir::TypeMatch::No)
    return {bound == ir::TypeMatch::Yes ? Proof::Holds : Proof::Unknown};
  const Selection written = select(goal);
  if (written.unmet) return {Proof::Fails, *written.unmet};
  if (written.impl) return expandImpl(program.impls[written.impl], written.arguments, earliest);
  if (written.isUndecided) return {Proof::Unknown};
  return derives(goal) ? expandParts(goal, earliest) : Answer{Proof::Fails, {goal}};
}

TraitSolver::Engine::Answer TraitSolver::Engine::expandImpl(const ir::Impl& impl,
                                                            ir::TypeList arguments,
                                                            std::size_t& earliest) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ir::EnvironmentId environment = types_[arguments[i]].environment;
    const ir::Generics scope =
        environment ? program.environments[environment].generics : ir::Generics();
    if (!impl.generics[i].mayBeMoveOnly && program.moveOnly.isMoveOnly(arguments[i], scope))
      return {Proof::Fails, predicateOn(types_, arguments[i], program.known(KnownTrait::Copy))};
  }
  Answer answer;
  for (const Predicate& bound : program.predicatesOf(impl.generics)) {
    const bool mayGrow = std::ranges::any_of(
        bound.arguments, [&](TypeId type) { return types_.kind(type) != TypeKind::Parameter; });
    if (mayGrow && !descend(impl.span)) return {};
    include(answer, substitute(types_, bound, arguments), earliest);
    if (mayGrow) --growth_;
  }
  return answer;
}

TraitSolver::Engine::Answer TraitSolver::Engine::expandParts(TraitRef goal, std::size_t& earliest) {
  const ir::Type shape = types_[goal.self()];
  const ir::Data* data = shape.kind == TypeKind::Data ? &program.data[shape.data()] : nullptr;
  // The default variant has no fields.
  if (data != nullptr && data->isEnum && goal.trait == program.known(KnownTrait::Default))
    return {};
  // The fields of a type with bounds may be associated types, which can be ever larger.
  const bool mayGrow = data != nullptr && !program.predicatesOf(data->generics).empty();
  if (mayGrow && !descend(data->span)) return {};
  ++derivations_;
  Answer answer;
  for (std::uint32_t variant = 0; variant < (data != nullptr ? data->variants.size() : 1);
       ++variant) {
    for (const TypeId part : program.fieldTypes(goal.self(), variant))
      include(answer, predicateOn(types_, part, goal.trait), earliest);
  }
  --derivations_;
  if (mayGrow) --growth_;
  return answer;
}

void TraitSolver::Engine::include(Answer& answer, const Predicate& goal, std::size_t& earliest) {
  if (answer.proof == Proof::Fails) return;
  const Answer next = visit(goal, earliest);
  if (next.proof != Proof::Holds) answer = next;
}

TraitSolver::Engine::Answer TraitSolver::Engine::compare(const Predicate& goal) {
  const TypeId found = normalise(types_.projection(goal.associated, goal.arguments));
  switch (ir::compareTypes(types_, goal.value, found)) {
    case ir::TypeMatch::Yes: return {};
    case ir::TypeMatch::Maybe: return {Proof::Unknown};
    case ir::TypeMatch::No: break;
  }
  return {Proof::Fails, goal};
}

ir::TypeMatch TraitSolver::Engine::matchBounds(TraitRef goal) {
  const TypeId header = headerOf(types_, goal);
  ir::TypeMatch best = ir::TypeMatch::No;
  forEachBound(types_[header].environment, goal.self(), goal.trait, [&](TraitRef bound) {
    best = std::max(best, ir::compareTypes(types_, headerOf(types_, bound), header));
  });
  return best;
}

// Whether a type without a written impl has the trait if its parts do.
bool TraitSolver::Engine::derives(TraitRef goal) {
  const ir::Type shape = types_[goal.self()];
  const ir::Generics scope =
      shape.environment ? program.environments[shape.environment].generics : ir::Generics();
  if (!isDerivable(program, goal.trait) || program.moveOnly.isMoveOnly(goal.self(), scope))
    return false;
  if (shape.kind != TypeKind::Data) return shape.kind == TypeKind::Tuple;
  const ir::Data& data = program.data[shape.data()];
  if (program.modules[data.module].isStandard && hasPrivateField(data)) return false;
  if (canSeal(program, goal.trait) && isSealed(data)) return false;
  if (goal.trait == program.known(KnownTrait::Arbitrary))
    return !data.variants.empty() && data.extension == nullptr;
  if (data.isEnum && goal.trait == program.known(KnownTrait::Default))
    return std::ranges::any_of(data.variants, &ir::Variant::isDefault);
  const bool followsEq =
      goal.trait == program.known(KnownTrait::Ord) || goal.trait == program.known(KnownTrait::Hash);
  return !followsEq || !select({program.known(KnownTrait::Eq), goal.arguments}).impl;
}

void TraitSolver::Engine::setPackage(std::vector<ir::ModuleId> roots) {
  package_ = std::move(roots);
  if (!entries_.empty()) entries_ = {};
}

bool TraitSolver::Engine::isSealed(const ir::Data& data) const {
  const ir::ModuleId root = program.modules[data.module].root;
  return std::ranges::count(package_, root) == 0 && !program.modules[root].isStandard &&
         !program.modules[root].derivesForAll && data.extension == nullptr && hasPrivateField(data);
}

bool TraitSolver::Engine::descend(Span cause) {
  if (abandoned_) return false;
  if (growth_ < kMaxTraitDepth) {
    ++growth_;
    return true;
  }
  abandoned_ = true;
  if (reportedLimits_.insert(cause.begin).second) {
    diagnostics_
        .report(Diag::TraitDepthLimit, cause,
                "trait depth limit exceeded: this leads on without end")
        .note("bounds and associated types may lead to further ones {} levels deep",
              kMaxTraitDepth);
  }
  return false;
}

TraitSolver::TraitSolver(ir::Program& program, Diagnostics& diagnostics)
    : engine_(std::make_unique<Engine>(program, diagnostics)) {
  program.types.setNormaliser([this](TypeId type) { return engine_->normalise(type); });
}

TraitSolver::~TraitSolver() = default;

void TraitSolver::addImpl(ir::ImplId impl) { engine_->addImpl(impl); }

void TraitSolver::setPackage(std::vector<ir::ModuleId> roots) {
  engine_->setPackage(std::move(roots));
}

bool TraitSolver::isSealed(const ir::Data& data) const { return engine_->isSealed(data); }

Proof TraitSolver::prove(const Predicate& goal) { return engine_->solve(goal).proof; }

Proof TraitSolver::prove(TypeId type, ir::TraitId trait) {
  return prove(predicateOn(engine_->program.types, type, trait));
}

Predicate TraitSolver::explain(const Predicate& goal) {
  const Engine::Answer answer = engine_->solve(goal);
  return answer.proof == Proof::Fails ? answer.lack : goal;
}

ir::ImplChoice TraitSolver::implFor(TraitRef trait) { return engine_->implFor(trait); }

std::vector<TraitRef> TraitSolver::boundsInForce(ir::EnvironmentId environment, TypeId self) {
  std::vector<TraitRef> bounds;
  engine_->forEachBound(environment, self, {}, [&](TraitRef bound) {
    if (std::ranges::find(bounds, bound) == bounds.end()) bounds.push_back(bound);
  });
  return bounds;
}

const ImplIndex& TraitSolver::impls() const { return engine_->index; }

bool TraitSolver::hasMixedImpl(ir::TraitId trait) const {
  return engine_->traitsWithMixedImpls.contains(trait);
}

}  // namespace sprout::sema
