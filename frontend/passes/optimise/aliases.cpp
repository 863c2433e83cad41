#include "frontend/passes/optimise/aliases.h"

#include <algorithm>

#include "frontend/ir/places.h"
#include "frontend/passes/optimise/tails.h"

namespace sprout::ir {

Aliases::Aliases(Layouts& layouts, const Body& body, Usage& usage)
    : layouts_(layouts), body_(body), usage_(usage), states_(body.locals.size()) {
  for (const LocalId local : body.locals.ids()) {
    states_[local].isUnstable = usage[local].isChangedInPlace;
  }
  find(*body.root);
  for (Expr* assignment : assignments_) {
    Assign& assign = *assignment->as<Assign>();
    const LocalId cursor = localOf(*assign.place);
    const Tails tails(assign.value);
    states_[cursor].isUnstable |=
        !tails.isComplete() ||
        !std::ranges::all_of(tails.slots(), [&](Expr** tail) { return isPartOf(**tail, cursor); });
  }
}

void Aliases::find(Expr& expr) {
  if (const auto* match = expr.as<Match>()) {
    for (const Arm& arm : match->arms) findInPattern(*arm.pattern, *match->subject, true);
  }
  forEachChild(expr, [this](Expr* child) { find(*child); });
  if (const auto* let = expr.as<Let>()) {
    add({let->local, let->value, true});
  } else if (const auto* assign = expr.as<Assign>(); assign && assign->place->is<Read>()) {
    if (!layouts_.of(assign->place->type).isTrivial) assignments_.push_back(&expr);
  }
}

void Aliases::findInPattern(const Pattern& pattern, const Expr& subject, bool isWhole) {
  if (const auto* binding = pattern.as<BindingPattern>()) add({binding->local, &subject, isWhole});
  const auto* array = pattern.as<ArrayPattern>();
  const bool takesApart = array != nullptr || pattern.as<VariantPattern>() != nullptr;
  const auto* views = takesApart ? subject.as<Construct>() : nullptr;
  std::size_t position = 0;
  forEachChild(pattern, [&](const Pattern* part) {
    if (views != nullptr) return findInPattern(*part, *views->fields[position++], true);
    if (array == nullptr || part != array->rest) {
      return findInPattern(*part, subject, isWhole && !takesApart);
    }
    // The rest of an array is a new one.
    forEachBinding(*part, [this](LocalId rest) { states_[rest].isUnstable = true; });
  });
}

void Aliases::add(Alias alias) {
  const Local& local = body_.locals[alias.local];
  if (local.storage != Storage::Owned || !isPlace(*alias.place)) return;
  if (layouts_.of(local.type).isTrivial) return;
  State& state = states_[alias.local];
  if (state.place == alias.place) return;
  state.isUnstable |= state.place != nullptr;
  state.place = alias.place;
  all_.push_back(alias);
}

bool Aliases::isPartOf(const Expr& value, LocalId cursor) const {
  constexpr int kLongestChain = 16;
  LocalId local = localOf(value);
  for (int step = 0; local && local != cursor && step < kLongestChain; ++step) {
    const State& state = states_[local];
    if (state.place == nullptr || state.isUnstable || usage_[local].isChanged) return false;
    local = localOf(*state.place);
  }
  return local == cursor;
}

}  // namespace sprout::ir
