#pragma once

// Finds the few impls that may be for a type, among any number of them. Each is filed in a trie
// under the outermost types at some fixed positions of its self type, where a type parameter stands
// for anything. The answer may hold impls that do not fit, but it leaves out none that does.

#include <cstdint>
#include <vector>

#include "frontend/ir/types.h"
#include "frontend/support/hash_map.h"
#include "frontend/support/small_vector.h"

namespace sprout::sema {

class ImplIndex {
 public:
  using Candidates = SmallVector<ir::ImplId>;

  explicit ImplIndex(const ir::TypeTable& types) : types_(types) {}

  // Impls are only ever found in their own `group`, such as the index of their trait.
  void add(std::uint32_t group, ir::TypeId self, ir::ImplId impl);
  // For a type in a body, where a parameter is one particular type.
  Candidates mayMatch(std::uint32_t group, ir::TypeId type) const;
  // For the self type of another impl, whose parameters may be anything too.
  Candidates mayUnify(std::uint32_t group, ir::TypeId self) const;

 private:
  using NodeId = Id<struct ImplIndexTag>;
  using Feature = std::uint64_t;
  struct Query {
    ir::TypeId type;
    bool parametersVary;
  };

  // The children of a leaf each hold one impl. A type without arguments has its leaf at once.
  struct Node {
    NodeId firstChild;
    NodeId nextSibling;
    ir::ImplId impl;
  };

  NodeId addChild(NodeId parent, ir::ImplId impl = {});
  Candidates find(std::uint32_t group, Query query) const;
  void collect(NodeId node, Query query, std::size_t depth, Candidates& found) const;

  const ir::TypeTable& types_;
  IdVector<NodeId, Node> nodes_{1};  // The root's children are the groups.
  HashMap<std::pair<NodeId, Feature>, NodeId> edges_;
};

}  // namespace sprout::sema
