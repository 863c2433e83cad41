#pragma once

// The one list of each node's children. A pass that rewrites a few kinds of node recurses through
// these lists. One that follows the flow of control also needs the classes in queries.h.

#include <tuple>
#include <type_traits>

#include "frontend/base/support/visit.h"
#include "frontend/ir/expr.h"

namespace sprout::ir {

template <class Node, class... Kinds>
concept OneOf = (std::is_same_v<std::remove_const_t<Node>, Kinds> || ...);

// A tuple of references to the members that hold children, in the order of evaluation.
template <OneOf<Scalar, Text, ConstantUse, Read, Unreachable, Drop> Node>
auto childrenOf(Node& /*leaf*/) {
  return std::tie();
}
auto childrenOf(OneOf<Field> auto& node) { return std::tie(node.base); }
auto childrenOf(OneOf<Index> auto& node) { return std::tie(node.base, node.index); }
auto childrenOf(OneOf<Lend, Take> auto& node) { return std::tie(node.place); }
auto childrenOf(OneOf<Construct> auto& node) { return std::tie(node.fields); }
auto childrenOf(OneOf<ArrayLiteral> auto& node) { return std::tie(node.elements); }
auto childrenOf(OneOf<Closure> auto& node) { return std::tie(node.captures); }
auto childrenOf(OneOf<Unary, Cast> auto& node) { return std::tie(node.operand); }
auto childrenOf(OneOf<Binary> auto& node) { return std::tie(node.left, node.right); }
auto childrenOf(OneOf<Call, DynCall, IntrinsicCall> auto& node) { return std::tie(node.arguments); }
auto childrenOf(OneOf<ValueCall> auto& node) { return std::tie(node.callee, node.arguments); }
auto childrenOf(OneOf<Block> auto& node) { return std::tie(node.statements, node.result); }
auto childrenOf(OneOf<MakeDyn, Let, Break, Return> auto& node) { return std::tie(node.value); }
auto childrenOf(OneOf<Assign, Update> auto& node) { return std::tie(node.value, node.place); }
auto childrenOf(OneOf<If> auto& node) {
  return std::tie(node.condition, node.then, node.otherwise);
}
auto childrenOf(OneOf<Match> auto& node) { return std::tie(node.subject, node.arms); }
auto childrenOf(OneOf<Labelled, Loop> auto& node) { return std::tie(node.body); }
auto childrenOf(OneOf<CountedLoop> auto& node) { return std::tie(node.start, node.end, node.body); }

namespace walk_detail {

template <class Child, class Visit>
void each(Child& child, Visit& visit) {
  if constexpr (OneOf<Child, ExprList>) {
    for (Expr*& item : child) visit(item);
  } else if constexpr (OneOf<Child, std::span<Arm>>) {
    for (Arm& arm : child) {
      each(arm.guard, visit);
      visit(arm.body);
    }
  } else if (child != nullptr) {
    visit(child);
  }
}

}  // namespace walk_detail

// Calls `visit(Expr*&)` on each child in the order of evaluation. Of a const Expr: `visit(Expr*)`.
template <OneOf<Expr> Parent, class Visit>
void forEachChild(Parent& expr, Visit&& visit) {
  visitInline(
      [&](auto& node) {
        std::apply([&](auto&... child) { (walk_detail::each(child, visit), ...); },
                   childrenOf(node));
      },
      expr.node);
}

// Calls `visit(Pattern*&)` on each direct part of a pattern.
template <OneOf<Pattern> Parent, class Visit>
void forEachChild(Parent& pattern, Visit&& visit) {
  const auto all = [&](PatternList parts) {
    for (Pattern*& part : parts) visit(part);
  };
  if (auto* binding = pattern.template as<BindingPattern>()) {
    if (binding->inner != nullptr) visit(binding->inner);
  } else if (auto* variant = pattern.template as<VariantPattern>()) {
    all(variant->fields);
  } else if (auto* array = pattern.template as<ArrayPattern>()) {
    all(array->elements);
    if (array->rest != nullptr) visit(array->rest);
  } else if (auto* choice = pattern.template as<OrPattern>()) {
    all(choice->alternatives);
  }
}

// Calls `visit(LocalId)` once for each local that a pattern binds.
template <class Visit>
void forEachBinding(const Pattern& pattern, Visit&& visit) {
  if (const auto* choice = pattern.as<OrPattern>()) {
    forEachBinding(*choice->alternatives.front(), visit);
    return;
  }
  if (const auto* binding = pattern.as<BindingPattern>()) visit(binding->local);
  forEachChild(pattern, [&](const Pattern* part) { forEachBinding(*part, visit); });
}

// What lies under any Field and Index steps: a Read, if `expr` is a place.
template <OneOf<Expr> Start>
Start& baseOf(Start& expr) {
  if (const auto* field = expr.template as<Field>()) return baseOf<Start>(*field->base);
  if (const auto* index = expr.template as<Index>()) return baseOf<Start>(*index->base);
  return expr;  // NOLINT(bugprone-return-const-ref-from-parameter): nodes are never temporaries.
}

}  // namespace sprout::ir
