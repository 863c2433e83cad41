// Blocks, branches, loops and jumps. Most of them need no node: they only choose successors.

#include "frontend/ir/same_place.h"
#include "frontend/ir/walk.h"
#include "frontend/passes/ownership.h"
#include "interp/translate/tree_builder.h"

namespace sprout::interp {

using ir::Expr;

namespace {

// If it gives one of the two i64s that it compares: whether that is the lesser.
std::optional<bool> picksLesser(const ir::If& choice) {
  using enum ir::BinaryOp;
  const auto* test = choice.condition->as<ir::Binary>();
  if (test == nullptr || test->left->type != ir::kI64 || choice.then->type != ir::kI64 ||
      test->op == Equal || test->op == NotEqual) {
    return std::nullopt;
  }
  const bool isLess = test->op == Less || test->op == LessEqual;
  const auto picks = [&](const Expr* then, const Expr* otherwise) {
    return ir::isSame(*choice.then, *then) && ir::isSame(*choice.otherwise, *otherwise);
  };
  const bool picksLeft = picks(test->left, test->right);
  if (!picksLeft && !picks(test->right, test->left)) return std::nullopt;
  if (ir::movesAnything(*choice.then) || ir::movesAnything(*choice.otherwise)) return std::nullopt;
  return picksLeft == isLess;
}

}  // namespace

void TreeBuilder::statement(const Expr& expr) {
  const std::size_t top = code_.top();
  const Value value = build(expr);
  if (const Witness& witness = witnessOf(expr.type); witness.isTrivial()) {
    code_.discard(value);
  } else {
    code_.release(code_.inSlot(value), witness);
  }
  if (!expr.is<ir::Let>() && !expr.is<ir::Match>()) code_.setTop(top);
}

Value TreeBuilder::noValue(const Expr& expr, const Target& target) {
  return target.slot.size != 0 ? target.slot : code_.allocate(sizeOf(expr.type));
}

Value TreeBuilder::build(const ir::Block& node, const Expr& expr, const Target& target) {
  const Expr* result = node.result;
  std::span<Expr* const> statements = node.statements;
  // A last statement that gives `()` can serve as the result. A call there is then a tail call.
  if (result == nullptr && !statements.empty() && statements.back()->type == ir::kUnit) {
    result = statements.back();
    statements = statements.first(statements.size() - 1);
  }
  for (const Expr* item : statements) statement(*item);
  return result != nullptr ? build(*result, target) : noValue(expr, target);
}

void TreeBuilder::require(const Expr& condition, JoinPoint* otherwise) {
  JoinPoint* onward = code_.joinPoint();
  const std::size_t top = code_.top();
  buildInto(condition, {.kind = Target::Kind::Branch, .yes = onward, .no = otherwise});
  // The condition may bind locals for what follows, unless a Block ends them.
  if (!condition.is<ir::Match>()) code_.setTop(top);
  code_.place(onward);
}

Value TreeBuilder::build(const ir::If& node, const Expr& expr, const Target& target) {
  if (const std::optional<bool> isLeast = isPlain() ? std::nullopt : picksLesser(node)) {
    const auto& test = *node.condition->as<ir::Binary>();
    const auto [left, right] = operands(*test.left, *test.right);
    return nodes_.extreme(*isLeast, left, right);
  }
  const Target result = withSlot(target, expr.type);
  JoinPoint* otherwise = code_.joinPoint();
  JoinPoint* end = code_.joinPoint();
  const std::size_t top = code_.top();
  require(*node.condition, otherwise);
  buildInto(*node.then, result);
  code_.jump(end);
  code_.setTop(top);
  code_.place(otherwise);
  buildInto(*node.otherwise, result);
  code_.place(end);
  code_.setTop(top);
  return result.slot;
}

Value TreeBuilder::build(const ir::Labelled& node, const Expr& expr, const Target& target) {
  const Label label{withSlot(target, expr.type), code_.joinPoint(), temporaries_.size()};
  labels_[node.label] = label;
  const std::size_t top = code_.top();
  buildInto(*node.body, label.target);
  code_.place(label.end);
  code_.setTop(top);
  return label.target.slot;
}

// An element is found from two slots, so a constant array or index is put in one before the loop.
void TreeBuilder::keepConstants(const Expr& expr) {
  if (const auto* index = expr.as<ir::Index>()) {
    if (const auto* position = index->index->as<ir::Scalar>()) code_.keepInSlot(position->bits);
    if (index->base->is<ir::ConstantUse>())
      code_.keepInSlot(staticValue(*index->base).operand.constant);
  }
  forEachChild(expr, [&](const Expr* child) { keepConstants(*child); });
}

void TreeBuilder::loopBody(const Expr& body, JoinPoint* head) {
  if (loopDepth_++ == 0) keepConstants(body);
  code_.place(head);
  statement(body);
  if (--loopDepth_ == 0) code_.forgetConstants();
}

Value TreeBuilder::build(const ir::Loop& node, const Expr& expr, const Target& target) {
  JoinPoint* head = code_.joinPoint();
  loopBody(*node.body, head);
  code_.loopBack(head);
  return noValue(expr, target);
}

Value TreeBuilder::build(const ir::CountedLoop& node, const Expr& /*expr*/,
                         const Target& /*target*/) {
  const Value counter = declare(node.counter);
  buildInto(*node.start, Target::fresh(counter));
  const Value end = code_.stable(build(*node.end));
  JoinPoint* head = code_.joinPoint();
  JoinPoint* exit = code_.joinPoint();
  const ir::BinaryOp enters = node.inclusive ? ir::BinaryOp::LessEqual : ir::BinaryOp::Less;
  code_.require(nodes_.compare(enters, ir::TypeKind::I64, counter, end), exit);
  loopBody(*node.body, head);
  code_.branch(nodes_.step(counter.operand.slot, end, node.inclusive), head, exit);
  code_.place(exit);
  return {};
}

// Only a jump out of a guard has temporaries to drop: the arrays that its pattern made.
void TreeBuilder::leave(const Expr& value, const Label& label) {
  if (temporaries_.size() == label.temporaries) {
    buildInto(value, label.target);
  } else {
    const Value kept = code_.stable(build(value));
    releaseTemporaries(label.temporaries);
    put(kept, label.target);
  }
  if (label.end != nullptr) code_.jump(label.end);
}

Value TreeBuilder::build(const ir::Break& node, const Expr& expr, const Target& target) {
  leave(*node.value, labels_[node.label]);
  return noValue(expr, target);
}

Value TreeBuilder::build(const ir::Return& node, const Expr& expr, const Target& target) {
  leave(*node.value, caller_);
  return noValue(expr, target);
}

Value TreeBuilder::build(const ir::Unreachable& /*node*/, const Expr& expr, const Target& target) {
  code_.yield(Value::tree(nodes_.unreachable(), nullptr, false));
  return noValue(expr, target);
}

}  // namespace sprout::interp
