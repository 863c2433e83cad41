#include "driver/lsp/query/entity.h"

#include <algorithm>

#include <fmt/format.h>

#include "frontend/base/support/overloaded.h"
#include "frontend/ir/predicates.h"
#include "frontend/syntax/comments.h"

namespace sprout::driver::lsp::query {
namespace {

// A longer struct or enum is presented without its contents.
constexpr std::size_t kLongestShownDefinition = 600;

const ir::Variant& variantOf(const ir::Program& program, sema::VariantId id) {
  return program.data[id.data].variants[id.index];
}

const ir::FieldDefinition& fieldOf(const ir::Program& program, FieldId id) {
  return variantOf(program, id.owner).fields[id.index];
}

// Visits the alternatives of an Entity and of a Meaning alike.
template <class Visitor>
auto visitEntity(const Entity& entity, const Visitor& visitor) {
  return std::visit(
      Overloaded{[&](const sema::Meaning& meaning) { return std::visit(visitor, meaning); },
                 [&](const auto& other) { return visitor(other); }},
      entity);
}

Span functionDefinition(const ir::Program& program, const ir::Function& function) {
  const ir::TraitId trait = function.impl ? program.impls[function.impl].trait : ir::TraitId();
  if (!trait) return function.span;
  for (const ir::FunctionId id : program.traits[trait].members) {
    if (program.functions[id].name == function.name) return program.functions[id].span;
  }
  return function.span;
}

// With the colon, if there are any.
std::string boundsOf(const ir::Program& program, const ir::TypeParameter& parameter) {
  if (!parameter.environment) return "";
  const ir::Generics generics = program.environments[parameter.environment].generics;
  const auto position = std::ranges::find(generics, parameter.span, &ir::TypeParameter::span);
  const std::string bounds = ir::boundsText(program, generics, position - generics.begin(),
                                            program.identityArguments(generics));
  return bounds.empty() ? bounds : ": " + bounds;
}

Span moduleDefinition(sema::Items& items, const ir::Module& module) {
  if (!module.parent) return {};
  const auto binding =
      items.names.findDefinition(module.parent, sema::Namespace::Types, module.name);
  return binding ? binding->span : Span();
}

// A `.sprlib` has the positions of its source, but not the text.
bool hasText(Analysis& analysis, Span span) {
  if (!span) return false;
  const SourceMap& sources = analysis.sources();
  return analysis.fileOf(span) != nullptr ||
         sources.file(sources.fileAt(span.begin)).path.starts_with("std/");
}

// From the name up to the body or the `;`, on one line.
std::string functionSignature(Analysis& analysis, ir::FunctionId id) {
  const SourceMap& sources = analysis.sources();
  const ir::Function& function = analysis.program().functions[id];
  if (!hasText(analysis, function.span)) return signatureFromTypes(analysis.program(), function);
  const SourceOffset begin = function.span.begin;
  const SourceFile& file = sources.file(sources.fileAt(begin));
  std::string_view text = file.text.substr(begin - file.start);
  const syntax::Body* body = analysis.items().functionSyntax[id]->body;
  text = text.substr(0, body != nullptr ? body->span.begin - begin : text.find(';'));

  std::string signature = "fn";
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n"));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (word.starts_with("//")) text.remove_prefix(std::min(text.find('\n'), text.size()));
    if (word.empty() || word.starts_with("//")) continue;
    if (word.starts_with(')') && signature.ends_with(',')) signature.pop_back();
    if (!word.starts_with(')') && !signature.ends_with('(')) signature += ' ';
    signature += word;
  }
  return signature;
}

std::string associatedTypeSignature(Analysis& analysis, ir::AssociatedTypeId id) {
  const ir::Program& program = analysis.program();
  const ir::AssociatedType& type = program.associatedTypes[id];
  std::string text = fmt::format("type {}", program.symbols.text(type.name));
  const syntax::AliasItem* written = analysis.items().associatedTypeSyntax.grownTo(id);
  if (written != nullptr && !written->bounds.empty()) {
    const Span bounds = written->bounds.front().trait.span.to(written->bounds.back().trait.span);
    text += fmt::format(": {}", program.sources.text(bounds));
  }
  return type.value ? text + " = " + ir::typeName(program, type.value) : text;
}

std::string dataSignature(Analysis& analysis, ir::DataId id) {
  const ir::Program& program = analysis.program();
  const ir::Data& data = program.data[id];
  const std::string_view keyword = data.isEnum ? "enum" : "struct";
  const syntax::Item* item = analysis.items().dataSyntax.grownTo(id);
  const bool hidesContents = analysis.items().isStandard(data.module) && !data.isEnum;
  if (item != nullptr && hasText(analysis, data.span) && !hidesContents &&
      item->span.end - data.span.begin <= kLongestShownDefinition) {
    return fmt::format("{} {}", keyword, program.sources.text(data.span.to(item->span)));
  }
  const ir::TypeId type =
      analysis.program().types.data(id, analysis.program().identityArguments(data.generics));
  return fmt::format("{} {}", keyword, ir::typeName(program, type));
}

std::string variantSignature(Analysis& analysis, sema::VariantId id) {
  const ir::Program& program = analysis.program();
  if (!program.data[id.data].isEnum) return dataSignature(analysis, id.data);
  const ir::Variant& variant = variantOf(program, id);
  std::string fields;
  for (const ir::FieldDefinition& field : variant.fields) {
    if (!fields.empty()) fields += ", ";
    if (field.name) fields += fmt::format("{}: ", program.symbols.text(field.name));
    fields += ir::typeName(program, field.type);
  }
  if (variant.style == ir::FieldStyle::Named) fields = fmt::format(" {{ {} }}", fields);
  if (variant.style == ir::FieldStyle::Positional) fields = fmt::format("({})", fields);
  return fmt::format("{}::{}{}", program.symbols.text(program.data[id.data].name),
                     program.symbols.text(variant.name), fields);
}

}  // namespace

