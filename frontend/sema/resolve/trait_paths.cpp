// Paths that name a trait or one of its associated types.

#include <algorithm>

#include "frontend/ir/predicates.h"
#include "frontend/sema/resolve/generics.h"
#include "frontend/sema/resolve/habits.h"
#include "frontend/sema/resolve/type_resolver.h"
#include "frontend/sema/traits/unmet.h"

namespace sprout::sema {

ir::TraitId TypeResolver::resolveTrait(const syntax::Path& path) {
  if (path.qualified == nullptr) {
    const auto [meaning, length] =
        items_.names.resolvePrefix(scope_, Namespace::Types, path.segments);
    if (meaning == Meaning()) return {};
    if (length == path.segments.size()) {
      if (const auto* trait = std::get_if<ir::TraitId>(&meaning)) return *trait;
      items_.diagnostics.report(Diag::WrongKindOfName, path.span,
                                "expected a trait, but `{}` is {}",
                                items_.text(path.segments.back().name.symbol), describe(meaning));
      return {};
    }
  }
  items_.diagnostics.report(Diag::UnknownName, path.span, "cannot find the trait `{}`",
                            items_.program.sources.text(path.span));
  return {};
}

std::optional<ir::TraitRef> TypeResolver::resolveTrait(const syntax::Path& path, ir::TypeId self,
                                                       Omitted omitted) {
  const ir::TraitId id = resolveTrait(path);
  if (!id) return std::nullopt;
  rejectBindings(path.segments.back());
  return applyTrait(id, path.segments.back(), self, omitted);
}

ir::TraitRef TypeResolver::applyTrait(ir::TraitId id, const syntax::PathSegment& segment,
                                      ir::TypeId self, Omitted omitted) {
  resolveTraitHeader(items_, id);
  const ir::Generics own = items_.program.traits[id].generics.subspan(1);
  const std::size_t written = segment.arguments.size();
  const bool isInferred = written == 0 && omitted == Omitted::Inferred;
  const bool hasDefaults =
      written <= own.size() &&
      std::ranges::all_of(own.subspan(written), [](auto& each) { return bool(each.defaultType); });
  const std::size_t count = hasDefaults && !isInferred ? written : own.size();

  SmallVector<ir::TypeId> all;
  all.add(self);
  const syntax::PathSegment unbound{segment.kind, segment.name, segment.arguments};
  for (const ir::TypeId argument : arguments(unbound, count, isInferred)) all.add(argument);
  for (const ir::TypeParameter& parameter : own.subspan(count)) {
    HashMap<ir::TypeId, ir::TypeId> used;
    const ir::TypeId type = types_.substituteAsWritten(parameter.defaultType, all);
    all.add(use_ ? useParts(type, segment.name.span, used) : type);
  }
  return {id, types_.list(all)};
}

std::optional<ir::TraitRef> TypeResolver::resolveBoundTrait(const syntax::Bound& bound,
                                                            ir::TypeId self) {
  const ir::TraitId id = resolveTrait(bound.trait);
  if (!id) return std::nullopt;
  if (!bound.relaxed || id == items_.program.known(ir::KnownTrait::Copy))
    return applyTrait(id, bound.trait.segments.back(), self, Omitted::Default);
  if (id != items_.program.known(ir::KnownTrait::Sized)) {
    items_.diagnostics.report(Diag::InvalidCopyBound, bound.trait.span,
                              "only `Copy` can be relaxed with `?`");
  }
  return std::nullopt;
}

void TypeResolver::resolveBound(const syntax::Bound& bound, ir::TypeId self,
                                std::vector<ir::Predicate>& out) {
  const std::optional<ir::TraitRef> trait = resolveBoundTrait(bound, self);
  if (!trait || trait->trait == items_.program.known(ir::KnownTrait::Copy)) return;
  out.push_back({*trait});
  resolveBindings(bound.trait, *trait, out);
}

void TypeResolver::resolveBindings(const syntax::Path& path, ir::TraitRef trait,
                                   std::vector<ir::Predicate>& out) {
  const std::span<const syntax::TypeBinding> bindings = path.segments.back().bindings;
  const auto firstNamed = [&](Symbol name) {
    return std::ranges::find(bindings, name, [](const auto& each) { return each.name.symbol; });
  };
  const ir::Predicate bound{trait};
  for (const syntax::TypeBinding& binding : bindings) {
    const ir::TypeId value = resolve(*binding.type);
    const auto found = findAssociated({&bound, 1}, trait.self(), binding.name.symbol);
    if (const auto first = firstNamed(binding.name.symbol); &*first != &binding) {
      items_.names.reportDuplicate(binding.name.symbol, first->name.span, binding.name.span);
    } else if (found.empty()) {
      reportUnknownAssociated(trait, binding.name);
    } else if (const auto chosen = chooseAssociated(found, binding.name)) {
      out.push_back({*chosen, chosen->associated, value});
    }
  }
  for (const ir::AssociatedTypeId id : items_.program.traits[trait.trait].associatedTypes) {
    const ir::AssociatedType& member = items_.program.associatedTypes[id];
    if (member.value && firstNamed(member.name) == bindings.end())
      out.push_back({trait, id, types_.substituteAsWritten(member.value, trait.arguments)});
  }
}

std::vector<ir::Predicate> TypeResolver::findAssociated(ir::Predicates predicates, ir::TypeId owner,
                                                        Symbol name) const {
  const ir::Program& program = items_.program;
  std::vector<ir::Predicate> found;
  for (const ir::Predicate& bound : withSuperBounds(program, predicates)) {
    if (bound.associated || bound.self() != owner) continue;
    for (const ir::AssociatedTypeId id : program.traits[bound.trait].associatedTypes) {
      if (program.associatedTypes[id].name == name) found.push_back({bound, id});
    }
  }
  return found;
}

std::optional<ir::Predicate> TypeResolver::chooseAssociated(const std::vector<ir::Predicate>& found,
                                                            syntax::Name name) {
  if (found.size() == 1) return found.front();
  const ir::Program& program = items_.program;
  const std::string owner = ir::typeName(program, found.front().self());
  Diagnostic& error =
      items_.diagnostics.report(Diag::AmbiguousMember, name.span, "`{}` has more than one `{}`",
                                owner, items_.text(name.symbol));
  for (const ir::Predicate& each : found) {
    error.help("write `<{} as {}>::{}`", owner, boundName(program, {ir::TraitRef(each)}),
               items_.text(name.symbol));
  }
  return std::nullopt;
}

ir::TypeId TypeResolver::project(const std::vector<ir::Predicate>& found,
                                 const syntax::PathSegment& segment) {
  arguments(segment, 0, true);
  const std::optional<ir::Predicate> chosen = chooseAssociated(found, segment.name);
  if (!chosen) return ir::kError;
  return use(types_.projection(chosen->associated, chosen->arguments), segment.name.span);
}

ir::TypeId TypeResolver::resolveAssociated(ir::TraitRef trait, const syntax::PathSegment& segment) {
  const ir::Predicate bound{trait};
  const auto found = findAssociated({&bound, 1}, trait.self(), segment.name.symbol);
  if (!found.empty()) return project(found, segment);
  reportUnknownAssociated(trait, segment.name);
  return ir::kError;
}

ir::TypeId TypeResolver::resolveAssociated(ir::TypeId owner, const syntax::PathSegment& segment,
                                           bool isWrittenSelf) {
  if (types_[owner].hasError) return ir::kError;
  const ir::Program& program = items_.program;
  std::vector<ir::Predicate> found;
  if (isWrittenSelf && scope_.impl && program.impls[scope_.impl].trait && owner == scope_.self) {
    const ir::Predicate implemented =
        substituteAsWritten(types_, {program.impls[scope_.impl].traitRef()},
                            program.identityArguments(scope_.generics));
    found = findAssociated({&implemented, 1}, owner, segment.name.symbol);
  }
  if (found.empty()) {
    std::vector<ir::Predicate> bounds = ownBounds(program, owner);
    std::ranges::copy(program.predicatesOf(scope_.generics), std::back_inserter(bounds));
    found = findAssociated(bounds, owner, segment.name.symbol);
  }
  if (!found.empty()) return project(found, segment);
  reportUnknownAssociated(owner, segment.name);
  return ir::kError;
}

void TypeResolver::reportUnknownAssociated(ir::TraitRef trait, syntax::Name name) {
  if (items_.lostMembers.contains(name.symbol)) return;
  const ir::Trait& declared = items_.program.traits[trait.trait];
  std::vector<std::string_view> names;
  for (const ir::AssociatedTypeId id : declared.associatedTypes)
    names.push_back(items_.text(items_.program.associatedTypes[id].name));
  const std::string_view text = items_.text(name.symbol);
  suggestSpelling(items_.diagnostics.report(Diag::UnknownName, name.span,
                                            "the trait `{}` has no associated type `{}`",
                                            items_.text(declared.name), text),
                  name.span, text, names);
}

void TypeResolver::reportUnknownAssociated(ir::TypeId owner, syntax::Name name) {
  if (items_.lostMembers.contains(name.symbol)) return;
  const ir::Program& program = items_.program;
  const std::string type = ir::typeName(program, owner);
  const std::string_view text = items_.text(name.symbol);
  Diagnostic& error = items_.diagnostics.report(Diag::UnknownName, name.span,
                                                "cannot find the type `{}` in `{}`", text, type);
  // The program's own traits come last in the table, and are the likelier.
  ir::TraitId likely;
  for (const ir::AssociatedType& member : program.associatedTypes) {
    if (member.name == name.symbol) likely = member.trait;
  }
  if (!likely) return;
  const std::string_view trait = items_.text(program.traits[likely].name);
  if (ir::isAbstract(types_.kind(owner))) {
    error.help("{}", adviceToAddBound(type, trait));
  } else {
    error.help("name its trait: `<{} as {}>::{}`", type, trait, text);
  }
}

void TypeResolver::rejectBindings(const syntax::PathSegment& segment) {
  if (segment.bindings.empty()) return;
  const syntax::Name name = segment.bindings.front().name;
  items_.diagnostics
      .report(Diag::InvalidAssociatedType, name.span, "`{} = …` can stand only in a bound",
              items_.text(name.symbol))
      .help("an impl gives an associated type as a member: `type {} = …;`",
            items_.text(name.symbol));
}

}  // namespace sprout::sema
