#pragma once

// A Meaning is what a name refers to, and a Scope is the point of view from which it is looked up.
// The nearest declaration wins: first the blocks around the name, then its item's type parameters,
// then the blocks and the module around that item, and last the built-in types and the prelude.
// Variables are not meanings; the body checker looks for those first.

#include <cstdint>
#include <variant>

#include "frontend/ir/definitions.h"

namespace sprout::sema {

using AliasId = Id<struct AliasTag>;

// What a name means after an error has been reported for it. Its uses stay silent.
struct Unresolved {
  bool operator==(const Unresolved&) const = default;
};

// An enum's variant, or a struct as the constructor of its values.
struct VariantId {
  ir::DataId data;
  std::uint32_t index;

  bool operator==(const VariantId&) const = default;
};

// A TypeId is a built-in type, a type parameter or `Self`.
using Meaning = std::variant<Unresolved, ir::ModuleId, ir::DataId, VariantId, ir::TraitId, AliasId,
                             ir::FunctionId, ir::ConstantId, ir::TypeId>;

// As in Rust, a type or module and a value may share a name.
enum class Namespace : std::uint8_t { Types, Values };

// Where a piece of syntax stands.
struct Scope {
  ir::ModuleId module;
  ir::Generics generics;
  ir::TypeId self;  // Unset where there is no `Self`.
  // The module of the item that declares `generics`, if `module` is a block inside that item.
  ir::ModuleId itemModule;
  ir::ImplId impl;  // Through whose trait `Self::Name` is found.

  void enterBlock(ir::ModuleId block) {
    if (!itemModule) itemModule = module;
    module = block;
  }
};

// "a module", "a function", …, for messages.
std::string_view describe(const Meaning& meaning);

}  // namespace sprout::sema
