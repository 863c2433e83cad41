#pragma once

// A library file names a standard definition by a text that does not depend on the order or, as far
// as can be, on the files of the standard library: `Option`, `<[T]>::push`, `#PushText`.

#include <string>

#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

std::string standardKey(const Items& items, ir::ModuleId id);
std::string standardKey(const Items& items, ir::DataId id);
std::string standardKey(const Items& items, ir::TraitId id);
std::string standardKey(const Items& items, ir::ImplId id);
std::string standardKey(const Items& items, ir::FunctionId id);
std::string standardKey(const Items& items, ir::ConstantId id);
std::string standardKey(const Items& items, AliasId id);
std::string standardKey(const Items& items, ir::AssociatedTypeId id);

// The table that `Key` indexes.
template <class Key>
auto& tableOf(Items& items) {
  ir::Program& program = items.program;
  if constexpr (std::is_same_v<Key, ir::ModuleId>) return program.modules;
  if constexpr (std::is_same_v<Key, ir::DataId>) return program.data;
  if constexpr (std::is_same_v<Key, ir::TraitId>) return program.traits;
  if constexpr (std::is_same_v<Key, ir::ImplId>) return program.impls;
  if constexpr (std::is_same_v<Key, ir::FunctionId>) return program.functions;
  if constexpr (std::is_same_v<Key, ir::ConstantId>) return program.constants;
  if constexpr (std::is_same_v<Key, AliasId>) return items.aliases;
  if constexpr (std::is_same_v<Key, ir::AssociatedTypeId>) return program.associatedTypes;
}

template <class Key>
ir::ModuleId moduleOf(Items& items, Key id) {
  if constexpr (std::is_same_v<Key, ir::ModuleId>) {
    return id;
  } else {
    return tableOf<Key>(items)[id].module;
  }
}

}  // namespace sprout::sema
