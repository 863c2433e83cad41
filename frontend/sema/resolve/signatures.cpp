#include "frontend/sema/resolve/signatures.h"

#include <algorithm>
#include <utility>

#include "frontend/base/support/small_vector.h"
#include "frontend/ir/layout/recursion.h"
#include "frontend/ir/predicates.h"
#include "frontend/sema/resolve/generics.h"
#include "frontend/sema/resolve/habits.h"
#include "frontend/sema/resolve/numbered_variants.h"
#include "frontend/sema/resolve/type_resolver.h"
#include "frontend/sema/traits/coherence.h"
#include "frontend/sema/traits/derive.h"
#include "frontend/sema/traits/dyn_rules.h"
#include "frontend/sema/traits/unmet.h"

namespace sprout::sema {
namespace {

class SignatureResolver {
 public:
  explicit SignatureResolver(Items& items) : items_(items), program_(items.program) {}

  void resolveData(ir::DataId id);
  void resolveImpl(DeclaredImpl& declared);
  void resolveFunction(ir::FunctionId id);
  void resolveConstant(ir::ConstantId id);

 private:
  ir::Variant resolveVariant(VariantId id, syntax::Name name, const syntax::Fields& fields,
                             const Scope& scope);
  void resolveHeader(const DeclaredImpl& declared);
  void attachToTrait(DeclaredImpl& declared);
  void resolveAssociatedTypes(DeclaredImpl& declared);
  // Returns whether it looks like a misspelling of a member that is unset in `given`.
  bool reportUnknownMember(const ir::Declaration& member, const ir::Trait& trait,
                           std::span<const ir::FunctionId> given);

  Items& items_;
  ir::Program& program_;
};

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
    items_.addComment(field.name.span, field.doc);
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
    resolveBounds(items_, written->generics, scope);
    data.variants =
        program_.arena.copy({resolveVariant({id, 0}, written->name, written->fields, scope)});
    return;
  }
  resolveBounds(items_, item.as<syntax::EnumItem>()->generics, scope);
  const auto written = item.as<syntax::EnumItem>()->variants;
  const auto variants = program_.arena.list<ir::Variant>(written.size());
  for (std::uint32_t index = 0; index < variants.size(); ++index) {
    variants[index] =
        resolveVariant({id, index}, written[index].name, written[index].fields, scope);
    variants[index].isDefault = static_cast<bool>(written[index].defaultMark);
  }
  declareVariantNumbers(items_, data, written, variants);
  data.variants = variants;
}

void SignatureResolver::resolveHeader(const DeclaredImpl& declared) {
  ir::Impl& impl = program_.impls[declared.id];
  impl.generics = declareGenerics(items_, declared.syntax->generics, {});
  Scope scope{impl.module, impl.generics};
  impl.self = scope.self = TypeResolver(items_, scope).resolve(*declared.syntax->type);
  resolveBounds(items_, declared.syntax->generics, scope);
  ir::TypeId header = impl.self;
  if (declared.syntax->trait != nullptr) {
    if (const auto trait =
            TypeResolver(items_, scope).resolveTrait(*declared.syntax->trait, impl.self)) {
      impl.trait = trait->trait;
      impl.arguments = trait->arguments;
      header = headerOf(program_.types, *trait);
    }
  }
  if (!program_.types[header].hasProjection) return;
  items_.diagnostics
      .report(Diag::InvalidAssociatedType, impl.span, "an impl cannot be for an associated type")
      .help("write the type itself, or a parameter that a bound such as `Item = T` decides");
  impl.self = ir::kError;
}

