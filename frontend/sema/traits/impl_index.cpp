#include "frontend/sema/traits/impl_index.h"

#include "frontend/ir/match_type.h"

namespace sprout::sema {
namespace {

constexpr std::uint64_t kAnyType = UINT64_MAX;

// Written out, a type may be exponentially long.
constexpr std::size_t kMostIndexedParts = 64;

std::uint64_t featureOf(const ir::Type& type, bool parametersVary) {
  if (ir::isUndetermined(type) || type.kind == ir::TypeKind::Error) return kAnyType;
  if (type.kind == ir::TypeKind::Parameter && parametersVary) return kAnyType;
  return static_cast<std::uint64_t>(type.kind) << 56 | type.arguments.size() << 32 | type.index;
}

}  // namespace

ImplIndex::NodeId ImplIndex::addChild(NodeId parent, Node child) {
  child.nextSibling = nodes_[parent].firstChild;
  const NodeId id = nodes_.add(child);
  nodes_[parent].firstChild = id;
  return id;
}

ImplIndex::NodeId ImplIndex::addEdge(NodeId parent, Feature feature, std::uint32_t argumentCount) {
  NodeId& child = edges_[{parent, feature}];
  if (!child) child = addChild(parent, {.argumentCount = argumentCount});
  return child;
}

ImplIndex::NodeId ImplIndex::addParts(NodeId node, ir::TypeId type, std::size_t& partsLeft) {
  if (partsLeft == 0) return node;
  --partsLeft;
  const ir::Type shape = types_[type];
  node = addEdge(node, featureOf(shape, true), shape.arguments.size());
  for (const ir::TypeId argument : shape.arguments) node = addParts(node, argument, partsLeft);
  return node;
}

void ImplIndex::add(std::uint32_t group, ir::TypeId self, ir::ImplId impl) {
  std::size_t partsLeft = kMostIndexedParts;
  addChild(addParts(addEdge(NodeId(0), group, 0), self, partsLeft), {.impl = impl});
}

ImplIndex::Candidates ImplIndex::mayMatch(std::uint32_t group, ir::TypeId type,
                                          const NumberTest& isNumber) const {
  return find(group, type, {false, isNumber});
}

ImplIndex::Candidates ImplIndex::mayUnify(std::uint32_t group, ir::TypeId self) const {
  return find(group, self, {true, {}});
}

ImplIndex::NodeId ImplIndex::follow(NodeId parent, Feature feature) const {
  const auto edge = edges_.find({parent, feature});
  return edge == edges_.end() ? NodeId() : edge->second;
}

ImplIndex::Candidates ImplIndex::find(std::uint32_t group, ir::TypeId type, Query query) const {
  Candidates found;
  collect(follow(NodeId(0), group), {.types = {&type, 1}}, query, found);
  return found;
}

void ImplIndex::collect(NodeId node, Rest rest, Query query, Candidates& found) const {
  if (!node) return;
  const NodeId first = nodes_[node].firstChild;
  if (nodes_[first].impl) {
    for (NodeId child = first; child; child = nodes_[child].nextSibling)
      found.add(nodes_[child].impl);
    return;
  }
  if (rest.unknownCount > 0) {
    for (NodeId child = first; child; child = nodes_[child].nextSibling) {
      const std::size_t unknownCount = rest.unknownCount - 1 + nodes_[child].argumentCount;
      collect(child, {rest.types, rest.outer, unknownCount}, query, found);
    }
    return;
  }
  while (rest.types.empty()) rest = *rest.outer;
  const ir::TypeId part = rest.types.front();
  rest.types = rest.types.subspan(1);
  if (const Feature wanted = featureOf(types_[part], query.parametersVary); wanted != kAnyType) {
    collect(follow(node, wanted), {types_[part].arguments, &rest}, query, found);
  } else if (query.isNumber && query.isNumber(part)) {
    for (ir::TypeId number(0); ir::isNumber(types_.kind(number)); ++number.index)
      collect(follow(node, featureOf(types_[number], false)), rest, query, found);
  } else {
    collect(node, {rest.types, rest.outer, 1}, query, found);
    return;
  }
  collect(follow(node, kAnyType), rest, query, found);
}

}  // namespace sprout::sema
