#include "difftest/mutate/outline.h"

namespace sprout::difftest {
namespace {

using namespace syntax;

template <class Family>
const Family* asFamily(Node node) {
  const auto* member = std::get_if<const Family*>(&node);
  return member != nullptr ? *member : nullptr;
}

bool takesValueOf(Node parent, const Expr& child) {
  if (isOneOf<MutExpr, RangeExpr, WildcardExpr>(child.withoutParens())) return false;
  if (const auto* statement = asFamily<Stmt>(parent)) {
    const auto* let = statement->as<LetStmt>();
    return let != nullptr && let->value == &child;
  }
  const auto* expr = asFamily<Expr>(parent);
  if (expr == nullptr) return false;
  if (const auto* call = expr->as<CallExpr>()) return call->callee != &child;
  if (const auto* call = expr->as<MethodCallExpr>()) return call->receiver != &child;
  if (const auto* index = expr->as<IndexExpr>()) return index->index == &child;
  if (const auto* assignment = expr->as<AssignExpr>()) return assignment->value == &child;
  if (const auto* branch = expr->as<IfExpr>()) return branch->condition == &child;
  if (const auto* block = expr->as<BlockExpr>()) return block->tail == &child;
  return isOneOf<TupleExpr, ArrayExpr, RepeatExpr, BinaryExpr, RangeExpr, MatchExpr, MatchesExpr,
                 ReturnExpr, BreakExpr, MacroExpr>(*expr);
}

}  // namespace

Outline::Outline(std::string source) : document_(std::move(source), {}, Properties::Editable) {
  SourceOffset end = 0;
  for (const Node node : document_.nodes()) {
    if (spanOf(node).begin < end) continue;
    end = spanOf(node).end;
    if (const auto* function = asFamily<Item>(node)->as<FunctionItem>())
      rootFunctions_.push_back(function);
    visit(node, {});
  }
}

void Outline::visit(Node node, Position position) {
  const auto* expr = asFamily<Expr>(node);
  if (expr != nullptr) {
    if (!document_.isEditable(*expr)) return;
    const ir::TypeId type = document_.typed(*expr).type;
    if (position.function != nullptr)
      expressions_.push_back(
          {expr, position.function, type, position.isValue && !position.isAssigned && type});
    position.scope = expr->span;
  } else if (const auto* item = asFamily<Item>(node)) {
    position = {item->as<FunctionItem>() != nullptr ? item : nullptr, item->span};
  } else if (position.function == nullptr) {
    return;
  } else if (const auto* statement = asFamily<Stmt>(node)) {
    statements_.push_back({statement, position.function});
    position.scope.begin = statement->span.end;
  } else if (const auto* pattern = asFamily<Pattern>(node)) {
    const sema::TypedNode typed = document_.typed(*pattern);
    // The document has no types for the patterns of parameters.
    if (const auto* name = pattern->as<NamePattern>();
        name != nullptr && !document_.usesOf(*name).empty()) {
      const std::vector<const Expr*> uses = document_.usesOf(*name);
      variables_.push_back({name, position.function,
                            typed.type ? typed.type : document_.typed(*uses[0]).type,
                            position.scope, uses});
    }
  }
  const auto* assignment = expr != nullptr ? expr->as<AssignExpr>() : nullptr;
  forEachChild(node, [&](Node child) {
    const auto* operand = asFamily<Expr>(child);
    Position inner = position;
    inner.isValue = operand != nullptr && takesValueOf(node, *operand);
    inner.isAssigned = assignment != nullptr ? assignment->target == operand
                                             : position.isAssigned && expr != nullptr &&
                                                   isOneOf<TupleExpr, ParenExpr>(*expr);
    visit(child, inner);
  });
}

bool holdsThroughout(const Expr& expr, const std::function<bool(const Expr&)>& test) {
  bool holds = true;
  const std::function<void(Node)> search = [&](Node node) {
    if (const auto* inner = asFamily<Expr>(node)) holds = holds && test(*inner);
    if (holds) forEachChild(node, search);
  };
  search(&expr);
  return holds;
}

}  // namespace sprout::difftest
