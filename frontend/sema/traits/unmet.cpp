#include "frontend/sema/traits/unmet.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "frontend/ir/dyn_types.h"
#include "frontend/ir/predicates.h"
#include "frontend/sema/traits/derive.h"
#include "frontend/sema/traits/dyn_rules.h"

namespace sprout::sema {
namespace {

// Lists the arguments at which the type does have the trait.
void noteOtherImpls(Diagnostic& error, const ir::Program& program, TraitSolver& solver,
                    ir::TraitRef lack) {
  constexpr std::size_t kMostListed = 6;
  SmallVector<ir::TypeId> arguments(lack.arguments);
  std::fill(arguments.begin() + 1, arguments.end(), ir::kError);
  ImplIndex::Candidates impls =
      solver.impls().mayMatch(lack.trait.index, program.types.tuple(arguments));
  std::ranges::sort(impls);
  std::vector<std::string> names;
  for (const ir::ImplId id : impls) {
    if (isFallback(program, program.impls[id])) continue;
    names.push_back(names.size() == kMostListed
                        ? "…"
                        : '`' + boundName(program, {program.impls[id].traitRef()}) + '`');
    if (names.size() > kMostListed) break;
  }
  if (names.empty()) return;
  error.note("`{}` implements {}", typeName(program, lack.self()), fmt::join(names, ", "));
}

void explainLackOfDyn(Diagnostic& error, const ir::Program& program, ir::TraitRef lack) {
  if (!isBuiltIntoDyn(program, lack)) {
    error.note(
        "a `dyn` has only its trait, the supertraits, and the impls that are written for it");
  } else if (const ir::FunctionId id = memberMissingFromDyn(program, lack.trait)) {
    error.label(program.functions[id].span, "a `dyn` lacks this member, which has no default body");
  }
}

}  // namespace

std::string adviceToAddBound(std::string_view type, std::string_view trait) {
  if (type == "Self") return fmt::format("make `{}` a supertrait of this trait", trait);
  if (type.starts_with("impl ")) return fmt::format("write `{} + {}`", type, trait);
  const bool isParameter = type.find_first_of(":<[(") == std::string_view::npos;
  return fmt::format("add the bound `{}{}: {}`", isParameter ? "" : "where ", type, trait);
}

std::string describeLack(const ir::Program& program, const ir::Predicate& lack) {
  const std::string self = typeName(program, lack.self());
  if (!lack.associated)
    return fmt::format("`{}` does not implement `{}`", self, boundName(program, lack));
  const ir::TypeId written = program.types.projection(lack.associated, lack.arguments);
  const ir::TypeId found = program.types.normalise(written);
  return fmt::format(
      "the `{}` of `{}` {}", program.symbols.text(program.associatedTypes[lack.associated].name),
      self, found == written ? "may be any type" : "is `" + typeName(program, found) + '`');
}

void explainLack(Diagnostic& error, const ir::Program& program, TraitSolver& solver,
                 const ir::Predicate& goal) {
  const ir::Predicate lack = solver.explain(goal);
  if (lack != goal) {
    error.note("that is because {}{}", describeLack(program, lack),
               lack.associated ? ", not `" + typeName(program, lack.value) + '`' : "");
  }
  const ir::Type self = program.types[lack.self()];
  const ir::Trait& trait = program.traits[lack.trait];
  const std::string bound = boundName(program, lack);
  if (!lack.associated && lack.arguments.size() > 1) noteOtherImpls(error, program, solver, lack);
  const bool isGeneric = program.types[headerOf(program.types, lack)].hasParameter;
  if (ir::isAbstract(self.kind) || (isGeneric && ir::isScalar(self.kind))) {
    error.help("{}", adviceToAddBound(typeName(program, lack.self()), bound));
  } else if (self.kind == ir::TypeKind::Dyn && !lack.associated) {
    explainLackOfDyn(error, program, lack);
  } else if (self.kind == ir::TypeKind::Data && canSeal(program, lack.trait) &&
             solver.isSealed(program.data[self.data()])) {
    error.note("a type with a private field derives `{}` only in its own package", bound)
        .help("that package can offer it with `impl {} for {} {{}}`", bound,
              program.symbols.text(program.data[self.data()].name));
  } else if (self.kind == ir::TypeKind::Data && program.data[self.data()].isEnum &&
             lack.trait == program.known(ir::KnownTrait::Default) &&
             !program.modules[program.data[self.data()].module].isStandard) {
    error.help("write `#[default]` before a variant without fields");
  } else if (self.kind == ir::TypeKind::Data && !lack.associated && !trait.members.empty() &&
             !program.modules[program.data[self.data()].module].isStandard) {
    error.help("implement `{}` for `{}` where one of the two is defined", bound,
               program.symbols.text(program.data[self.data()].name));
  } else if (ir::isInteger(self.kind) && lack.trait == program.known(ir::KnownTrait::Neg)) {
    error.note("an unsigned number cannot be negated");
  }
}

void reportUnmet(Diagnostics& diagnostics, const ir::Program& program, TraitSolver& solver,
                 const ir::Predicate& goal, Span span, std::string_view user) {
  const std::string bound = boundName(program, goal);
  Diagnostic& error =
      goal.associated ? diagnostics.report(Diag::MismatchedTypes, span, "`{}` needs `{}`, but {}",
                                           user, bound, describeLack(program, goal))
                      : diagnostics.report(Diag::MissingTrait, span,
                                           "`{}` needs `{}`, which `{}` does not implement", user,
                                           bound, typeName(program, goal.self()));
  explainLack(error, program, solver, goal);
}

}  // namespace sprout::sema
