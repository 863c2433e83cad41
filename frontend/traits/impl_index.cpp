#include "frontend/traits/impl_index.h"

#include <string_view>

namespace sprout::sema {
namespace {

constexpr std::uint64_t kAnyType = UINT64_MAX;
constexpr std::uint64_t kNoType = UINT64_MAX - 1;

// Each has a digit for each step into a type argument.
constexpr std::string_view kIndexedPaths[] = {"", "0", "1", "2", "00", "01", "10", "000"};

std::uint64_t featureAt(const ir::TypeTable& types, ir::TypeId id, std::string_view path,
                        bool parametersVary) {
  const ir::Type type = types[id];
  if (type.kind == ir::TypeKind::Variable || type.kind == ir::TypeKind::Error) return kAnyType;
  if (type.kind == ir::TypeKind::Parameter && parametersVary) return kAnyType;
  if (path.empty()) {
    // With the number of arguments, since the index ends early at `()` and not at other tuples.
    return static_cast<std::uint64_t>(type.kind) << 56 | type.arguments.size() << 32 | type.index;
  }
  const std::size_t step = path.front() - '0';
  if (step >= type.arguments.size()) return kNoType;
  return featureAt(types, type.arguments[step], path.substr(1), parametersVary);
}

}  // namespace

ImplIndex::NodeId ImplIndex::addChild(NodeId parent, ir::ImplId impl) {
  const NodeId child = nodes_.add({.nextSibling = nodes_[parent].firstChild, .impl = impl});
  nodes_[parent].firstChild = child;
  return child;
}

void ImplIndex::add(std::uint32_t group, ir::TypeId self, ir::ImplId impl) {
  NodeId node(0);
  const auto descend = [&](Feature feature) {
    NodeId& child = edges_[{node, feature}];
    if (!child) child = addChild(node);
    node = child;
  };
  descend(group);
  for (const std::string_view path : kIndexedPaths) {
    descend(featureAt(types_, self, path, true));
    if (types_[self].arguments.empty()) break;
  }
  addChild(node, impl);
}

ImplIndex::Candidates ImplIndex::mayMatch(std::uint32_t group, ir::TypeId type) const {
  return find(group, {type, false});
}

ImplIndex::Candidates ImplIndex::mayUnify(std::uint32_t group, ir::TypeId self) const {
  return find(group, {self, true});
}

ImplIndex::Candidates ImplIndex::find(std::uint32_t group, Query query) const {
  Candidates found;
  const auto start = edges_.find({NodeId(0), group});
  if (start != edges_.end()) collect(start->second, query, 0, found);
  return found;
}

void ImplIndex::collect(NodeId node, Query query, std::size_t depth, Candidates& found) const {
  const bool isLeaf = bool(nodes_[nodes_[node].firstChild].impl);
  const Feature wanted =
      isLeaf ? kAnyType : featureAt(types_, query.type, kIndexedPaths[depth], query.parametersVary);
  if (wanted != kAnyType) {
    for (const Feature feature : {wanted, kAnyType}) {
      const auto edge = edges_.find({node, feature});
      if (edge != edges_.end()) collect(edge->second, query, depth + 1, found);
    }
    return;
  }
  for (NodeId child = nodes_[node].firstChild; child; child = nodes_[child].nextSibling) {
    if (isLeaf) {
      found.add(nodes_[child].impl);
    } else {
      collect(child, query, depth + 1, found);
    }
  }
}

}  // namespace sprout::sema