EntityKind kindOf(Analysis& analysis, const Entity& entity) {
  using enum EntityKind;
  const ir::Program& program = analysis.program();
  return visitEntity(
      entity,
      Overloaded{
          [](ir::ModuleId) { return Module; },
          [&](ir::DataId id) { return program.data[id].isEnum ? Enum : Struct; },
          [&](sema::VariantId id) { return program.data[id.data].isEnum ? Variant : Struct; },
          [](ir::TraitId) { return Trait; },
          [&](ir::FunctionId id) {
            const ir::Function& function = program.functions[id];
            return function.isConstant ? Constant : function.hasReceiver ? Method : Function;
          },
          [](ir::ConstantId) { return Constant; },
          [](FieldId) { return Field; },
          [](const sema::Variable&) { return Variable; },
          [](const auto&) { return Type; },
      });
}

Span definitionOf(Analysis& analysis, const Entity& entity) {
  const ir::Program& program = analysis.program();
  return visitEntity(
      entity,
      Overloaded{
          [](sema::Unresolved) { return Span(); },
          [&](ir::ModuleId id) { return moduleDefinition(analysis.items(), program.modules[id]); },
          [&](ir::DataId id) { return program.data[id].span; },
          [&](sema::VariantId id) {
            return program.data[id.data].isEnum ? variantOf(program, id).span
                                                : program.data[id.data].span;
          },
          [&](ir::TraitId id) { return program.traits[id].span; },
          [&](sema::AliasId id) { return analysis.items().aliases[id].span; },
          [&](ir::FunctionId id) { return functionDefinition(program, program.functions[id]); },
          [&](ir::ConstantId id) { return program.constants[id].span; },
          [&](ir::TypeId id) {
            const ir::Type type = program.types[id];
            return type.kind == ir::TypeKind::Data ? program.data[type.data()].span : Span();
          },
          [&](ir::AssociatedTypeId id) { return program.associatedTypes[id].span; },
          [&](FieldId id) { return fieldOf(program, id).span; },
          [](const sema::Variable& variable) { return variable.name.span; },
          [](const TypeVariable& variable) { return variable.parameter.span; },
      });
}

