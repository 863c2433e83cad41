#include "frontend/sema/traits/dyn_rules.h"

#include <algorithm>
#include <string_view>

#include "frontend/ir/dyn_types.h"
#include "frontend/ir/predicates.h"

namespace sprout::sema {
namespace {

std::string_view describeObstacle(ir::DynObstacle obstacle) {
  switch (obstacle) {
    case ir::DynObstacle::Constant: return "is a constant";
    case ir::DynObstacle::NoReceiver: return "takes no `self`";
    case ir::DynObstacle::Generic: return "is generic";
    case ir::DynObstacle::Bounded: return "has bounds that the trait lacks";
    case ir::DynObstacle::MentionsSelf: return "mentions `Self` other than as its receiver";
    case ir::DynObstacle::None: break;
  }
  return {};
}

// The first such member of the trait or of a supertrait.
template <class Test>
ir::FunctionId findMemberWhere(const ir::Program& program, ir::TraitId trait, const Test& test) {
  const auto members = program.traits[trait].members;
  if (const auto found = std::ranges::find_if(members, test); found != members.end()) return *found;
  for (const ir::TraitId inherited : program.traits[trait].supertraits) {
    const auto theirs = program.traits[inherited].members;
    if (const auto found = std::ranges::find_if(theirs, test); found != theirs.end()) return *found;
  }
  return {};
}

void reportObstacle(const ir::Program& program, ir::TraitId trait, ir::FunctionId id, Span use,
                    Diagnostics& diagnostics) {
  const auto nameOf = [&](const ir::Declaration& item) { return program.symbols.text(item.name); };
  const ir::Function& member = program.functions[id];
  Diagnostic& error =
      diagnostics.report(Diag::TraitCannotBeDyn, use, "`{}` cannot be `dyn`, as `{}` {}",
                         nameOf(program.traits[trait]), nameOf(member),
                         describeObstacle(ir::dynObstacleOf(program, id)));
  if (member.trait != trait)
    error.note("it is a member of the supertrait `{}`", nameOf(program.traits[member.trait]));
  if (program.modules[member.module].isStandard) return;
  error.label(member.span, "declared here")
      .help("{}", member.isConstant ? "make it a method that takes `self`"
                                    : "add `where Self: Sized` to it, if no `dyn` needs it");
}

}  // namespace

void checkDynTrait(const ir::Program& program, ir::TraitId trait, Span use,
                   Diagnostics& diagnostics) {
  const ir::FunctionId obstacle = findMemberWhere(program, trait, [&](ir::FunctionId member) {
    return !ir::isDispatched(program, member) && !ir::isExemptFromDyn(program, member);
  });
  if (obstacle) return reportObstacle(program, trait, obstacle, use, diagnostics);

  const auto hasSelf = [&](ir::TypeId type) { return ir::mentionsSelf(program, trait, type); };
  for (const ir::Predicate& bound : ir::traitWithSuperBounds(program, trait)) {
    if (std::ranges::any_of(bound.arguments.subspan(1), hasSelf) ||
        (bound.associated && hasSelf(bound.value))) {
      diagnostics.report(Diag::TraitCannotBeDyn, use,
                         "`{}` cannot be `dyn`, as its supertrait `{}` is given `Self`",
                         program.symbols.text(program.traits[trait].name),
                         program.symbols.text(program.traits[bound.trait].name));
      return;
    }
  }
}

std::vector<ir::Predicate> demandsOfDyn(const ir::Program& program, ir::TypeId dyn) {
  std::vector<ir::Predicate> demands;
  for (const ir::Predicate& bound : ir::dynBounds(program, dyn, dyn)) {
    // A trait's first predicate is that `Self` has it.
    const ir::Predicates asked =
        bound.associated ? program.associatedTypes[bound.associated].bounds
                         : program.predicatesOf(program.traits[bound.trait].generics).subspan(1);
    for (const ir::Predicate& each : asked)
      demands.push_back(substituteAsWritten(program.types, each, bound.arguments));
  }
  return demands;
}

ir::FunctionId memberMissingFromDyn(const ir::Program& program, ir::TraitId trait) {
  return findMemberWhere(program, trait, [&](ir::FunctionId member) {
    return program.functions[member].kind == ir::FunctionKind::Required &&
           ir::isExemptFromDyn(program, member);
  });
}

bool isCalledThroughTable(const ir::Program& program, ir::TypeId self, ir::FunctionId member) {
  const ir::TraitId trait = program.functions[member].trait;
  return trait && program.types.kind(self) == ir::TypeKind::Dyn &&
         ir::hasBound(program, self, trait) && ir::isDispatched(program, member);
}

}  // namespace sprout::sema
