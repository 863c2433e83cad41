#include "frontend/sema/library/standard_keys.h"

#include "frontend/ir/predicates.h"

namespace sprout::sema {
namespace {

constexpr std::string_view kKnownFunctionNames[] = {
#define SPROUT_KNOWN_FUNCTION(Name) #Name,
#include "frontend/ir/known.def"
};

std::string memberKey(const Items& items, const ir::Declaration& member, ir::ImplId impl) {
  return fmt::format("{}::{}", impl ? standardKey(items, impl) : standardKey(items, member.module),
                     items.text(member.name));
}

}  // namespace

std::string standardKey(const Items& items, ir::ModuleId id) {
  return std::string(items.text(items.program.modules[id].name));
}
std::string standardKey(const Items& items, ir::DataId id) {
  return std::string(items.text(items.program.data[id].name));
}
std::string standardKey(const Items& items, ir::TraitId id) {
  return std::string(items.text(items.program.traits[id].name));
}
std::string standardKey(const Items& items, AliasId id) {
  return memberKey(items, items.aliases[id], {});
}
std::string standardKey(const Items& items, ir::AssociatedTypeId id) {
  const ir::AssociatedType& type = items.program.associatedTypes[id];
  return fmt::format(
      "{}::{}", type.trait ? standardKey(items, type.trait) : standardKey(items, type.function),
      items.text(type.name));
}

std::string standardKey(const Items& items, ir::ImplId id) {
  const ir::Impl& impl = items.program.impls[id];
  const bool isBlanket = items.program.types.kind(impl.self) == ir::TypeKind::Parameter;
  const ir::TraitId bound = isBlanket ? ir::firstBound(items.program, impl.self) : ir::TraitId();
  const std::string self =
      bound ? standardKey(items, bound) : ir::typeName(items.program, impl.self);
  return impl.trait
             ? fmt::format("<{} as {}>", self, ir::boundName(items.program, {impl.traitRef()}))
             : fmt::format("<{}>", self);
}

std::string standardKey(const Items& items, ir::ConstantId id) {
  const ir::Constant& constant = items.program.constants[id];
  return memberKey(items, constant, constant.impl);
}

std::string standardKey(const Items& items, ir::FunctionId id) {
  const ir::Function& function = items.program.functions[id];
  if (function.trait)
    return fmt::format("{}::{}", standardKey(items, function.trait), items.text(function.name));
  for (std::size_t known = 0; known < std::size(kKnownFunctionNames) && !function.impl; ++known) {
    if (items.program.known(static_cast<ir::KnownFunction>(known)) == id)
      return fmt::format("#{}", kKnownFunctionNames[known]);
  }
  return memberKey(items, function, function.impl);
}

}  // namespace sprout::sema
