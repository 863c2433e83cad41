// Types: those that the program writes, and those that the checker infers.
#include <algorithm>

#include "frontend/base/support/internal_error.h"
#include "frontend/base/support/overloaded.h"
#include "twin/context.h"
#include "twin/dyn_types.h"
#include "twin/prelude.h"

namespace sprout::twin {
namespace {

// A type may double at each step, and rustc spells it out too.
constexpr std::size_t kMaxTypeParts = 10'000;

Code arrayOf(const Code& element) { return "&'static [" + element + "]"; }

}  // namespace

Code Context::typeArguments(syntax::TypeList arguments) const {
  if (arguments.empty()) return "";
  return "::<" + joinEach(arguments, [&](const syntax::Type* each) { return type(*each); }) + ">";
}

Code Context::parameterType(const syntax::Parameter& parameter) const {
  return (parameter.byMut ? "&mut " : "") +
         (parameter.type != nullptr ? type(*parameter.type) : "_");
}

Code Context::resultType(const syntax::Type* written) const {
  return written != nullptr ? " -> " + type(*written) : "";
}

Code Context::type(const syntax::Type& written) const {
  return std::visit(
      Overloaded{
          [](const syntax::ErrorType&) -> Code { internalError("a checked type has an error"); },
          [&](const syntax::ImplTraitType& node) {
            return "impl rt::Value" + bounds(node.bounds, "");
          },
          [](const syntax::InferType&) -> Code { return "_"; },
          [](const syntax::NeverType&) -> Code { return "rt::Never"; },
          [&](const syntax::PathType& node) { return path(node.path); },
          [&](const syntax::ParenType& node) { return "(" + type(*node.inner) + ")"; },
          [&](const syntax::TupleType& node) {
            Lines parts;
            for (const syntax::Type* element : node.elements) parts.push_back(type(*element));
            return tupleOf(parts);
          },
          [&](const syntax::DynType& node) {
            const auto [meaning, module] = items.dynTypes.at(&node);
            const sema::Scope around{module, scope.generics};
            return TypeSpeller(*this, around, written.span).spell(meaning);
          },
          [&](const syntax::ArrayType& node) { return arrayOf(type(*node.element)); },
          [&](const syntax::FunctionType& node) {
            const Code parameters =
                joinEach(node.parameters, [&](const auto& each) { return parameterType(each); });
            return "&'static dyn ::std::ops::Fn(" + parameters + ")" + resultType(node.result);
          }},
      written.node);
}

Code TypeSpeller::spellCallable(ir::TypeId id) {
  const ir::Type type = program_.types[id];
  const Code parameters = joinEach(type.parameters(), [&](ir::TypeId each) { return spell(each); });
  return "dyn ::std::ops::Fn(" + parameters + ") -> " + spell(type.result());
}

Code TypeSpeller::spell(ir::TypeId id) {
  if (++parts_ > kMaxTypeParts) context_.refuse(where_, "a type is too long to write out");
  const ir::Type type = program_.types[id];
  const auto arguments = [&] {
    Lines parts;
    for (const ir::TypeId argument : type.arguments) parts.push_back(spell(argument));
    return parts;
  };
  switch (type.kind) {
    case ir::TypeKind::Never: return "rt::Never";
    case ir::TypeKind::Tuple: return tupleOf(arguments());
    case ir::TypeKind::Array: return arrayOf(spell(type.element()));
    case ir::TypeKind::Lent: return "&mut " + spell(type.element());
    case ir::TypeKind::Function: return "&'static " + spellCallable(id);
    case ir::TypeKind::Parameter:
      if (isHiddenByBlock(type.name, {}) || context_.items.text(type.name).starts_with("impl "))
        break;
      return context_.name(type.name);
    case ir::TypeKind::Projection:
      if (const std::optional<Code> code = projection(type)) return *code;
      break;
    case ir::TypeKind::Opaque: break;
    case ir::TypeKind::Dyn:
      if (const std::optional<Code> name = dynName(type.dynTrait()))
        return *name + "<" + join(arguments()) + ">";
      break;
    case ir::TypeKind::Data:
      if (const std::optional<Code> name = dataName(program_.data[type.data()]))
        return type.arguments.empty() ? *name : *name + "<" + join(arguments()) + ">";
      break;
    default: return ir::typeName(program_, id);
  }
  hasLeftGaps_ = true;
  return "_";
}

std::optional<Code> TypeSpeller::projection(const ir::Type& type) {
  const ir::AssociatedType& member = program_.associatedTypes[type.associated()];
  std::optional<Code> name = traitName(program_.traits[member.trait]);
  const Code self = spell(type.arguments.front());
  if (!name || self == "_") return std::nullopt;
  if (type.arguments.size() > 1) {
    *name +=
        "<" + joinEach(type.arguments.subspan(1), [&](auto each) { return spell(each); }) + ">";
  }
  return "<" + self + " as " + *name + ">::" + context_.name(member.name);
}

Code TypeSpeller::spellBound(const ir::Predicate& bound) {
  Lines parts;
  for (const ir::TypeId argument : bound.arguments.subspan(1)) parts.push_back(spell(argument));
  if (bound.associated) {
    parts.push_back(context_.name(program_.associatedTypes[bound.associated].name) + " = " +
                    spell(bound.value));
  }
  return traitName(program_.traits[bound.trait]).value_or("_") + "<" + join(parts) + ">";
}

std::optional<Code> TypeSpeller::traitName(const ir::Trait& trait) const {
  if (context_.isOwn(trait.module)) return pathTo(trait.module, trait.name);
  return "rt::prelude::" + context_.name(trait.name);
}

// It stands beside its trait, or in the root for one of the library's.
std::optional<Code> TypeSpeller::dynName(ir::TraitId trait) const {
  const ir::Trait& declared = program_.traits[trait];
  if (!context_.isOwn(declared.module)) return "crate::program::" + dynStructName(trait);
  const std::optional<Code> path = traitName(declared);
  if (!path) return std::nullopt;
  return path->substr(0, path->rfind(':') + 1) + dynStructName(trait);
}

std::optional<Code> TypeSpeller::dataName(const ir::Data& data) const {
  const Code name = context_.name(data.name);
  if (!context_.isOwn(data.module)) {
    if (!program_.modules[data.module].isStandard || !preludeMentions(name))
      context_.refuse(where_, "the twin has no `" + name + "`");
    return "rt::types::" + name;
  }
  return pathTo(data.module, data.name);
}

std::optional<Code> TypeSpeller::pathTo(ir::ModuleId module, Symbol name) const {
  const sema::NameTable& names = context_.items.names;
  const ir::Module& home = program_.modules[module];
  if (home.isBlock) {
    const bool isParameter =
        std::ranges::count(scope_.generics, name, &ir::TypeParameter::name) > 0;
    if (isParameter || isHiddenByBlock(name, module)) return std::nullopt;
    return context_.name(name);
  }
  const auto binding = names.findDefinition(module, sema::Namespace::Types, name);
  if (!binding || !names.isVisible(binding->visibleIn, scope_.module)) return std::nullopt;
  const std::optional<Code> start = home.parent ? pathTo(home.parent, home.name) : "crate::program";
  if (!start) return std::nullopt;
  return *start + "::" + context_.name(name);
}

// Whether a block between here and `home` has the name. If `home` is set but does not lie on the
// way out, the name is out of scope, which counts as hidden.
bool TypeSpeller::isHiddenByBlock(Symbol name, ir::ModuleId home) const {
  for (ir::ModuleId block = scope_.module; block != home; block = program_.modules[block].parent) {
    if (!program_.modules[block].isBlock) return static_cast<bool>(home);
    if (context_.items.names.findInModule(block, sema::Namespace::Types, {name, where_}))
      return true;
  }
  return false;
}

}  // namespace sprout::twin
