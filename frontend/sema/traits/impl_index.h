#pragma once

// Finds the few impls that may be for a type, among any number of them. Each is filed in a trie
// under the parts of its header, in the order in which they are written, where a type parameter
// stands for anything. The answer may hold impls that do not fit, but it leaves out none that does.

#include <cstdint>
#include <functional>
#include <vector>

#include "frontend/base/support/hash_map.h"
#include "frontend/base/support/small_vector.h"
#include "frontend/ir/types.h"

namespace sprout::sema {

class ImplIndex {
 public:
  using Candidates = SmallVector<ir::ImplId>;
  // Whether an inference variable can only become a number, as that of a literal can.
  using NumberTest = std::function<bool(ir::TypeId)>;

  explicit ImplIndex(const ir::TypeTable& types) : types_(types) {}

  // Impls are only ever found in their own `group`, such as the index of their trait.
  void add(std::uint32_t group, ir::TypeId self, ir::ImplId impl);
  // For a type in a body, where a parameter is one particular type.
  Candidates mayMatch(std::uint32_t group, ir::TypeId type, const NumberTest& isNumber = {}) const;
  // For the self type of another impl, whose parameters may be anything too.
  Candidates mayUnify(std::uint32_t group, ir::TypeId self) const;

 private:
  using NodeId = Id<struct ImplIndexTag>;
  using Feature = std::uint64_t;
  struct Query {
    bool parametersVary;
    const NumberTest& isNumber;
  };

  // The children of a leaf each hold one impl.
  struct Node {
    NodeId firstChild;
    NodeId nextSibling;
    ir::ImplId impl;
    std::uint32_t argumentCount = 0;  // Of the part that leads here.
  };

  // What is left of the type that is sought: some parts that may be anything, then `types`, then
  // what is left around those.
  struct Rest {
    ir::TypeList types;
    const Rest* outer = nullptr;
    std::size_t unknownCount = 0;
  };

  NodeId addChild(NodeId parent, Node child);
  NodeId addEdge(NodeId parent, Feature feature, std::uint32_t argumentCount);
  NodeId addParts(NodeId node, ir::TypeId type, std::size_t& partsLeft);
  NodeId follow(NodeId parent, Feature feature) const;
  Candidates find(std::uint32_t group, ir::TypeId type, Query query) const;
  void collect(NodeId node, Rest rest, Query query, Candidates& found) const;

  const ir::TypeTable& types_;
  IdVector<NodeId, Node> nodes_{1};  // The root's children are the groups.
  HashMap<std::pair<NodeId, Feature>, NodeId> edges_;
};

}  // namespace sprout::sema
