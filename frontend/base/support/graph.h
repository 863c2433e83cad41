#pragma once

#include <cstdint>
#include <vector>

namespace sprout {

// For each node, numbered from 0, the nodes that it has an edge to.
using Graph = std::vector<std::vector<std::uint32_t>>;

struct Component {
  std::vector<std::uint32_t> nodes;  // In rising order.
  bool isCyclic = false;             // False for one node without an edge to itself.
};

// The strongly connected components, each after all those that it reaches.
std::vector<Component> componentsOf(const Graph& graph);

}  // namespace sprout