std::string signatureOf(Analysis& analysis, const Entity& entity) {
  const ir::Program& program = analysis.program();
  const auto named = [&](std::string_view keyword, Symbol name) {
    return fmt::format("{}{}", keyword, program.symbols.text(name));
  };
  const auto typed = [&](std::string_view keyword, Symbol name, ir::TypeId type,
                         bool isLent = false) {
    return fmt::format("{}: {}{}", named(keyword, name), isLent ? "&mut " : "",
                       ir::typeName(program, type));
  };
  return visitEntity(
      entity, Overloaded{
                  [](sema::Unresolved) { return std::string(); },
                  [&](ir::ModuleId id) { return named("mod ", program.modules[id].name); },
                  [&](ir::DataId id) { return dataSignature(analysis, id); },
                  [&](sema::VariantId id) { return variantSignature(analysis, id); },
                  [&](ir::TraitId id) { return named("trait ", program.traits[id].name); },
                  [&](sema::AliasId id) {
                    const sema::Alias& alias = analysis.items().aliases[id];
                    return fmt::format("{} = {}", named("type ", alias.name),
                                       ir::typeName(program, alias.type ? alias.type : ir::kError));
                  },
                  [&](ir::FunctionId id) {
                    const ir::Function& function = program.functions[id];
                    return function.isConstant ? typed("const ", function.name, function.result)
                                               : functionSignature(analysis, id);
                  },
                  [&](ir::AssociatedTypeId id) { return associatedTypeSignature(analysis, id); },
                  [&](ir::ConstantId id) {
                    return typed("const ", program.constants[id].name, program.constants[id].type);
                  },
                  [&](ir::TypeId id) { return ir::typeName(program, id); },
                  [&](FieldId id) {
                    return typed("", fieldOf(program, id).name, fieldOf(program, id).type);
                  },
                  [&](const sema::Variable& variable) {
                    const bool saysMut = variable.isMutable && !variable.isLent;
                    return typed(saysMut ? "mut " : "", variable.name.symbol, variable.type,
                                 variable.isLent);
                  },
                  [&](const TypeVariable& variable) {
                    return named("", variable.parameter.name) +
                           boundsOf(program, variable.parameter);
                  },
              });
}

std::string documentationOf(Analysis& analysis, const Entity& entity) {
  const Span name = definitionOf(analysis, entity);
  const std::vector<sema::Comment>& comments = analysis.items().comments;
  const auto found = std::ranges::find(comments, name, &sema::Comment::name);
  return found != comments.end() ? syntax::documentationText(found->text) : "";
}

std::vector<std::string> parametersOf(const ir::Program& program, const ir::Function& function) {
  std::vector<std::string> parameters;
  for (const auto& [type, isLent] : function.parameters) {
    const std::string_view passing = isLent ? "&mut " : "";
    const Symbol name = function.parameterName(parameters.size());
    parameters.push_back(parameters.empty() && function.hasReceiver
                             ? fmt::format("{}self", passing)
                             : fmt::format("{}: {}{}", name ? program.symbols.text(name) : "_",
                                           passing, ir::typeName(program, type)));
  }
  return parameters;
}

std::string signatureFromTypes(const ir::Program& program, const ir::Function& function) {
  const ir::TypeId result = function.declaredResult ? function.declaredResult : function.result;
  return fmt::format("fn {}({}){}", program.symbols.text(function.name),
                     fmt::join(parametersOf(program, function), ", "),
                     result != ir::kUnit ? " -> " + ir::typeName(program, result) : "");
}

}  // namespace sprout::driver::lsp::query
