#include "frontend/ir/layout/boxing.h"

#include <algorithm>
#include <tuple>

namespace sprout::ir {

bool Boxing::isBoxed(DataId definition) {
  decideUpTo(definition);
  return containment_.isIndirect(definition);
}

bool Boxing::mayNestDeeply(TypeId id) {
  const Type type = program_.types[id];
  if (type.kind == TypeKind::Function || type.kind == TypeKind::Dyn ||
      type.kind == TypeKind::Projection)
    return true;
  if (type.kind == TypeKind::Data) {
    decideUpTo(type.data());
    if (deepDefinitions_[type.data()]) return true;
  }
  if (type.arguments.empty()) return false;
  if (const auto found = deepTypes_.find(id); found != deepTypes_.end()) return found->second;
  const bool isDeep =
      std::ranges::any_of(type.arguments, [this](TypeId part) { return mayNestDeeply(part); });
  return deepTypes_[id] = isDeep;
}

void Boxing::decideUpTo(DataId definition) {
  if (deepDefinitions_.contains(definition)) return;
  for (const DefinitionGroup& group : containment_.discover({&definition, 1})) {
    bool isDeep = group.isCyclic;
    for (const DataId member : group.members) {
      if (member == program_.known(KnownData::Shared) ||
          member == program_.known(KnownData::DynCell))
        containment_.makeIndirect(member);
      for (const Variant& variant : program_.data[member].variants) {
        for (const FieldDefinition& field : variant.fields) {
          isDeep = isDeep || mayNestDeeply(field.type);
        }
      }
      deepDefinitions_[member] = isDeep;
    }
    while (boxSomeOf(group.members)) {
    }
  }
}

// False once no cycle is left.
bool Boxing::boxSomeOf(std::span<const DataId> group) {
  const Graph graph = containment_.inlineGraph(group);
  bool found = false;
  for (const Component& component : componentsOf(graph)) {
    if (!component.isCyclic) continue;
    breakCycle(group, graph, component);
    found = true;
  }
  return found;
}

void Boxing::breakCycle(std::span<const DataId> group, const Graph& graph, const Component& cycle) {
  // Choosing one box at a time is quadratic, so a larger tangle is boxed all over.
  constexpr std::size_t kLargestSearch = 128;
  bool isBroken = false;
  for (const std::uint32_t node : cycle.nodes) {
    if (cycle.nodes.size() > kLargestSearch || std::ranges::count(graph[node], node) != 0) {
      containment_.makeIndirect(group[node]);
      isBroken = true;
    }
  }
  if (isBroken) return;

  // The member on the most paths. An enum wins a tie, as its variants without fields need no cell.
  const auto merit = [&](std::uint32_t node) {
    std::size_t in = 0;
    std::size_t out = 0;
    for (const std::uint32_t other : cycle.nodes) {
      in += std::ranges::count(graph[other], node);
      out += std::ranges::count(graph[node], other);
    }
    return std::tuple(in * out, program_.data[group[node]].isEnum);
  };
  containment_.makeIndirect(group[std::ranges::max(cycle.nodes, {}, merit)]);
}

}  // namespace sprout::ir
