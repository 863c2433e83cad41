// What a path in an expression or pattern names, and at which type arguments.
#include <algorithm>

#include "frontend/ir/predicates.h"
#include "frontend/sema/check/body_checker.h"
#include "frontend/sema/resolve/habits.h"
#include "frontend/sema/traits/dyn_rules.h"
#include "frontend/syntax/parse/rust_rules.h"

namespace sprout::sema {

using ir::TypeId;

TypeId BodyChecker::infer(const syntax::PathExpr& node, ExprContext context) {
  return typeOfValue(resolveValue(node, context.expr), context.expr.span);
}

TypeId BodyChecker::typeOfValue(const NamedValue& value, Span span) {
  if (const auto* variable = std::get_if<VariableId>(&value.resolution))
    return typing_.variables[*variable].type;
  if (std::holds_alternative<ir::ConstantId>(value.resolution)) return value.type;
  if (const auto* instance = std::get_if<ir::Instance>(&value.resolution)) {
    const Signature signature = signatureOf(*instance, span);
    const bool isConstant = program_.functions[instance->function].isConstant;
    return isConstant ? signature.result : functionType(signature);
  }
  const auto* id = std::get_if<VariantId>(&value.resolution);
  if (id == nullptr) return ir::kError;
  const ir::Variant& variant = variantOf(*id);
  if (variant.style == ir::FieldStyle::None) return value.type;
  if (variant.style == ir::FieldStyle::Positional)
    return functionType(signatureOf(*id, value.type, span));
  report(Diag::WrongFieldStyle, span, "`{0}` has named fields: write `{0} {{ … }}`",
         program_.sources.text(span));
  return ir::kError;
}

// An item of a block hides the variables that were declared outside that block.
VariableId BodyChecker::findVariable(syntax::Name name) {
  const VariableId id = variables_.find(name.symbol);
  const ir::ModuleId home = id ? typing_.variables[id].module : ir::ModuleId();
  for (ir::ModuleId block = scope_.module; home && block != home;
       block = program_.modules[block].parent) {
    if (items_.names.findInModule(block, Namespace::Values, name)) return {};
  }
  return id;
}

BodyChecker::NamedValue BodyChecker::resolveValue(const syntax::PathExpr& node, const Expr& expr) {
  const syntax::PathSegment* single = node.path.single();
  const VariableId variable = single != nullptr ? findVariable(single->name) : VariableId();
  const NamedValue value =
      variable ? NamedValue{variable} : resolveItem(node.path, Namespace::Values);
  if (variable)
    variables_.logUse(variable, expr, typing_.variables[variable].closureDepth < closureDepth_);
  typing_.exprs[expr.id].resolution = value.resolution;
  const auto* instance = std::get_if<ir::Instance>(&value.resolution);
  if (instance != nullptr && !instance->arguments.empty()) checked_.push_back(&expr);
  return value;
}

BodyChecker::NamedValue BodyChecker::resolveItem(const syntax::Path& path, Namespace space) {
  PathSegments rest = path.segments;
  TypeId self;
  std::optional<ir::TraitRef> trait;
  constexpr auto kInferred = TypeResolver::Omitted::Inferred;
  if (path.qualified != nullptr) {
    self = typeResolver().resolve(*path.qualified->type);
    if (path.qualified->trait != nullptr) {
      trait = typeResolver().resolveTrait(
          *path.qualified->trait, self,
          rest.size() == 1 ? kInferred : TypeResolver::Omitted::Default);
      if (!trait) return {};
    }
  } else {
    Diagnostic* unknownName = nullptr;
    const LocalAdvice locals = [&](Diagnostic& error, syntax::Name name) {
      unknownName = &error;
      return path.single() != nullptr && space == Namespace::Values &&
             adviseOnUnknownName(error, name);
    };
    const auto [meaning, length] = items_.names.resolvePrefix(scope_, space, rest, locals);
    if (unknownName != nullptr) fitEditsToPosition(*unknownName);
    if (length == rest.size()) return resolveWhole(meaning, path, space);
    if (const auto* named = std::get_if<ir::TraitId>(&meaning)) {
      syntax::PathSegment segment = rest[length - 1];
      if (program_.traits[*named].generics.size() == 1) {
        warnOfIgnoredArguments(items_.diagnostics, segment, "a trait");
        segment.arguments = {};
      }
      trait = typeResolver().applyTrait(*named, segment, unifier_.fresh(), kInferred);
    } else {
      self = typeResolver().apply(meaning, rest[length - 1], true);
    }
    rest = rest.subspan(length);
  }
  if (!trait) return resolveInType(self, rest, path, space);
  if (rest.size() == 1) return resolveTraitMember(*trait, rest[0], path.span);
  return resolveInType(typeResolver().resolveAssociated(*trait, rest[0]), rest.subspan(1), path,
                       space);
}

BodyChecker::NamedValue BodyChecker::resolveInType(TypeId type, PathSegments rest,
                                                   const syntax::Path& path, Namespace space) {
  for (const syntax::PathSegment& segment : rest.first(rest.size() - 1))
    type = typeResolver().resolveAssociated(known(type, path.span), segment);
  // In an impl, `Self::Output { … }` names a struct.
  const ir::Type shape = types_[unifier_.outermost(type)];
  const bool isVariant = shape.kind == ir::TypeKind::Data &&
                         items_.members.variant(shape.data(), rest.back().name.symbol);
  if (space == Namespace::Types && !isVariant && type == scope_.self && scope_.impl &&
      !program_.impls[scope_.impl].associatedTypes.empty()) {
    return resolveWhole(typeResolver().resolveAssociated(type, rest.back()), path, space);
  }
  return resolveMember(type, rest.back(), path.span);
}

BodyChecker::NamedValue BodyChecker::resolveWhole(const Meaning& meaning, const syntax::Path& path,
                                                  Namespace space) {
  const syntax::PathSegment& last = path.segments.back();
  if (meaning == Meaning()) return {};
  if (const auto* function = std::get_if<ir::FunctionId>(&meaning))
    return {instantiate(*function, TypeId(), last, path.span)};
  if (const auto* constant = std::get_if<ir::ConstantId>(&meaning)) {
    typeResolver().arguments(last, 0, true);
    return {*constant, program_.constants[*constant].type};
  }
  if (const auto* variant = std::get_if<VariantId>(&meaning)) {
    // `Option::<i64>::None` and `Option::None::<i64>` are the same.
    const bool areOnEnum = last.arguments.empty() && path.segments.size() > 1;
    if (!areOnEnum && path.segments.size() > 1)
      warnOfIgnoredArguments(items_.diagnostics, *(&last - 1), "both an enum and its variant");
    return {*variant, typeResolver().apply(variant->data, areOnEnum ? *(&last - 1) : last, true)};
  }

  // What is left can name a struct: `Point { … }`, `Self(…)` or an alias.
  const bool isType = !std::holds_alternative<ir::ModuleId>(meaning) &&
                      !std::holds_alternative<ir::TraitId>(meaning);
  const TypeId type = isType ? typeResolver().apply(meaning, last, true) : ir::kUnit;
  const ir::Type shape = types_[type];
  if (shape.kind == ir::TypeKind::Data && !program_.data[shape.data()].isEnum)
    return {VariantId{shape.data(), 0}, type};
  if (!shape.hasError) {
    report(Diag::WrongKindOfName, path.span, "expected {}, but `{}` is {}",
           space == Namespace::Types ? "a struct or a variant" : "a value",
           items_.text(last.name.symbol),
           shape.kind == ir::TypeKind::Data ? "an enum" : describe(meaning));
  }
  return {};
}

BodyChecker::NamedValue BodyChecker::resolveMember(TypeId type, const syntax::PathSegment& member,
                                                   Span span) {
  type = known(type, span);
  if (type == ir::kError) return {};
  if (types_.kind(type) == ir::TypeKind::Data) {
    const ir::DataId data = types_[type].data();
    if (const auto index = items_.members.variant(data, member.name.symbol)) {
      typeResolver().arguments(member, 0, true);
      return {VariantId{data, *index}, type};
    }
  }
  MemberLookup lookup(items_, unifier_, scope_, type, member.name, MemberLookup::Form::Path);
  const MemberLookup::Member found = lookup.find();
  if (const auto* function = std::get_if<ir::FunctionId>(&found))
    return {instantiate(*function, type, member, span)};
  if (const auto* constant = std::get_if<ir::ConstantId>(&found))
    return instantiate(*constant, type, member, span);
  lookup.reportMissing();
  return {};
}

BodyChecker::NamedValue BodyChecker::resolveTraitMember(ir::TraitRef named,
                                                        const syntax::PathSegment& member,
                                                        Span span) {
  const ir::TraitId trait = named.trait;
  std::vector<std::string_view> names;
  for (const ir::FunctionId id : program_.traits[trait].members) {
    const ir::Function& function = program_.functions[id];
    if (function.visibleIn != program_.traits[trait].visibleIn && !items_.isStandard(scope_.module))
      continue;
    if (function.name == member.name.symbol)
      return {instantiate(id, SmallVector<TypeId>(named.arguments), member, span)};
    names.push_back(items_.text(function.name));
  }
  if (items_.lostMembers.contains(member.name.symbol)) return {};
  const std::string_view name = items_.text(member.name.symbol);
  suggestSpelling(report(Diag::UnknownMember, member.name.span, "the trait `{}` has no member `{}`",
                         items_.text(program_.traits[trait].name), name),
                  member.name.span, name, names);
  return {};
}

ir::Instance BodyChecker::instantiate(ir::FunctionId id, TypeId self,
                                      const syntax::PathSegment& segment, Span span) {
  const ir::Function& function = program_.functions[id];
  if (function.generics.empty() && segment.arguments.empty() &&
      (!self || !types_[self].hasVariable))
    return {id};
  SmallVector<TypeId> arguments;
  if (function.trait) arguments.add(self);
  if (function.impl) arguments = argumentsOfImpl(function.impl, self);
  while (arguments.size() < program_.inheritedCount(function)) arguments.add(unifier_.fresh());
  return instantiate(id, std::move(arguments), segment, span);
}

ir::Instance BodyChecker::instantiate(ir::FunctionId id, SmallVector<TypeId> arguments,
                                      const syntax::PathSegment& segment, Span span) {
  const ir::Function& function = program_.functions[id];
  const std::size_t count = std::ranges::count(function.generics.subspan(arguments.size()), false,
                                               &ir::TypeParameter::isImplicit);
  for (const TypeId own : typeResolver().arguments(segment, count, true)) arguments.add(own);
  while (arguments.size() < function.generics.size()) arguments.add(unifier_.fresh());
  const bool needsNoBound = function.trait &&
                            isCalledThroughTable(program_, unifier_.outermost(arguments[0]), id) &&
                            adoptBoundOfPartialDyn({{function.trait, types_.list(arguments)}});
  if (!needsNoBound) requireBounds(function.generics, arguments, function.name, span);
  return {id, types_.list(arguments)};
}

BodyChecker::NamedValue BodyChecker::instantiate(ir::ConstantId id, TypeId self,
                                                 const syntax::PathSegment& segment, Span span) {
  const ir::Constant& constant = program_.constants[id];
  warnOfIgnoredArguments(items_.diagnostics, segment, "a constant");
  if (!types_[constant.type].hasParameter) return {id, constant.type};
  const SmallVector<TypeId> arguments = argumentsOfImpl(constant.impl, self);
  requireBounds(program_.impls[constant.impl].generics, arguments, constant.name, span);
  return {id, typeAt(constant.type, arguments, span)};
}

SmallVector<TypeId> BodyChecker::argumentsOfImpl(ir::ImplId id, TypeId self) {
  const ir::Impl& impl = program_.impls[id];
  SmallVector<TypeId> arguments;
  while (arguments.size() < impl.generics.size()) arguments.add(unifier_.fresh());
  unifier_.unify(types_.substitute(impl.self, arguments), self);
  for (TypeId& argument : arguments) argument = unifier_.outermost(argument);
  return arguments;
}

void BodyChecker::requireBounds(ir::Generics generics, ir::TypeList arguments, Symbol user,
                                Span span) {
  for (const ir::Predicate& bound : program_.predicatesOf(generics))
    obligations_.require(substituteAsWritten(types_, bound, arguments), span, items_.text(user));
  for (const TypeId argument : arguments) {
    if (types_[argument].hasError) typing_.isSound = false;
  }
}

bool BodyChecker::checkFieldVisible(VariantId variant, std::uint32_t index, Span span) {
  const ir::FieldDefinition& field = variantOf(variant).fields[index];
  if (items_.names.isVisible(field.visibleIn, scope_.module)) return true;
  report(Diag::PrivateItem, span, "the field `{}` of `{}` is private",
         field.name ? std::string(items_.text(field.name)) : std::to_string(index),
         items_.text(variantOf(variant).name))
      .label(field.span, "defined here");
  return false;
}

}  // namespace sprout::sema
