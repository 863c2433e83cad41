#include "frontend/ir/types.h"

#include <algorithm>

#include "frontend/base/support/small_vector.h"

namespace sprout::ir {

std::size_t TypeTable::ShapeHash::operator()(const Type& type) const {
  std::uint64_t hash = mixHash(static_cast<std::uint64_t>(type.kind) << 32, type.index);
  for (const TypeId argument : type.arguments) hash = mixHash(hash, argument.index);
  if (type.kind != TypeKind::Parameter) return hash;
  return mixHash(mixHash(hash, type.name.index), type.environment.index);
}

bool TypeTable::SameShape::operator()(TypeId id, const Type& type) const {
  const Type& stored = (*types)[id];
  return type.kind == stored.kind && type.index == stored.index && type.name == stored.name &&
         (type.kind != TypeKind::Parameter || type.environment == stored.environment) &&
         std::ranges::equal(type.arguments, stored.arguments);
}

TypeTable::TypeTable() : interned_(1024, ShapeHash{&types_}, SameShape{&types_}) {
  for (std::uint32_t kind = 0; kind <= kUnit.index; ++kind) {
    intern({.kind = static_cast<TypeKind>(kind)});
  }
}

TypeId TypeTable::intern(Type type) const {
  if (const auto found = interned_.find(type); found != interned_.end()) return *found;
  type.hasParameter = type.kind == TypeKind::Parameter;
  type.hasVariable = type.kind == TypeKind::Variable;
  type.hasError = type.kind == TypeKind::Error;
  type.hasProjection = type.kind == TypeKind::Projection;
  type.hasOpaque = type.kind == TypeKind::Opaque;
  if (type.kind != TypeKind::Parameter) type.environment = {};
  for (const TypeId argument : type.arguments) {
    const Type& part = types_[argument];
    type.hasParameter |= part.hasParameter;
    type.hasVariable |= part.hasVariable;
    type.hasError |= part.hasError;
    type.hasProjection |= part.hasProjection;
    type.hasOpaque |= part.hasOpaque;
    if (part.environment) type.environment = part.environment;
  }
  type.arguments = lists_.copy(type.arguments);
  const TypeId id = types_.add(type);
  interned_.insert(id);
  return id;
}

TypeId TypeTable::wrap(TypeKind kind, TypeId argument) const {
  return intern({.kind = kind, .arguments = {&argument, 1}});
}

TypeId TypeTable::function(TypeList parameters, TypeId result) const {
  SmallVector<TypeId> arguments(parameters);
  arguments.add(result);
  return intern({.kind = TypeKind::Function, .arguments = arguments});
}

TypeId TypeTable::data(DataId definition, TypeList arguments) const {
  return intern({.kind = TypeKind::Data, .index = definition.index, .arguments = arguments});
}

TypeId TypeTable::parameter(std::uint32_t index, Symbol name, EnvironmentId environment) const {
  return intern(
      {.kind = TypeKind::Parameter, .index = index, .name = name, .environment = environment});
}

TypeId TypeTable::variable(std::uint32_t index) const {
  while (variables_.size() <= index) {
    const auto next = static_cast<std::uint32_t>(variables_.size());
    variables_.push_back(intern({.kind = TypeKind::Variable, .index = next}));
  }
  return variables_[index];
}

TypeId TypeTable::withArguments(TypeId type, TypeList arguments) const {
  Type changed = types_[type];
  changed.arguments = arguments;
  return intern(changed);
}

TypeList TypeTable::substitute(TypeList types, TypeList arguments) const {
  SmallVector<TypeId> result;
  for (const TypeId type : types) result.add(substitute(type, arguments));
  return list(result);
}

TypeId TypeTable::substituteParts(TypeId type, TypeList arguments, unsigned depth) const {
  const Type shape = types_[type];
  if (!shape.hasParameter) return type;
  if (shape.kind == TypeKind::Parameter) return arguments[shape.index];
  if (depth == kDepthWorthMemoising) arguments = list(arguments);
  const bool isMemoised = depth >= kDepthWorthMemoising;
  const std::pair key(type, arguments.data());
  if (const auto found = isMemoised ? substitutions_.find(key) : substitutions_.end();
      found != substitutions_.end()) {
    return found->second;
  }
  SmallVector<TypeId> parts;
  for (const TypeId part : shape.arguments) parts.add(substituteParts(part, arguments, depth + 1));
  const TypeId result = withArguments(type, parts);
  if (isMemoised) substitutions_.emplace(key, result);
  return result;
}

}  // namespace sprout::ir
