#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "frontend/base/support/hash_map.h"
#include "frontend/base/support/small_vector.h"
#include "frontend/ir/program.h"
#include "frontend/sema/resolve/meaning.h"
#include "frontend/sema/traits/impl_index.h"

namespace sprout::sema {

// A function or constant of an inherent impl.
struct InherentMember {
  ir::ImplId impl;
  std::variant<ir::FunctionId, ir::ConstantId> definition;
};

// Finds, by name, what belongs to a type or trait: variants, fields, and members of impls.
class MemberIndex {
 public:
  explicit MemberIndex(const ir::Program& program) : program_(program) {}

  // Both return the earlier position instead, if the name is taken.
  std::uint32_t addVariant(VariantId variant, Symbol name);
  std::uint32_t addField(VariantId owner, Symbol name, std::uint32_t index);
  void addInherent(Symbol name, InherentMember member);
  void addTraitMember(ir::FunctionId member);
  // For an impl of one of the program's own traits.
  void addImplementer(const ir::Impl& impl);

  std::optional<std::uint32_t> variant(ir::DataId data, Symbol name) const;
  std::optional<std::uint32_t> field(VariantId owner, Symbol name) const;
  // Of the impls for the same outermost type. Impls over a class of numbers stand under any
  // Parameter type.
  std::span<const InherentMember> inherent(ir::TypeId type, Symbol name) const;
  // The few of those, in the same order, whose impl may be for all of `type`.
  SmallVector<InherentMember, 4> likelyInherent(ir::TypeId type, Symbol name,
                                                const ImplIndex::NumberTest& isNumber) const;
  std::span<const ir::FunctionId> traitMembers(Symbol name) const;
  // Those that are visible in just `visibleIn` and whose trait has an impl for this outermost type.
  std::span<const ir::FunctionId> implementedMembers(ir::TypeId type, Symbol name,
                                                     ir::ModuleId visibleIn) const;

  // For spelling suggestions.
  std::vector<std::string_view> memberNames(ir::TypeId type) const;

 private:
  using Key = std::pair<std::uint64_t, Symbol>;

  std::uint64_t outermost(ir::TypeId type) const;
  void addToImplIndex(Symbol name, ir::ImplId impl, std::uint32_t position);

  const ir::Program& program_;
  HashMap<Key, std::uint32_t> variants_;
  HashMap<Key, std::uint32_t> fields_;
  HashMap<Key, std::vector<InherentMember>> inherent_;
  // Only for the lists in `inherent_` that have several members. A group is a member's name.
  ImplIndex implIndex_{program_.types};
  HashMap<std::pair<ir::ImplId, Symbol>, std::uint32_t> positionsInList_;
  HashMap<Symbol, std::vector<ir::FunctionId>> traitMembers_;
  HashSet<std::pair<std::uint64_t, ir::TraitId>> implementers_;
  HashMap<std::pair<Key, ir::ModuleId>, std::vector<ir::FunctionId>> implemented_;
};

}  // namespace sprout::sema
