#include "frontend/ir/program.h"

#include <algorithm>

#include "frontend/base/support/internal_error.h"
#include "frontend/base/support/small_vector.h"
#include "frontend/ir/match_type.h"

namespace sprout::ir {

TypeList Program::fieldTypes(TypeId type, std::uint32_t variant) const {
  const Type shape = types[type];
  if (shape.kind != TypeKind::Data) return shape.arguments;
  const std::pair key(type, variant);
  if (const auto found = fieldTypes_.find(key); found != fieldTypes_.end()) return found->second;
  SmallVector<TypeId> fields;
  for (const FieldDefinition& field : data[shape.data()].variants[variant].fields) {
    fields.add(types.substitute(field.type, shape.arguments));
  }
  return fieldTypes_[key] = types.list(fields);
}

TypeList Program::identityArguments(Generics generics) const {
  SmallVector<TypeId> arguments;
  for (const TypeParameter& parameter : generics) {
    arguments.add(types.parameter(arguments.size(), parameter.name));
  }
  return types.list(arguments);
}

Instance Program::bind(Instance callee) {
  const TraitId trait = functions[callee.function].trait;
  if (!trait) return callee;
  const TypeId self = callee.arguments.front();
  const Impl& impl = impls[supplier_.implFor(trait, self)];
  const std::span<const FunctionId> members = traits[trait].members;
  const FunctionId member =
      impl.members[std::ranges::find(members, callee.function) - members.begin()];
  if (!member) return callee;

  SmallVector<TypeId> arguments;
  for (std::size_t i = 0; i < impl.generics.size(); ++i) arguments.add({});
  if (matchType(types, impl.self, self, arguments) != TypeMatch::Yes) {
    internalError("the impl for `{}` does not fit `{}`", typeName(*this, impl.self),
                  typeName(*this, self));
  }
  for (const TypeId own : callee.arguments.subspan(1)) arguments.add(own);
  return {member, types.list(arguments)};
}

void Program::setBody(FunctionId function, Body body) {
  bodies_.grownTo(function) = StoredBody{std::move(body)};
}

Program::StoredBody& Program::requireBody(FunctionId function) {
  if (!hasBody(function)) supplier_.supplyBody(function);
  if (!hasBody(function)) internalError("`{}` has no body", symbols.text(functions[function].name));
  return *bodies_[function];
}

}  // namespace sprout::ir
