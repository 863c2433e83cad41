#include "frontend/passes/optimise/borrowing.h"

#include <algorithm>

#include "frontend/ir/builder.h"
#include "frontend/ir/places.h"
#include "frontend/passes/optimise/aliases.h"
#include "frontend/passes/optimise/tails.h"

namespace sprout::ir {
namespace {

// A Borrowed local is assigned only places, so `x = if c { a } else { b }` assigns in each branch.
void assignInTails(Builder& builder, Expr& assignment) {
  Assign assign = *assignment.as<Assign>();
  builder.span = assignment.span;
  Tails tails(assign.value);
  for (Expr** tail : tails.slots())
    *tail = builder.assign(builder.read(localOf(*assign.place)), *tail);
  tails.retype(kUnit);
  assignment = *assign.value;
}

}  // namespace

void borrowLocals(Program& program, Layouts& layouts, Body& body) {
  Usage usage(program, body);
  const Aliases aliases(layouts, body, usage);
  const std::span<const Alias> all = aliases.all();

  // What is derived from a Borrowed local is borrowed too, so its source must last for them all.
  IdVector<LocalId, Time> neededUntil(body.locals.size());
  for (std::size_t i = all.size(); i-- > 0;) {
    Time& until = neededUntil[all[i].local];
    until = std::max(until, usage[all[i].local].heldUntil);
    Time& sourceUntil = neededUntil[localOf(*all[i].place)];
    if (aliases.isStable(all[i].local)) sourceUntil = std::max(sourceUntil, until);
  }

  const auto sourceLasts = [&](const Alias& alias) {
    if (body.locals[localOf(*alias.place)].storage == Storage::Borrowed) return true;
    const Region region = usage.regionOf(*alias.place);
    const Time until = neededUntil[alias.local];
    return !usage.changesBetween(region, usage[alias.local].definedAt, until) &&
           (body.locals[region.root].storage == Storage::Lent ||
            usage.isAliveAnyway(region.root, alias.local, until));
  };
  for (const Alias& alias : all) {
    if (aliases.isStable(alias.local) && sourceLasts(alias)) {
      body.locals[alias.local].storage = Storage::Borrowed;
    }
  }

  Builder builder(program, body);
  for (Expr* assignment : aliases.assignments()) {
    const LocalId local = localOf(*assignment->as<Assign>()->place);
    if (body.locals[local].storage == Storage::Borrowed) assignInTails(builder, *assignment);
  }
}

}  // namespace sprout::ir
