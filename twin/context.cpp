#include "twin/context.h"

#include <algorithm>

#include <fmt/format.h>

#include "frontend/base/support/graph.h"
#include "frontend/sema/analysis/variant_numbers.h"

namespace sprout::twin {
namespace {

// Calls `visit` with each definition whose values may lie inside one of this type, not behind a
// pointer, and with whether it is there as a type argument.
template <class Visit>
void forEachInlineData(const ir::Program& program, ir::TypeId whole, const Visit& visit) {
  std::vector<std::pair<ir::TypeId, bool>> waiting{{whole, false}};
  HashSet<std::pair<ir::TypeId, bool>> seen;
  while (!waiting.empty()) {
    const auto [id, isArgument] = waiting.back();
    waiting.pop_back();
    const ir::Type type = program.types[id];
    const bool isData = type.kind == ir::TypeKind::Data;
    if (!seen.insert({id, isArgument}).second || (!isData && type.kind != ir::TypeKind::Tuple))
      continue;
    if (isData) visit(type.data(), isArgument);
    for (const ir::TypeId part : type.arguments) waiting.emplace_back(part, isArgument || isData);
  }
}

}  // namespace

Context::Context(const Recording& recording)
    : items(*recording.items), program(items.program), recording_(recording) {
  findDefinitions();
  findContestedNames();
  findBoxedFields();
  for (const ir::DataId id : program.data.ids()) findUnusedParameters(id);
}

void Context::findDefinitions() {
  // The program's root is declared after those of the libraries.
  for (const ir::Module& module : program.modules) {
    if (!module.parent && !module.isStandard) root = module.root;
  }
  for (const ir::FunctionId id : items.functionSyntax.ids()) {
    const syntax::FunctionItem* written = items.functionSyntax[id];
    functions_.emplace(written, id);
    if (written != nullptr && program.functions[id].isConstant)
      constantFunctions_.emplace(written->result, written);
  }
  for (const ir::ConstantId id : items.constantSyntax.ids())
    constants_.emplace(items.constantSyntax[id], id);
  for (const ir::DataId id : items.dataSyntax.ids()) data_.emplace(items.dataSyntax[id], id);
  for (const ir::ImplId id : program.impls.ids()) impls_.emplace(program.impls[id].span.begin, id);
  for (const ir::TraitId id : items.traitSyntax.ids()) traits_.emplace(items.traitSyntax[id], id);
  for (const auto& [written, meaning] : items.dynTypes) {
    if (isOwn(meaning.second)) dynTraits_.insert(program.types[meaning.first].dynTrait());
  }
  for (const ir::Data& data : program.data) hasEmptyEnum = hasEmptyEnum || data.variants.empty();
  for (const ir::Function& function : program.functions) {
    if (!function.impl || function.kind != ir::FunctionKind::Written) continue;
    const ir::Impl& impl = program.impls[function.impl];
    if (const ir::Type self = program.types[impl.self]; self.kind == ir::TypeKind::Data)
      writtenImpls_.insert({self.data(), impl.trait});
  }
  const auto isOwnTrait = [&](const ir::Trait& trait) { return isOwn(trait.module); };
  const auto isSubmodule = [&](const ir::Module& module) {
    return module.root == root && module.parent && !module.isBlock;
  };
  sharesTraits = std::ranges::any_of(program.traits, isOwnTrait) &&
                 std::ranges::any_of(program.modules, isSubmodule);
}

bool Context::hasOwnFrom(ir::TypeId target) const {
  return std::ranges::any_of(program.impls, [&](const ir::Impl& impl) {
    return impl.self == target && impl.trait == program.known(ir::KnownTrait::From) &&
           isOwn(impl.module);
  });
}

void Context::refuse(Span where, std::string_view reason) const {
  throw Unsupported(
      fmt::format("{} at {}", reason, describePosition(program.sources, where.begin)));
}

const sema::Typing& Context::typingOf(const syntax::Body& body) const {
  return recording_.typings.at(&body);
}

// Every cycle passes through an enum, or through a type argument such as that of an `Option`. Only
// those fields are boxed: two fields of a boxed struct could not be lent at once.
void Context::findBoxedFields() {
  const auto forEachEdge = [&](const auto& visit) {
    for (const ir::DataId owner : program.data.ids()) {
      for (const ir::Variant& variant : program.data[owner].variants) {
        for (const ir::FieldDefinition& field : variant.fields) {
          forEachInlineData(program, field.type, [&](ir::DataId part, bool isArgument) {
            visit(owner, field, part, isArgument);
          });
        }
      }
    }
  };
  Graph graph(program.data.size());
  forEachEdge([&](ir::DataId owner, const ir::FieldDefinition&, ir::DataId part, bool) {
    graph[owner.index].push_back(part.index);
  });
  std::vector<std::uint32_t> leaders(graph.size());
  for (const Component& component : componentsOf(graph)) {
    for (const std::uint32_t node : component.nodes) leaders[node] = component.nodes.front();
  }
  forEachEdge(
      [&](ir::DataId owner, const ir::FieldDefinition& field, ir::DataId part, bool isArgument) {
        const ir::Data& data = program.data[owner];
        if (leaders[owner.index] == leaders[part.index] && (data.isEnum || isArgument) &&
            isOwn(data.module)) {
          boxedFields_.insert(&field);
        }
      });
}

void Context::findUnusedParameters(ir::DataId id) {
  const ir::Data& data = program.data[id];
  if (!isOwn(data.module) || data.variants.empty()) return;
  const ir::FieldDefinition* carrier = nullptr;
  std::vector<ir::TypeId> waiting;
  for (const ir::Variant& variant : data.variants) {
    for (const ir::FieldDefinition& field : variant.fields) {
      waiting.push_back(field.type);
      carrier = &field;
    }
  }
  std::size_t usedCount = 0;
  for (HashSet<ir::TypeId> seen; !waiting.empty();) {
    const ir::Type type = program.types[waiting.back()];
    const bool isNew = seen.insert(waiting.back()).second;
    waiting.pop_back();
    // To Rust, handing a parameter on to the type itself is no use.
    if (!isNew || (type.kind == ir::TypeKind::Data && type.data() == id)) continue;
    if (type.kind == ir::TypeKind::Parameter) ++usedCount;
    waiting.insert(waiting.end(), type.arguments.begin(), type.arguments.end());
  }
  if (usedCount == data.generics.size()) return;
  withUnusedParameter_.insert(id);
  if (carrier != nullptr) {
    boxedFields_.insert(carrier);
  } else if (data.variants.front().style == ir::FieldStyle::None) {
    withMarker_.insert(id);
  }
}

Code Context::marker(const sema::VariantId* variant) const {
  const bool hasMarker =
      variant != nullptr && variant->index == 0 && withMarker_.contains(variant->data);
  return hasMarker ? " { __marker: ::std::marker::PhantomData }" : "";
}

bool Context::isBoxed(sema::VariantId variant, std::uint32_t field) const {
  return boxedFields_.contains(&program.data[variant.data].variants[variant.index].fields[field]);
}

std::int64_t Context::numberOf(sema::VariantId variant) const {
  return *sema::variantNumber(program.data[variant.data], variant.index,
                              sema::evaluatedConstants(program));
}

bool Context::isLazy(ir::ConstantId id) {
  if (program.constants[id].origin.function) return true;
  if (!isOwn(program.constants[id].module)) return false;
  if (const auto known = lazyConstants_.find(id); known != lazyConstants_.end())
    return known->second;
  const syntax::Body& body = *items.constantSyntax[id]->body;
  const bool isLazy = !isConstantInRust(*body.value, typingOf(body));
  lazyConstants_.emplace(id, isLazy);
  return isLazy;
}

bool Context::isConstantInRust(const syntax::Expr& expr, const sema::Typing& typing) {
  const auto isScalarOperand = [&](const syntax::Expr* operand) {
    return ir::isScalar(program.types.kind(typing[*operand].type)) &&
           isConstantInRust(*operand, typing);
  };
  const syntax::Expr& bare = expr.withoutParens();
  if (const auto* constant = typing[bare].as<ir::ConstantId>()) return !isLazy(*constant);
  if (typing[bare].as<ir::Instance>() != nullptr) return false;
  if (const auto* unary = bare.as<syntax::UnaryExpr>())
    return sema::numberLiteral(*unary->operand) != nullptr || isScalarOperand(unary->operand);
  if (const auto* binary = bare.as<syntax::BinaryExpr>())
    return isScalarOperand(binary->left) && isScalarOperand(binary->right);
  if (const auto* cast = bare.as<syntax::CastExpr>())
    return isConstantInRust(*cast->operand, typing);
  return isOneOf<syntax::LiteralExpr, syntax::PathExpr>(bare);
}

}  // namespace sprout::twin
