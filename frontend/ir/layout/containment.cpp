#include "frontend/ir/layout/containment.h"

#include <algorithm>

namespace sprout::ir {

std::vector<DefinitionGroup> Containment::discover(std::span<const DataId> roots) {
  std::vector<DataId> found;
  HashMap<DataId, std::uint32_t> positions;
  const auto meet = [&](DataId definition) {
    if (std::exchange(entries_.grownTo(definition).isDiscovered, true)) return;
    positions.emplace(definition, found.size());
    found.push_back(definition);
  };
  for (const DataId root : roots) meet(root);

  Graph graph;
  while (graph.size() < found.size()) {
    const DataId definition = found[graph.size()];
    std::vector<std::uint32_t>& edges = graph.emplace_back();
    forEachTypeIn(program_, definition, [&](TypeId id) {
      const Type type = program_.types[id];
      if (type.kind != TypeKind::Data) return;
      meet(type.data());
      if (const auto at = positions.find(type.data()); at != positions.end()) {
        edges.push_back(at->second);
      }
    });
  }

  std::vector<DefinitionGroup> groups;
  for (const Component& component : componentsOf(graph)) {
    DefinitionGroup& group = groups.emplace_back(DefinitionGroup{.isCyclic = component.isCyclic});
    for (const std::uint32_t node : component.nodes) group.members.push_back(found[node]);
    std::ranges::sort(group.members);
  }
  return groups;
}

template <class Visit>
void Containment::forEachInlineType(DataId definition, Visit visit) {
  if (entries_[definition].isIndirect) return;
  const auto enters = [this](const Type& type, std::size_t position) {
    return type.kind == TypeKind::Tuple ||
           (type.kind == TypeKind::Data &&
            entries_[type.data()].inlineParameters.contains(position));
  };
  forEachTypeIn(program_, definition, enters, [&](TypeId id) { visit(program_.types[id]); });
}

Graph Containment::inlineGraph(std::span<const DataId> group) {
  for (const DataId member : group) entries_[member].inlineParameters = {};
  Graph graph(group.size());
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::size_t i = group.size(); i-- > 0;) {
      graph[i].clear();
      forEachInlineType(group[i], [&](const Type& type) {
        if (type.kind == TypeKind::Parameter) {
          grew |= entries_[group[i]].inlineParameters.insert(type.index);
        } else if (type.kind == TypeKind::Data && std::ranges::binary_search(group, type.data())) {
          graph[i].push_back(std::ranges::lower_bound(group, type.data()) - group.begin());
        }
      });
    }
  }
  return graph;
}

}  // namespace sprout::ir
