// The conversions that a program does not spell out: to a `dyn` type, and of the error in a `?`.
#include <algorithm>
#include <array>

#include "frontend/ir/dyn_types.h"
#include "frontend/ir/predicates.h"
#include "frontend/sema/check/body_checker.h"
#include "frontend/sema/traits/dyn_rules.h"

namespace sprout::sema {

using ir::TypeId;

bool BodyChecker::convertsToDyn(TypeId found, TypeId expected) {
  if (!isDyn(expected)) return false;
  found = unifier_.outermost(found);
  const ir::Type source = types_[found];
  if (source.kind == ir::TypeKind::Dyn) {
    return source.dynTrait() != types_[unifier_.outermost(expected)].dynTrait();
  }
  return found != ir::kNever && !source.hasError && !unifier_.isUnknown(found, Unknown::Any);
}

TypeId BodyChecker::requireDyn(TypeId source, TypeId dyn, Span span) {
  dyn = unifier_.resolve(dyn);
  const std::string_view user = program_.arena.text(ir::typeName(program_, dyn));
  for (const ir::Predicate& bound : ir::dynBounds(program_, dyn, source)) {
    if (!adoptBoundOfPartialDyn(bound)) obligations_.require(bound, span, user);
  }
  return dyn;
}

bool BodyChecker::adoptBoundOfPartialDyn(const ir::Predicate& wanted) {
  if (!isDyn(wanted.self()) || !memberMissingFromDyn(program_, wanted.trait)) return false;
  const auto adopts = [&](ir::TraitRef own) {
    if (own.trait != wanted.trait || !obligations_.search().adopt(own, wanted)) return false;
    return !wanted.associated ||
           unifier_.unify(wanted.value,
                          types_.normalise(types_.projection(wanted.associated, own.arguments)));
  };
  return std::ranges::any_of(items_.solver.boundsInForce({}, unifier_.resolve(wanted.self())),
                             adopts);
}

bool BodyChecker::convertError(const Expr& attempt, TypeId from, TypeId to, Span mark) {
  const ir::TypeList arguments = unifier_.resolve(types_.list(std::array{to, from}));
  const ir::Predicate bound{{program_.known(ir::KnownTrait::From), arguments}};
  const bool hasFrom =
      items_.solver.prove(bound) == Proof::Holds || !obligations_.search().find(bound).empty();
  ir::FunctionId conversion = program_.traits[bound.trait].members.front();
  if (hasFrom) {
    obligations_.require(bound, mark, "?");
  } else if (isDyn(to)) {
    requireDyn(from, to, mark);
    conversion = program_.known(ir::KnownFunction::ToDyn);
  } else {
    return false;
  }
  typing_.exprs[attempt.id].resolution = ir::Instance{conversion, arguments};
  return true;
}

TypeId BodyChecker::checkLent(const Expr& place, TypeId expected) {
  return isDyn(expected) ? coerce(check(place), expected, place.span) : check(place, expected);
}

}  // namespace sprout::sema
