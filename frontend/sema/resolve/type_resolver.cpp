#include "frontend/sema/resolve/type_resolver.h"

#include "frontend/base/support/overloaded.h"
#include "frontend/base/support/small_vector.h"
#include "frontend/sema/traits/coherence.h"
#include "frontend/syntax/parse/rust_rules.h"

namespace sprout::sema {

std::string countOf(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

ir::TypeId TypeResolver::resolve(const syntax::Type& type) {
  return std::visit(
      Overloaded{
          [](const syntax::ErrorType&) { return ir::kError; },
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

std::optional<Meaning> TypeResolver::resolveWhole(const syntax::Path& path) {
  if (path.qualified == nullptr) {
    const auto [meaning, length] =
        items_.names.resolvePrefix(scope_, Namespace::Types, path.segments);
    if (meaning == Meaning()) return std::nullopt;
    if (length == path.segments.size()) return meaning;
  }
  items_.diagnostics
      .report(Diag::UnknownName, path.span, "cannot find the type `{}`",
              items_.program.sources.text(path.span))
      .note("Sprout has no associated types");
  return std::nullopt;
}

ir::TypeId TypeResolver::resolvePath(const syntax::Path& path) {
  const auto meaning = resolveWhole(path);
  return meaning ? apply(*meaning, path.segments.back(), false) : ir::kError;
}

ir::TraitId TypeResolver::resolveTrait(const syntax::Path& path) {
  const auto meaning = resolveWhole(path);
  if (!meaning) return {};
  const syntax::PathSegment& last = path.segments.back();
  if (const auto* trait = std::get_if<ir::TraitId>(&*meaning)) {
    arguments(last, 0, true);
    return *trait;
  }
  items_.diagnostics.report(Diag::WrongKindOfName, path.span, "expected a trait, but `{}` is {}",
                            items_.text(last.name.symbol), describe(*meaning));
  return {};
}

ir::TypeId TypeResolver::apply(const Meaning& meaning, const syntax::PathSegment& segment,
                               bool mayOmit) {
  if (const auto* type = std::get_if<ir::TypeId>(&meaning)) {
    arguments(segment, 0, true);
    return *type;
  }
  if (const auto* data = std::get_if<ir::DataId>(&meaning)) {
    return types_.data(*data,
                       arguments(segment, items_.program.data[*data].generics.size(), mayOmit));
  }
  if (const auto* alias = std::get_if<AliasId>(&meaning)) {
    const std::size_t count = items_.aliases[*alias].parameterCount;
    const ir::TypeList written = arguments(segment, count, mayOmit);
    return types_.substitute(expand(*alias), written);
  }
  if (meaning == Meaning()) return ir::kError;
  const std::string_view name = items_.text(segment.name.symbol);
  Diagnostic& error =
      items_.diagnostics.report(Diag::WrongKindOfName, segment.name.span,
                                "expected a type, but `{}` is {}", name, describe(meaning));
  if (std::holds_alternative<ir::TraitId>(meaning))
    error.help("add a type parameter: `<T: {}>`", name);
  return ir::kError;
}

ir::TypeList TypeResolver::arguments(const syntax::PathSegment& segment, std::size_t count,
                                     bool mayOmit) {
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
  const ir::TypeId type = TypeResolver(items_, scope).resolve(*alias.syntax->type);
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