void SignatureResolver::resolveImpl(DeclaredImpl& declared) {
  ir::Impl& impl = program_.impls[declared.id];
  resolveHeader(declared);
  if (program_.types.kind(impl.self) == ir::TypeKind::Error ||
      (declared.syntax->trait != nullptr && !impl.trait)) {
    declared.isDamaged = true;
    for (const ir::FunctionId function : declared.functions)
      items_.lostMembers.insert(program_.functions[function].name);
  } else if (impl.trait) {
    attachToTrait(declared);
    resolveAssociatedTypes(declared);
    items_.addTraitImpl(declared.id);
  } else {
    for (const syntax::AliasItem* type : declared.types) {
      items_.lostMembers.insert(type->name.symbol);
      items_.diagnostics
          .report(Diag::InvalidAssociatedType, type->name.span,
                  "only an impl of a trait has associated types")
          .help("declare an alias outside the `impl`");
    }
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
  impl.members = members;
  impl.isDerived = declared.functions.empty() && canSeal(program_, impl.trait) &&
                   program_.types.kind(impl.self) == ir::TypeKind::Data;
}

void SignatureResolver::resolveAssociatedTypes(DeclaredImpl& declared) {
  ir::Impl& impl = program_.impls[declared.id];
  const auto members = program_.traits[impl.trait].associatedTypes;
  const auto values = program_.arena.list<ir::TypeId>(members.size());
  const Scope scope = items_.scopeOf(declared.id);
  for (const syntax::AliasItem* written : declared.types) {
    const auto member = std::ranges::find(
        members, written->name.symbol, [&](auto id) { return program_.associatedTypes[id].name; });
    if (member != members.end()) {
      values[member - members.begin()] = TypeResolver(items_, scope).resolve(*written->type);
    } else if (items_.lostMembers.insert(written->name.symbol).second) {
      items_.diagnostics.report(Diag::NotATraitMember, written->name.span,
                                "`{}` is not an associated type of the trait `{}`",
                                items_.text(written->name.symbol),
                                items_.text(program_.traits[impl.trait].name));
      declared.isDamaged = true;
    }
  }
  for (std::size_t index = 0; index < members.size(); ++index) {
    const ir::AssociatedType& member = program_.associatedTypes[members[index]];
    if (values[index]) continue;
    values[index] = member.value ? program_.types.substituteAsWritten(member.value, impl.arguments)
                                 : ir::kError;
    if (member.value || declared.isDamaged) continue;
    Diagnostic& error = items_.diagnostics.report(
        Diag::MissingMember, impl.span, "this impl of `{}` for `{}` is missing `{}`",
        boundName(program_, {impl.traitRef()}), ir::typeName(program_, impl.self),
        items_.text(member.name));
    if (!items_.isStandard(member.module)) error.label(member.span, "required by the trait here");
    error.help("add `type {} = …;`", items_.text(member.name));
  }
  impl.associatedTypes = values;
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
  if (function.trait) function.generics = program_.traits[function.trait].generics;
  function.generics = declareGenerics(items_, written.generics, function.generics);

  const Scope scope = items_.scopeOf(function);
  resolveBounds(items_, written.generics, scope);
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
  SmallVector<Symbol> names;
  for (const syntax::Parameter& parameter : written.parameters) {
    parameters.add({resolver.resolve(*parameter.type), parameter.byMut});
    const auto* name = parameter.pattern->as<syntax::NamePattern>();
    names.add(name != nullptr ? name->name.symbol : program_.symbols.intern("_"));
  }
  function.parameterNames = program_.arena.copy(names);
  function.parameters = program_.arena.copy(parameters);
  function.result = resolver.resolveResultOf(id, written.result);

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

void normaliseSignature(ir::Program& program, ir::Function& function) {
  const auto isNormal = [&](ir::Parameter each) { return !program.types[each.type].hasProjection; };
  if (!std::ranges::all_of(function.parameters, isNormal)) {
    const std::span<ir::Parameter> parameters = program.arena.copy(function.parameters);
    for (ir::Parameter& each : parameters) each.type = program.types.normalise(each.type);
    function.parameters = parameters;
  }
  function.result = program.types.normalise(function.result);
  if (program.types[function.result].hasOpaque) function.declaredResult = function.result;
}

void checkDemands(Items& items, const Demands& demands) {
  const ir::Program& program = items.program;
  const auto holds = [&](const ir::Predicate& written, Span span, std::string_view user) {
    const ir::Predicate bound =
        mapTypes(program.types, written, [&](auto type) { return program.types.normalise(type); });
    if (items.mayHaveLostImpls || items.solver.prove(bound) != Proof::Fails) return true;
    reportUnmet(items.diagnostics, program, items.solver, bound, span, user);
    return false;
  };
  for (const auto& [type, span] : demands.types) {
    for (const ir::Predicate& bound : demandsOf(program, type)) {
      if (!holds(bound, span, demanderOf(program, type))) break;
    }
  }
  for (const auto& [bound, span] : demands.bounds) holds(bound, span, "where");
  for (const auto& [trait, span] : demands.dynTraits)
    checkDynTrait(program, trait, span, items.diagnostics);
}

}  // namespace

void resolveSignatures(Items& items, Declared& declared) {
  items.names.resolveImports();
  SignatureResolver resolver(items);
  const Scope nowhere;
  for (const ir::TraitId trait : declared.traits) resolveTraitBounds(items, trait);
  for (const AliasId alias : declared.aliases) TypeResolver(items, nowhere).expand(alias);
  for (const ir::DataId data : declared.data) resolver.resolveData(data);
  for (DeclaredImpl& impl : declared.impls) resolver.resolveImpl(impl);
  for (const ir::FunctionId function : declared.functions) resolver.resolveFunction(function);
  for (const ir::ConstantId constant : declared.constants) resolver.resolveConstant(constant);

  // Only now are all the impls known that associated types depend on.
  ir::Program& program = items.program;
  for (const ir::FunctionId id : declared.functions)
    normaliseSignature(program, program.functions[id]);
  for (const ir::ConstantId id : declared.constants)
    program.constants[id].type = program.types.normalise(program.constants[id].type);
  declared.demands = std::exchange(items.demands, {});
}

void checkDefinitions(Items& items, const Declared& declared, std::vector<ir::ImplId> earlier) {
  ir::checkRecursion(items.program, declared.data, items.diagnostics);
  std::vector<ir::ImplId> impls = std::move(earlier);
  for (const DeclaredImpl& impl : declared.impls) {
    if (!impl.isDamaged) impls.push_back(impl.id);
  }
  checkImpls(items.program, items.solver, impls, items.diagnostics);
  checkDemands(items, declared.demands);
}

}  // namespace sprout::sema
