#include "frontend/sema/resolve/signatures.h"

#include <algorithm>

#include "frontend/base/support/small_vector.h"
#include "frontend/ir/layout/recursion.h"
#include "frontend/sema/resolve/habits.h"
#include "frontend/sema/resolve/numbered_variants.h"
#include "frontend/sema/resolve/type_resolver.h"
#include "frontend/sema/traits/coherence.h"

namespace sprout::sema {
namespace {

class SignatureResolver {
 public:
  explicit SignatureResolver(Items& items)
      : items_(items), program_(items.program), selfName_(program_.symbols.intern("Self")) {}

  void resolveSupertraits(ir::TraitId id);
  void resolveData(ir::DataId id);
  void resolveImpl(DeclaredImpl& declared);
  void resolveFunction(ir::FunctionId id);
  void resolveConstant(ir::ConstantId id);

 private:
  using TraitList = std::span<const ir::TraitId>;

  TraitList withBound(TraitList bounds, ir::TraitId trait);
  void addBounds(ir::TypeParameter& parameter, std::span<const syntax::Bound> written,
                 const Scope& scope);
  ir::Generics resolveGenerics(const syntax::Generics& written, const Scope& outer);
  ir::Variant resolveVariant(VariantId id, syntax::Name name, const syntax::Fields& fields,
                             const Scope& scope);
  void attachToTrait(DeclaredImpl& declared);
  // Returns whether it looks like a misspelling of a member that is unset in `given`.
  bool reportUnknownMember(const ir::Declaration& member, const ir::Trait& trait,
                           std::span<const ir::FunctionId> given);

