#pragma once

// Sorts the nodes by how they run, and answers the questions that many passes ask of a node.
//
// An analysis has one overload for each of the first four classes, one for each control node, and
// no catch-all. So a new node does not compile until it is put in a class here. If that is one of
// the first four, every analysis then handles it; if not, the build names each one that must learn.

#include <functional>
#include <variant>

#include "frontend/ir/walk.h"

namespace sprout::ir {

// Evaluates each child once, from left to right, reaches the Lends among them, and then does its
// work. It defines no local and does not jump.
template <class Node>
concept OperationNode =
    OneOf<Node, Scalar, Text, ConstantUse, Read, Field, Index, Construct, ArrayLiteral, Closure,
          MakeDyn, Unary, Binary, Cast, Call, ValueCall, DynCall, IntrinsicCall, Unreachable, Drop>;

// Reaches its `place`, which may then change.
template <class Node>
concept ReachNode = OneOf<Node, Lend, Take>;

// Evaluates its `value`, then reaches and changes its `place`.
template <class Node>
concept StoreNode = OneOf<Node, Assign, Update>;

// Evaluates its *bounds*, which are all its children but the `body`, once. Then it runs the body
// any number of times, perhaps with a `counter`.
template <class Node>
concept LoopNode = OneOf<Node, Loop, CountedLoop>;

// Branches, jumps or defines locals, each in a way of its own.
template <class Node>
concept ControlNode = OneOf<Node, Block, Let, If, Match, Labelled, Break, Return>;

template <class... Nodes>
consteval bool eachHasOneClass(std::variant<Nodes...>* /*node*/) {
  return ((OperationNode<Nodes> + ReachNode<Nodes> + StoreNode<Nodes> + LoopNode<Nodes> +
               ControlNode<Nodes> ==
           1) &&
          ...);
}
static_assert(eachHasOneClass(static_cast<Expr::Node*>(nullptr)),
              "put the new node in one of the classes above");

// Calls `visit(Expr*&)` on each bound of a loop, in the order of evaluation.
template <LoopNode Node, class Visit>
void forEachBound(Node& loop, Visit&& visit) {
  std::apply([&](auto&... child) { ((&child != &loop.body ? void(visit(child)) : void()), ...); },
             childrenOf(loop));
}

// Whether only a jump can leave such a loop.
template <LoopNode Node>
inline constexpr bool kIsEndless = OneOf<Node, Loop>;

// Unset if the loop has none.
LocalId counterOf(const LoopNode auto& loop) {
  if constexpr (requires { loop.counter; }) return loop.counter;
  return {};
}

struct LoopParts {
  Expr* body = nullptr;  // Null if the node is no loop.
  LocalId counter;
  bool isEndless = false;
};

inline LoopParts loopParts(const Expr& expr) {
  return visitInline(
      []<class Node>(const Node& node) -> LoopParts {
        if constexpr (LoopNode<Node>) return {node.body, counterOf(node), kIsEndless<Node>};
        return {};
      },
      expr.node);
}

inline bool isLoop(const Expr& expr) { return loopParts(expr).body != nullptr; }

// The place that the node itself may change, or null.
inline Expr* changedPlace(const Expr& expr) {
  return visitInline(
      []<class Node>(const Node& node) -> Expr* {
        if constexpr (ReachNode<Node> || StoreNode<Node>) return node.place;
        return nullptr;
      },
      expr.node);
}

// The operand whose value the node stores in that place, or null.
inline Expr** storedValue(Expr& expr) {
  return visitInline(
      []<class Node>(Node& node) -> Expr** {
        if constexpr (StoreNode<Node>) return &node.value;
        return nullptr;
      },
      expr.node);
}

// Calls `visit` on `expr` and on everything inside it, parents first.
inline void forEachNode(Expr& expr, const std::function<void(Expr&)>& visit) {
  visit(expr);
  forEachChild(expr, [&](Expr* child) { forEachNode(*child, visit); });
}

}  // namespace sprout::ir
