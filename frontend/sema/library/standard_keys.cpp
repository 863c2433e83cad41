#include "frontend/sema/library/standard_keys.h"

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

std::string standardKey(const Items& items, ir::ImplId id) {
  const ir::Impl& impl = items.program.impls[id];
  const bool isOverClass = items.program.types.kind(impl.self) == ir::TypeKind::Parameter;
  const std::string self = isOverClass ? standardKey(items, impl.generics.front().bounds.front())
                                       : ir::typeName(items.program, impl.self);
  return impl.trait ? fmt::format("<{} as {}>", self, standardKey(items, impl.trait))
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