  Items& items_;
  ir::Program& program_;
  Symbol selfName_;
  HashSet<ir::TraitId> startedTraits_;
  HashSet<ir::TraitId> unfinishedTraits_;
};

SignatureResolver::TraitList SignatureResolver::withBound(TraitList bounds, ir::TraitId trait) {
  SmallVector<ir::TraitId> all(bounds);
  const auto add = [&](ir::TraitId each) {
    if (std::ranges::find(all, each) == all.end()) all.add(each);
  };
  add(trait);
  for (const ir::TraitId inherited : program_.traits[trait].supertraits) add(inherited);
  return program_.arena.copy(all);
}

void SignatureResolver::addBounds(ir::TypeParameter& parameter,
                                  std::span<const syntax::Bound> written, const Scope& scope) {
  for (const syntax::Bound& bound : written) {
    const ir::TraitId trait = TypeResolver(items_, scope).resolveTrait(bound.trait);
    if (trait == program_.known(ir::KnownTrait::Copy)) {
      parameter.mayBeMoveOnly = bound.relaxed;
    } else if (trait && bound.relaxed) {
      items_.diagnostics.report(Diag::InvalidCopyBound, bound.trait.span,
                                "only `Copy` can be relaxed with `?`");
    } else if (trait) {
      parameter.bounds = withBound(parameter.bounds, trait);
    }
  }
}

void SignatureResolver::resolveSupertraits(ir::TraitId id) {
  ir::Trait& trait = program_.traits[id];
  if (!trait.supertraits.empty() || !startedTraits_.insert(id).second) return;
  unfinishedTraits_.insert(id);
  const Scope scope{trait.module};
  TraitList supertraits;
  for (const syntax::Bound& bound : items_.traitSyntax[id]->supertraits) {
    const ir::TraitId parent = TypeResolver(items_, scope).resolveTrait(bound.trait);
    if (!parent || parent == program_.known(ir::KnownTrait::Copy)) continue;
    if (unfinishedTraits_.contains(parent)) {
      items_.diagnostics.report(Diag::SupertraitCycle, bound.trait.span,
                                "the trait `{}` is its own supertrait", items_.text(trait.name));
      continue;
    }
    resolveSupertraits(parent);
    supertraits = withBound(supertraits, parent);
  }
  trait.supertraits = supertraits;
  unfinishedTraits_.erase(id);
}

ir::Generics SignatureResolver::resolveGenerics(const syntax::Generics& written,
                                                const Scope& outer) {
  if (written.parameters.empty() && written.predicates.empty()) return outer.generics;
  const auto generics =
      program_.arena.list<ir::TypeParameter>(outer.generics.size() + written.parameters.size());
  auto next = std::ranges::copy(outer.generics, generics.begin()).out;
  for (const syntax::TypeParameter& parameter : written.parameters) {
    const auto earlier =
        std::ranges::find(generics.begin(), next, parameter.name.symbol, &ir::TypeParameter::name);
    if (earlier != next)
      items_.names.reportDuplicate(earlier->name, earlier->span, parameter.name.span);
    *next = {parameter.name.symbol, parameter.name.span};
    addBounds(*next++, parameter.bounds, outer);
  }

  const Scope scope{outer.module, generics, outer.self};
  for (const syntax::WherePredicate& predicate : written.predicates) {
    const ir::Type subject =
        program_.types[TypeResolver(items_, scope).resolve(*predicate.subject)];
    if (subject.kind == ir::TypeKind::Parameter) {
      addBounds(generics[subject.index], predicate.bounds, scope);
    } else if (!subject.hasError) {
      items_.diagnostics.report(Diag::BoundOnConcreteType, predicate.subject->span,
                                "`where` can bound only a type parameter");
    }
  }
  return generics;
}

ir::Variant SignatureResolver::resolveVariant(VariantId id, syntax::Name name,
                                              const syntax::Fields& fields, const Scope& scope) {
  const auto resolved = program_.arena.list<ir::FieldDefinition>(fields.list.size());
  for (std::uint32_t index = 0; index < resolved.size(); ++index) {
    const syntax::Field& field = fields.list[index];
    const bool isPublic = program_.data[id.data].isEnum;
    resolved[index] = {
        field.name.symbol, field.name ? field.name.span : field.span,
        TypeResolver(items_, scope).resolve(*field.type),
        isPublic ? ir::ModuleId() : items_.names.visibleIn(field.visibility, scope.module)};
    if (!field.name) continue;
    if (const std::uint32_t first = items_.members.addField(id, field.name.symbol, index);
        first != index) {
      items_.names.reportDuplicate(field.name.symbol, resolved[first].span, field.name.span);
      items_.incompleteData.insert(id.data);
    }
  }
  const ir::FieldStyle style = fields.shape == syntax::FieldShape::Unit ? ir::FieldStyle::None
                               : fields.shape == syntax::FieldShape::Tuple
                                   ? ir::FieldStyle::Positional
                                   : ir::FieldStyle::Named;
  return {name.symbol, name.span, style, resolved};
}

void SignatureResolver::resolveData(ir::DataId id) {
  ir::Data& data = program_.data[id];
  const Scope scope{data.module, data.generics,
                    program_.types.data(id, program_.identityArguments(data.generics))};
  const syntax::Item& item = *items_.dataSyntax[id];
  if (const auto* written = item.as<syntax::StructItem>()) {
    data.variants =
        program_.arena.copy({resolveVariant({id, 0}, written->name, written->fields, scope)});
    return;
  }
  const auto written = item.as<syntax::EnumItem>()->variants;
  const auto variants = program_.arena.list<ir::Variant>(written.size());
  for (std::uint32_t index = 0; index < variants.size(); ++index) {
    variants[index] =
        resolveVariant({id, index}, written[index].name, written[index].fields, scope);
  }
  declareVariantNumbers(items_, data, written, variants);
  data.variants = variants;
}

void SignatureResolver::resolveImpl(DeclaredImpl& declared) {
  ir::Impl& impl = program_.impls[declared.id];
  impl.generics = resolveGenerics(declared.syntax->generics, {impl.module});
  const Scope scope{impl.module, impl.generics};
  TypeResolver resolver(items_, scope);
  impl.self = resolver.resolve(*declared.syntax->type);
  if (declared.syntax->trait != nullptr)
    impl.trait = resolver.resolveTrait(*declared.syntax->trait);

  if (program_.types.kind(impl.self) == ir::TypeKind::Error ||
      (declared.syntax->trait != nullptr && !impl.trait)) {
    declared.isDamaged = true;
    for (const ir::FunctionId function : declared.functions)
      items_.lostMembers.insert(program_.functions[function].name);
  } else if (impl.trait) {
    attachToTrait(declared);
    items_.addTraitImpl(declared.id);
  } else {
    impl.members = program_.arena.copy(declared.functions);
    for (const ir::FunctionId function : declared.functions) {
      items_.members.addInherent(program_.functions[function].name, {declared.id, function});
    }
    for (const ir::ConstantId constant : declared.constants) {
      items_.members.addInherent(program_.constants[constant].name, {declared.id, constant});
    }
  }
}

void SignatureResolver::attachToTrait(DeclaredImpl& declared) {
  ir::Impl& impl = program_.impls[declared.id];
  const ir::Trait& trait = program_.traits[impl.trait];
  const auto members = program_.arena.list<ir::FunctionId>(trait.members.size());
  std::vector<const ir::Function*> unknown;
  for (const ir::FunctionId id : declared.functions) {
    const ir::Function& function = program_.functions[id];
    const auto declaration = std::ranges::find_if(trait.members, [&](ir::FunctionId member) {
      const ir::Function& candidate = program_.functions[member];
      return candidate.name == function.name &&
             (candidate.visibleIn == trait.visibleIn || items_.isStandard(impl.module));
    });
    if (declaration != trait.members.end()) {
      members[declaration - trait.members.begin()] = id;
    } else {
      unknown.push_back(&function);
    }
  }
  for (const ir::Function* function : unknown) {
    if (!items_.lostMembers.insert(function->name).second) continue;
    // If it is a misspelling, the member that it stands for is not missing as well.
    if (reportUnknownMember(*function, trait, members)) declared.isDamaged = true;
  }
  for (const ir::ConstantId constant : declared.constants)
    reportUnknownMember(program_.constants[constant], trait, {});
  impl.members = members;
}

bool SignatureResolver::reportUnknownMember(const ir::Declaration& member, const ir::Trait& trait,
                                            std::span<const ir::FunctionId> given) {
  const std::string_view name = items_.text(member.name);
  Diagnostic& error = items_.diagnostics.report(Diag::NotATraitMember, member.span,
                                                "`{}` is not a member of the trait `{}`", name,
                                                items_.text(trait.name));
  std::vector<std::string_view> names;
  for (std::size_t index = 0; index < given.size(); ++index) {
    const ir::Function& function = program_.functions[trait.members[index]];
    if (!given[index] && function.visibleIn == trait.visibleIn)
      names.push_back(items_.text(function.name));
  }
  if (suggestSpelling(error, member.span, name, names)) return true;
  error.help("move it to an `impl` without a trait");
  return false;
}

void SignatureResolver::resolveFunction(ir::FunctionId id) {
  ir::Function& function = program_.functions[id];
  const syntax::FunctionItem& written = *items_.functionSyntax[id];
  if (function.impl) function.generics = program_.impls[function.impl].generics;
  if (function.trait) {
    function.generics = program_.arena.copy(
        {ir::TypeParameter{selfName_, function.span, withBound({}, function.trait)}});
  }
  function.generics = resolveGenerics(written.generics, items_.scopeOf(function));

  const Scope scope = items_.scopeOf(function);
  TypeResolver resolver(items_, scope);
  SmallVector<ir::Parameter> parameters;
  if (function.hasReceiver) {
    if (!scope.self) {
      items_.diagnostics.report(Diag::ReceiverOutsideImpl, written.receiver.name.span,
                                "only a function in an `impl` or a trait can take `self`");
    }
    parameters.add({scope.self ? scope.self : ir::kError,
                    written.receiver.kind == syntax::ReceiverKind::ByMut});
  }
  for (const syntax::Parameter& parameter : written.parameters) {
    parameters.add({resolver.resolve(*parameter.type), parameter.byMut});
  }
  function.parameters = program_.arena.copy(parameters);
  function.result = resolver.resolveResult(written.result);

  if (function.kind == ir::FunctionKind::Required && !function.trait && !written.brokenSignature) {
    items_.diagnostics
        .report(Diag::MissingBody, function.span, "the function `{}` has no body",
                items_.text(function.name))
        .note("only a trait may leave a body out");
  }
}

void SignatureResolver::resolveConstant(ir::ConstantId id) {
  ir::Constant& constant = program_.constants[id];
  const Scope scope = items_.scopeOf(constant);
  constant.type = TypeResolver(items_, scope).resolve(*items_.constantSyntax[id]->type);
}

}  // namespace

void resolveSignatures(Items& items, Declared& declared) {
  items.names.resolveImports();
  SignatureResolver resolver(items);
  const Scope nowhere;
  for (const AliasId alias : declared.aliases) TypeResolver(items, nowhere).expand(alias);
  for (const ir::TraitId trait : declared.traits) resolver.resolveSupertraits(trait);
  for (const ir::DataId data : declared.data) resolver.resolveData(data);
  for (DeclaredImpl& impl : declared.impls) resolver.resolveImpl(impl);
  for (const ir::FunctionId function : declared.functions) resolver.resolveFunction(function);
  for (const ir::ConstantId constant : declared.constants) resolver.resolveConstant(constant);
}

void checkDefinitions(Items& items, const Declared& declared, std::vector<ir::ImplId> earlier) {
  ir::checkRecursion(items.program, declared.data, items.diagnostics);
  std::vector<ir::ImplId> impls = std::move(earlier);
  for (const DeclaredImpl& impl : declared.impls) {
    if (!impl.isDamaged) impls.push_back(impl.id);
  }
  const ParameterNames names = [&](ir::FunctionId id, std::size_t position) -> Symbol {
    const syntax::FunctionItem* written = items.functionSyntax.grownTo(id);
    if (written == nullptr) return {};
    const auto* name = written->parameters[position].pattern->as<syntax::NamePattern>();
    return name != nullptr ? name->name.symbol : Symbol();
  };
  checkImpls(items.program, items.solver, impls, items.diagnostics, names);
}

}  // namespace sprout::sema
