#include "frontend/sema/resolve/member_index.h"

#include <algorithm>

namespace sprout::sema {
namespace {

std::uint64_t packed(VariantId variant) {
  return std::uint64_t{variant.data.index} << 32 | variant.index;
}

template <class Map, class Key>
std::optional<std::uint32_t> positionIn(const Map& map, const Key& key) {
  const auto found = map.find(key);
  return found == map.end() ? std::nullopt : std::optional(found->second);
}

template <class Map, class Key>
std::span<const typename Map::mapped_type::value_type> listIn(const Map& map, const Key& key) {
  const auto found = map.find(key);
  if (found == map.end()) return {};
  return found->second;
}

}  // namespace

std::uint64_t MemberIndex::outermost(ir::TypeId type) const {
  const ir::Type shape = program_.types[type];
  const bool isNamed = shape.kind == ir::TypeKind::Data || shape.kind == ir::TypeKind::Dyn;
  return static_cast<std::uint64_t>(shape.kind) << 32 | (isNamed ? shape.index : 0);
}

std::uint32_t MemberIndex::addVariant(VariantId variant, Symbol name) {
  return variants_.emplace(Key(variant.data.index, name), variant.index).first->second;
}

std::uint32_t MemberIndex::addField(VariantId owner, Symbol name, std::uint32_t index) {
  return fields_.emplace(Key(packed(owner), name), index).first->second;
}

void MemberIndex::addInherent(Symbol name, InherentMember member) {
  auto& members = inherent_[Key(outermost(program_.impls[member.impl].self), name)];
  if (members.size() == 1) addToImplIndex(name, members.front().impl, 0);
  if (!members.empty()) addToImplIndex(name, member.impl, members.size());
  members.push_back(member);
}

void MemberIndex::addToImplIndex(Symbol name, ir::ImplId impl, std::uint32_t position) {
  implIndex_.add(name.index, program_.impls[impl].self, impl);
  positionsInList_.emplace(std::pair(impl, name), position);
}

void MemberIndex::addTraitMember(ir::FunctionId member) {
  traitMembers_[program_.functions[member].name].push_back(member);
}

void MemberIndex::addImplementer(const ir::Impl& impl) {
  const std::uint64_t type = outermost(impl.self);
  if (!implementers_.emplace(type, impl.trait).second) return;
  for (const ir::FunctionId id : program_.traits[impl.trait].members) {
    const ir::Function& member = program_.functions[id];
    implemented_[{Key(type, member.name), member.visibleIn}].push_back(id);
  }
}

std::optional<std::uint32_t> MemberIndex::variant(ir::DataId data, Symbol name) const {
  return positionIn(variants_, Key(data.index, name));
}

std::optional<std::uint32_t> MemberIndex::field(VariantId owner, Symbol name) const {
  return positionIn(fields_, Key(packed(owner), name));
}

std::span<const InherentMember> MemberIndex::inherent(ir::TypeId type, Symbol name) const {
  return listIn(inherent_, Key(outermost(type), name));
}

SmallVector<InherentMember, 4> MemberIndex::likelyInherent(
    ir::TypeId type, Symbol name, const ImplIndex::NumberTest& isNumber) const {
  const std::span<const InherentMember> all = inherent(type, name);
  if (all.size() <= 1) return SmallVector<InherentMember, 4>(all);
  SmallVector<std::uint32_t> positions;
  for (const ir::ImplId impl : implIndex_.mayMatch(name.index, type, isNumber)) {
    // An impl over a class of numbers may match too, but it is in another list.
    if (outermost(program_.impls[impl].self) == outermost(type))
      positions.add(positionsInList_.at({impl, name}));
  }
  std::ranges::sort(positions);
  SmallVector<InherentMember, 4> members;
  for (const std::uint32_t position : positions) members.add(all[position]);
  return members;
}

std::span<const ir::FunctionId> MemberIndex::traitMembers(Symbol name) const {
  return listIn(traitMembers_, name);
}

std::span<const ir::FunctionId> MemberIndex::implementedMembers(ir::TypeId type, Symbol name,
                                                                ir::ModuleId visibleIn) const {
  return listIn(implemented_, std::pair(Key(outermost(type), name), visibleIn));
}

std::vector<std::string_view> MemberIndex::memberNames(ir::TypeId type) const {
  const auto isHidden = [&](const ir::Declaration& member) {
    return member.visibleIn && program_.modules[member.module].isStandard;
  };
  const bool isNumber = ir::isNumber(program_.types.kind(type));
  std::vector<std::string_view> names;
  for (const auto& [key, members] : inherent_) {
    const bool overClass = key.first >> 32 == static_cast<std::uint64_t>(ir::TypeKind::Parameter);
    if (key.first != outermost(type) && !(isNumber && overClass)) continue;
    const auto* function = std::get_if<ir::FunctionId>(&members.front().definition);
    if (function != nullptr && isHidden(program_.functions[*function])) continue;
    names.push_back(program_.symbols.text(key.second));
  }
  for (const auto& [name, members] : traitMembers_) {
    if (!isHidden(program_.functions[members.back()])) names.push_back(program_.symbols.text(name));
  }
  return names;
}

}  // namespace sprout::sema
