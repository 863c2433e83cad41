#include "frontend/base/support/graph.h"

#include <algorithm>

namespace sprout {
namespace {

// Tarjan's algorithm.
class ComponentFinder {
 public:
  explicit ComponentFinder(const Graph& graph) : graph_(graph), ranks_(graph.size(), kUnseen) {}

  std::vector<Component> find() {
    for (std::uint32_t node = 0; node < graph_.size(); ++node) visit(node);
    return std::move(components_);
  }

 private:
  static constexpr std::uint32_t kUnseen = 0;
  static constexpr std::uint32_t kDone = UINT32_MAX;

  // Returns the lowest rank on the stack that the node reaches.
  std::uint32_t visit(std::uint32_t node) {
    if (ranks_[node] != kUnseen) return ranks_[node];
    stack_.push_back(node);
    const std::uint32_t rank = ranks_[node] = stack_.size();
    std::uint32_t lowest = kDone;
    for (const std::uint32_t next : graph_[node]) lowest = std::min(lowest, visit(next));
    if (lowest < rank) return lowest;

    Component component{{stack_.begin() + rank - 1, stack_.end()}, lowest == rank};
    stack_.resize(rank - 1);
    for (const std::uint32_t member : component.nodes) ranks_[member] = kDone;
    std::ranges::sort(component.nodes);
    components_.push_back(std::move(component));
    return kDone;
  }

  const Graph& graph_;
  std::vector<std::uint32_t> ranks_;
  std::vector<std::uint32_t> stack_;
  std::vector<Component> components_;
};

}  // namespace

std::vector<Component> componentsOf(const Graph& graph) { return ComponentFinder(graph).find(); }

}  // namespace sprout
