// Written `dyn` types.

#include <algorithm>

#include "frontend/ir/dyn_types.h"
#include "frontend/ir/predicates.h"
#include "frontend/sema/resolve/type_resolver.h"
#include "frontend/sema/traits/dyn_rules.h"

namespace sprout::sema {
namespace {

bool holdsType(const ir::TypeTable& types, ir::TypeId whole, ir::TypeId part,
               HashSet<ir::TypeId>& seen) {
  return whole == part ||
         (seen.insert(whole).second && std::ranges::any_of(types[whole].arguments, [&](auto each) {
            return holdsType(types, each, part, seen);
          }));
}

// The arguments of the `dyn` type that these bounds on `self` describe. Unset after an error.
std::optional<SmallVector<ir::TypeId>> argumentsOfDyn(Items& items, ir::Predicates bounds,
                                                      Span span) {
  const ir::Program& program = items.program;
  const ir::TraitRef trait = bounds.front();
  SmallVector<ir::TypeId> arguments(trait.arguments.subspan(1));
  for (const ir::Predicate& open : ir::openAssociatedTypes(program, trait.trait)) {
    const ir::Predicate wanted = substituteAsWritten(program.types, open, trait.arguments);
    const auto given = std::ranges::find_if(bounds, [&](const ir::Predicate& bound) {
      return bound.associated == wanted.associated && ir::TraitRef(bound) == ir::TraitRef(wanted);
    });
    if (given == bounds.end()) {
      const std::string_view name = items.text(program.associatedTypes[open.associated].name);
      items.diagnostics
          .report(Diag::TraitCannotBeDyn, span, "this `dyn` type must say what its `{}` is", name)
          .help("add `{} = …` to the trait's arguments", name);
      return std::nullopt;
    }
    arguments.add(given->value);
  }
  if (HashSet<ir::TypeId> seen;
      holdsType(program.types, program.types.tuple(arguments), trait.self(), seen)) {
    items.diagnostics
        .report(Diag::TraitCannotBeDyn, span, "in a `dyn` type, nothing can default to `Self`")
        .help("write out all of the trait's arguments and associated types");
    return std::nullopt;
  }
  return arguments;
}

}  // namespace

ir::TypeId TypeResolver::resolveDyn(const syntax::DynType& written, Span span) {
  // No program can write this type, so it can stand for `Self`.
  const ir::TypeId self = types_.lent(ir::kNever);
  const std::optional<ir::TraitRef> trait = resolveBoundTrait({written.trait, false}, self);
  if (!trait) return ir::kError;
  if (items_.unfinishedTraits.contains(trait->trait)) {
    items_.diagnostics.report(Diag::SupertraitCycle, span,
                              "the supertraits of `{0}` cannot mention `dyn {0}`",
                              items_.text(items_.program.traits[trait->trait].name));
    return ir::kError;
  }
  std::vector<ir::Predicate> bounds{{*trait}};
  resolveBindings(written.trait, *trait, bounds);
  const auto arguments = argumentsOfDyn(items_, bounds, span);
  if (!arguments) return ir::kError;

  const ir::TypeId type = types_.dyn(trait->trait, *arguments);
  if (items_.dynTypes.try_emplace(&written, type, scope_.module).second) {
    // The trait's members may not have their signatures yet, unless this is in a body.
    if (infer_) {
      checkDynTrait(items_.program, trait->trait, span, items_.diagnostics);
    } else {
      items_.demands.dynTraits.emplace_back(trait->trait, span);
    }
  }
  return use(type, span);
}

}  // namespace sprout::sema
