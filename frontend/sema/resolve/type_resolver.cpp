#include "frontend/sema/resolve/type_resolver.h"

#include <algorithm>
#include <cctype>

#include "frontend/base/support/overloaded.h"
#include "frontend/base/support/small_vector.h"
#include "frontend/ir/predicates.h"
#include "frontend/sema/traits/coherence.h"
#include "frontend/sema/traits/dyn_rules.h"
#include "frontend/syntax/parse/rust_rules.h"

namespace sprout::sema {

std::string countOf(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Symbol implTraitName(ir::Program& program, Span span) {
  std::string name;
  for (const char byte : program.sources.text(span)) {
    const bool isSpace = std::isspace(static_cast<unsigned char>(byte)) != 0;
    if (!isSpace || !name.ends_with(' ')) name += isSpace ? ' ' : byte;
  }
  return program.symbols.intern(name);
}

std::vector<ir::Predicate> demandsOf(const ir::Program& program, ir::TypeId type) {
  const ir::Type shape = program.types[type];
  if (shape.kind == ir::TypeKind::Dyn) return demandsOfDyn(program, type);
  std::vector<ir::Predicate> demands;
  if (shape.kind == ir::TypeKind::Projection) {
    demands.push_back(
        {{program.associatedTypes[shape.associated()].trait, program.types.list(shape.arguments)}});
  } else if (shape.kind == ir::TypeKind::Data) {
    for (const ir::Predicate& bound : program.predicatesOf(program.data[shape.data()].generics))
      demands.push_back(substituteAsWritten(program.types, bound, shape.arguments));
  }
  return demands;
}

std::string_view demanderOf(const ir::Program& program, ir::TypeId type) {
  const ir::Type shape = program.types[type];
  if (shape.kind == ir::TypeKind::Dyn)
    return program.symbols.text(program.traits[shape.dynTrait()].name);
  return program.symbols.text(shape.kind == ir::TypeKind::Data
                                  ? program.data[shape.data()].name
                                  : program.associatedTypes[shape.associated()].name);
}

ir::TypeId TypeResolver::resolve(const syntax::Type& type) {
  return std::visit(
      Overloaded{
          [](const syntax::ErrorType&) { return ir::kError; },
          [&](const syntax::ImplTraitType& node) { return resolveImplTrait(node, type.span); },
          [](const syntax::NeverType&) { return ir::kNever; },
          [&](const syntax::InferType&) {
            if (infer_) return infer_();
            items_.diagnostics.report(Diag::InferredTypeInSignature, type.span,
                                      "`_` cannot stand here: an item's types are written in full");
            return ir::kError;
          },
          [&](const syntax::PathType& node) { return resolvePath(node.path); },
          [&](const syntax::ParenType& node) { return resolve(*node.inner); },
          [&](const syntax::ArrayType& node) { return types_.array(resolve(*node.element)); },
          [&](const syntax::FunctionType& node) { return resolveFunction(node); },
          [&](const syntax::DynType& node) { return resolveDyn(node, type.span); },
          [&](const syntax::TupleType& node) {
            SmallVector<ir::TypeId> fields;
            for (const syntax::Type* element : node.elements) fields.add(resolve(*element));
            return types_.tuple(fields);
          },
      },
      type.node);
}

ir::TypeId TypeResolver::resolveFunction(const syntax::FunctionType& function) {
  SmallVector<ir::TypeId> parameters;
  for (const syntax::Parameter& parameter : function.parameters) {
    const ir::TypeId type = resolve(*parameter.type);
    parameters.add(parameter.byMut ? types_.lent(type) : type);
  }
  return types_.function(parameters, resolveResult(function.result));
}

ir::TypeId TypeResolver::resolveResultOf(ir::FunctionId function, const syntax::Type* type) {
  resultOwner_ = function;
  const ir::TypeId result = resolveResult(type);
  resultOwner_ = {};
  return result;
}

ir::TypeId TypeResolver::resolveImplTrait(const syntax::ImplTraitType& node, Span span) {
  ir::Program& program = items_.program;
  const ir::TypeList parameters = program.identityArguments(scope_.generics);
  const auto implicit = std::ranges::find(scope_.generics, span, &ir::TypeParameter::span);
  if (implicit != scope_.generics.end()) return parameters[implicit - scope_.generics.begin()];
  if (!resultOwner_) {
    items_.diagnostics
        .report(Diag::MisplacedImplTrait, span,
                "`impl Trait` can stand only in the parameters and result of a function")
        .help("write the type itself, or a type parameter with this bound");
    return ir::kError;
  }
  const ir::Function& function = program.functions[resultOwner_];
  if (function.trait || (function.impl && program.impls[function.impl].trait)) {
    items_.diagnostics
        .report(Diag::MisplacedImplTrait, span, "a trait's member cannot return `impl Trait`")
        .help("return an associated type of the trait");
    return ir::kError;
  }
  const ir::AssociatedTypeId id = program.associatedTypes.add(
      {{implTraitName(program, span), span, function.module}, {}, resultOwner_});
  const ir::TypeId type = types_.opaque(id, parameters);
  std::vector<ir::Predicate> bounds;
  for (const syntax::Bound& bound : node.bounds) resolveBound(bound, type, bounds);
  program.associatedTypes[id].bounds = program.arena.copy(bounds);
  return type;
}

ir::TypeId TypeResolver::use(ir::TypeId type, Span span) {
  const ir::Type shape = types_[type];
  const bool hasDemands = shape.kind == ir::TypeKind::Projection ||
                          (shape.kind == ir::TypeKind::Dyn && !shape.arguments.empty()) ||
                          (shape.kind == ir::TypeKind::Data && !shape.arguments.empty() &&
                           items_.program.data[shape.data()].generics.front().environment);
  if (!hasDemands || isInAlias_) return type;
  if (use_) return use_(type, span);
  items_.demands.types.emplace_back(type, span);
  return type;
}

ir::TypeId TypeResolver::useParts(ir::TypeId type, Span span,
                                  HashMap<ir::TypeId, ir::TypeId>& used) {
  if (types_[type].arguments.empty()) return type;
  if (const auto found = used.find(type); found != used.end()) return found->second;
  SmallVector<ir::TypeId> parts;
  for (const ir::TypeId part : types_[type].arguments) parts.add(useParts(part, span, used));
  const ir::TypeId result = use(types_.withArguments(type, parts), span);
  return used[type] = result;
}

ir::TypeId TypeResolver::resolvePath(const syntax::Path& path) {
  PathSegments rest = path.segments;
  ir::TypeId type;
  if (path.qualified == nullptr) {
    const auto [meaning, length] = items_.names.resolvePrefix(scope_, Namespace::Types, rest);
    type = apply(meaning, rest[length - 1], false);
    rest = rest.subspan(length);
  } else {
    type = resolve(*path.qualified->type);
    if (path.qualified->trait != nullptr) {
      const std::optional<ir::TraitRef> trait = resolveTrait(*path.qualified->trait, type);
      type = trait ? resolveAssociated(*trait, rest.front()) : ir::kError;
      rest = rest.subspan(1);
    }
  }
  const bool isWrittenSelf = path.segments.front().kind == syntax::SegmentKind::SelfType;
  for (const syntax::PathSegment& segment : rest)
    type = resolveAssociated(type, segment, isWrittenSelf);
  return type;
}

ir::TypeId TypeResolver::apply(const Meaning& meaning, const syntax::PathSegment& segment,
                               bool mayOmit) {
  if (const auto* type = std::get_if<ir::TypeId>(&meaning)) {
    arguments(segment, 0, true);
    return *type;
  }
  if (const auto* data = std::get_if<ir::DataId>(&meaning)) {
    const std::size_t count = items_.program.data[*data].generics.size();
    return use(types_.data(*data, arguments(segment, count, mayOmit)), segment.name.span);
  }
  if (const auto* alias = std::get_if<AliasId>(&meaning)) {
    const std::size_t count = items_.aliases[*alias].parameterCount;
    const ir::TypeList written = arguments(segment, count, mayOmit);
    const ir::TypeId type = types_.substituteAsWritten(expand(*alias), written);
    HashMap<ir::TypeId, ir::TypeId> used;
    return isInAlias_ ? type : useParts(type, segment.name.span, used);
  }
  if (meaning == Meaning()) return ir::kError;
  const std::string_view name = items_.text(segment.name.symbol);
  Diagnostic& error =
      items_.diagnostics.report(Diag::WrongKindOfName, segment.name.span,
                                "expected a type, but `{}` is {}", name, describe(meaning));
  if (std::holds_alternative<ir::TraitId>(meaning))
    error.help("write `dyn {0}` for any value that has it, or add a type parameter: `<T: {0}>`",
               name);
  return ir::kError;
}

ir::TypeList TypeResolver::arguments(const syntax::PathSegment& segment, std::size_t count,
                                     bool mayOmit) {
  rejectBindings(segment);
  const std::size_t written = segment.arguments.size();
  if (count == 0 && written == 0) return {};
  const bool isInferred = written == 0 && mayOmit;
  if (written != count && !isInferred) {
    Diagnostic& error = items_.diagnostics.report(
        Diag::WrongTypeArgumentCount, segment.name.span, "`{}` takes {}, but {} given",
        items_.text(segment.name.symbol), countOf(count, "type argument"),
        written == 1 ? "1 is" : fmt::format("{} are", written));
    if (written == 0)
      error.help("write them after it, as in `{}<…>`", items_.text(segment.name.symbol));
    if (count == 0) error.help("leave them out");
  }
  SmallVector<ir::TypeId> result;
  for (std::size_t index = 0; index < count; ++index) {
    result.add(isInferred         ? infer_()
               : written == count ? resolve(*segment.arguments[index])
                                  : ir::kError);
  }
  return types_.list(result);
}

ir::TypeId TypeResolver::expand(AliasId id) {
  Alias& alias = items_.aliases[id];
  if (alias.type) return alias.type;
  if (alias.isBeingResolved) {
    items_.diagnostics
        .report(Diag::AliasCycle, alias.span, "the type alias `{}` mentions itself",
                items_.text(alias.name))
        .help("a recursive type must be a struct or an enum");
    return alias.type = ir::kError;
  }
  alias.isBeingResolved = true;
  SmallVector<ir::TypeParameter> parameters;
  for (const syntax::TypeParameter& parameter : alias.syntax->generics.parameters) {
    parameters.add({parameter.name.symbol, parameter.name.span});
  }
  const Scope scope{alias.module, parameters};
  TypeResolver resolver(items_, scope);
  resolver.isInAlias_ = true;
  const ir::TypeId type = resolver.resolve(*alias.syntax->type);
  if (types_[type].hasError) return alias.type = ir::kError;
  const BitSet used = parametersIn(types_, type);
  for (std::uint32_t index = 0; index < parameters.size(); ++index) {
    if (used.contains(index)) continue;
    syntax::warnOfRustRule(items_.diagnostics, parameters[index].span,
                           fmt::format("the alias does not use its type parameter `{}`",
                                       items_.text(parameters[index].name)))
        .help("remove the parameter, here and where the alias is used");
  }
  return alias.type = type;
}

}  // namespace sprout::sema
