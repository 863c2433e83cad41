#include "frontend/sema/check/obligations.h"

#include <algorithm>
#include <utility>

#include "frontend/ir/predicates.h"
#include "frontend/sema/traits/derive.h"
#include "frontend/sema/traits/unmet.h"

namespace sprout::sema {

using ir::Predicate;
using ir::TypeId;

void Obligations::require(const Predicate& predicate, Span span, std::string_view user) {
  Predicate goal = predicate;
  const auto hasProjection = [&](TypeId type) { return types_[type].hasProjection; };
  if (goal.associated || std::ranges::any_of(goal.arguments, hasProjection))
    goal = mapTypes(types_, goal, [&](TypeId type) { return normalise(type, span); });
  const TypeId header = headerOf(types_, goal);
  if (!goal.associated) requirements_.add(header, span, NeedsBound{goal, user});
  if (goal.associated || types_[header].hasVariable) add(goal, {goal, span, user});
}

TypeId Obligations::normalise(TypeId type, const Origin& origin) {
  return replaceProjections(types_.normalise(unifier_.resolve(type)), origin);
}

TypeId Obligations::replaceProjections(TypeId type, const Origin& origin) {
  const ir::Type shape = types_[type];
  if (!shape.hasProjection) return type;
  if (const auto found = replaced_.find(type); found != replaced_.end()) return found->second;
  SmallVector<TypeId> parts;
  for (const TypeId part : shape.arguments) parts.add(replaceProjections(part, origin));
  TypeId result = types_.withArguments(type, parts);
  if (shape.kind == ir::TypeKind::Projection) {
    const ir::TraitRef trait{program_.associatedTypes[shape.associated()].trait,
                             types_.list(parts)};
    if (types_[result].hasVariable) {
      result = unifier_.fresh();
      add({trait, shape.associated(), result}, origin);
    } else if (types_[result].hasError || items_.solver.prove({trait}) == Proof::Fails) {
      // The missing bound is the one mistake.
      result = ir::kError;
    }
  }
  return replaced_[type] = result;
}

Predicate Obligations::resolve(const Predicate& predicate) {
  Predicate resolved = predicate;
  resolved.arguments = unifier_.resolve(predicate.arguments);
  if (resolved.associated) resolved.value = unifier_.resolve(predicate.value);
  return resolved;
}

// Traits that types have without an impl do not: there is no telling which type is meant.
bool Obligations::guidesInference(const Predicate& goal) const {
  return !isDerivable(program_, goal.trait) && !isNumberClass(program_, goal.trait);
}

void Obligations::add(const Predicate& goal, Origin origin) {
  if (!guidesInference(goal) || origin.depth > kMaxTraitDepth || !added_.insert(goal).second)
    return;
  if (!origin.root.trait) origin.root = goal;
  if (all_.empty()) mark_ = unifier_.mark();
  ready_.push_back(all_.size());
  all_.push_back({goal, origin});
}

void Obligations::solveReady() {
  const auto wake = [&](TypeId variable) {
    const auto found = waiting_.find(variable);
    if (found == waiting_.end()) return;
    for (const std::size_t index : found->second) {
      if (all_[index].state != State::Waiting) continue;
      all_[index].state = State::Ready;
      ready_.push_back(index);
    }
    waiting_.erase(found);
  };
  unifier_.forEachBoundSince(mark_, wake);
  while (!ready_.empty()) {
    for (const std::size_t index : std::exchange(ready_, {})) {
      const Predicate goal = resolve(all_[index].goal);
      SmallVector<TypeId> unknowns = unifier_.unknownsIn(headerOf(types_, goal));
      if (goal.associated && unifier_.isUnknown(goal.value, Unknown::Any)) unknowns.add(goal.value);
      const bool isDone = process(goal, Origin(all_[index].origin));
      all_[index].state = isDone ? State::Done : State::Waiting;
      if (isDone) continue;
      for (const TypeId variable : unknowns) waiting_[variable].push_back(index);
    }
    unifier_.forEachBoundSince(mark_, wake);
  }
}

bool Obligations::process(const Predicate& goal, const Origin& origin) {
  const ir::Type header = types_[headerOf(types_, goal)];
  if (header.hasError) {
    if (goal.associated) unifier_.unify(goal.value, ir::kError);
    return true;
  }
  if (unifier_.isUnknown(goal.self(), Unknown::Any)) return false;
  const Proof proof = items_.solver.prove({ir::TraitRef(goal)});
  if (proof == Proof::Fails && (!header.hasVariable || search_.find(goal).empty())) {
    fail(goal, origin);
    return true;
  }
  if (!goal.associated) return proof == Proof::Holds || choose(goal, origin);
  const TypeId projection = types_.projection(goal.associated, goal.arguments);
  const TypeId found = types_.normalise(projection);
  if (found == projection && header.hasVariable) return choose(goal, origin);
  equate(goal, replaceProjections(found, origin), origin);
  return true;
}

bool Obligations::choose(const Predicate& goal, const Origin& origin) {
  const auto candidates = search_.find(goal);
  if (candidates.empty()) fail(goal, origin);
  if (candidates.size() != 1) return candidates.empty();
  if (const auto* impl = std::get_if<ir::ImplId>(&candidates[0])) {
    adoptImpl(program_.impls[*impl], goal, origin);
    return true;
  }
  // An associated type is looked at again, now that more of its arguments are known.
  search_.adopt(std::get<ir::TraitRef>(candidates[0]), goal);
  return !goal.associated;
}

void Obligations::adoptImpl(const ir::Impl& impl, const Predicate& goal, Origin origin) {
  ++origin.depth;
  const ir::TypeList arguments = search_.adopt(impl, goal);
  const auto instantiate = [&](TypeId written) {
    return normalise(types_.substituteAsWritten(written, arguments), origin);
  };
  for (const Predicate& bound : program_.predicatesOf(impl.generics))
    add(mapTypes(types_, bound, instantiate), origin);
  if (!goal.associated) return;
  const auto members = program_.traits[goal.trait].associatedTypes;
  const auto position = std::ranges::find(members, goal.associated) - members.begin();
  equate(goal, instantiate(impl.associatedTypes[position]), origin);
}

void Obligations::equate(const Predicate& goal, TypeId found, const Origin& origin) {
  if (unifier_.unify(found, goal.value)) return;
  if (origin.user.empty()) {
    items_.diagnostics
        .report(Diag::MismatchedTypes, origin.span, "mismatched types: expected {}, found {}",
                unifier_.describe(goal.value), unifier_.describe(found))
        .note("the value is the `{}` of {}",
              items_.text(program_.associatedTypes[goal.associated].name),
              unifier_.describe(goal.self()));
    unifier_.unify(goal.value, ir::kError);
    return;
  }
  unifier_.settleLiterals(goal.value);
  fail(goal, origin);
}

void Obligations::fail(const Predicate& goal, const Origin& origin) {
  unifier_.settleLiterals(headerOf(types_, origin.root));
  Predicate root = resolve(origin.root);
  if (root.associated && items_.solver.prove({ir::TraitRef(root)}) == Proof::Fails)
    root = {ir::TraitRef(root)};
  // An associated type in a signature comes with a bound, which has the better message.
  if (!origin.user.empty()) {
    requirements_.reportLack(root, origin.span, origin.user);
  } else if (types_[headerOf(types_, root)].hasVariable || origin.depth != 0) {
    requirements_.reportLack({ir::TraitRef(root)}, origin.span,
                             items_.text(program_.associatedTypes[origin.root.associated].name));
  }
  unifier_.unify(headerOf(types_, goal), ir::kError);
  if (goal.associated) unifier_.unify(goal.value, ir::kError);
}

void Obligations::hurry(TypeId variable) {
  solve();
  std::vector<TypeId> awaited{unifier_.outermost(variable)};
  HashSet<TypeId> seen;
  while (!awaited.empty() && unifier_.isUnknown(unifier_.outermost(variable), Unknown::Any)) {
    const auto found = waiting_.find(awaited.back());
    awaited.pop_back();
    if (found == waiting_.end()) continue;
    for (const std::size_t index : found->second) {
      const TypeId header = headerOf(types_, all_[index].goal);
      unifier_.settleLiterals(header);
      for (const TypeId unknown : unifier_.unknownsIn(header)) {
        if (seen.insert(unknown).second) awaited.push_back(unknown);
      }
    }
    solve();
  }
}

void Obligations::applyDefaults(const Predicate& goal) {
  const ir::Generics generics = program_.traits[goal.trait].generics;
  for (std::size_t index = 1; index < generics.size(); ++index) {
    const TypeId written = generics[index].defaultType;
    if (written && !types_[written].hasProjection)
      unifier_.unify(goal.arguments[index], types_.substitute(written, goal.arguments));
  }
}

// One at a time, as the outcome of one may be a literal's only way to another type.
void Obligations::finish() {
  solve();
  // NOLINTNEXTLINE(modernize-loop-convert): solving adds to the list.
  for (std::size_t index = 0; index < all_.size(); ++index) {
    if (all_[index].state != State::Waiting) continue;
    applyDefaults(all_[index].goal);
    unifier_.settleLiterals(headerOf(types_, all_[index].goal));
    solve();
  }
}

}  // namespace sprout::sema
