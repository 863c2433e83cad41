// Blocks, branches, loops and jumps. Most of them need no node: they only choose successors.

#include "frontend/ir/walk.h"
#include "interp/translate/tree_builder.h"

namespace sprout::interp {

using ir::Expr;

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
  // A last statement that gives `()` can stand for the result, and a call there be a tail call.
  if (result == nullptr && !statements.empty() && statements.back()->type == ir::kUnit) {
    result = statements.back();
    statements = statements.first(statements.size() - 1);
  }
  for (const Expr* item : statements) statement(*item);
  return result != nullptr ? build(*result, target) : noValue(expr, target);
}

void TreeBuilder::require(const Expr& condition, Junction* otherwise) {
  Junction* onward = code_.junction();
  const std::size_t top = code_.top();
  deliver(condition, {.kind = Target::Kind::Branch, .yes = onward, .no = otherwise});
  // The condition may bind locals for what follows, unless a Block ends them.
  if (!condition.is<ir::Match>()) code_.setTop(top);
  code_.place(onward);
}

Value TreeBuilder::build(const ir::If& node, const Expr& expr, const Target& target) {
  const Target result = settle(target, expr.type);
  Junction* otherwise = code_.junction();
  Junction* end = code_.junction();
  const std::size_t top = code_.top();
  require(*node.condition, otherwise);
  deliver(*node.then, result);
  code_.jump(end);
  code_.setTop(top);
  code_.place(otherwise);
  deliver(*node.otherwise, result);
  code_.place(end);
  code_.setTop(top);
  return result.slot;
}

Value TreeBuilder::build(const ir::Labelled& node, const Expr& expr, const Target& target) {
  const Label label{settle(target, expr.type), code_.junction(), temporaries_.size()};
  labels_[node.label] = label;
  const std::size_t top = code_.top();
  deliver(*node.body, label.target);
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

void TreeBuilder::loopBody(const Expr& body, Junction* head) {
  if (loopDepth_++ == 0) keepConstants(body);
  code_.place(head);
  statement(body);
  if (--loopDepth_ == 0) code_.forgetConstants();
}

Value TreeBuilder::build(const ir::Loop& node, const Expr& expr, const Target& target) {
  Junction* head = code_.junction();
  loopBody(*node.body, head);
  code_.loopBack(head);
  return noValue(expr, target);
}

Value TreeBuilder::build(const ir::CountedLoop& node, const Expr& /*expr*/,
                         const Target& /*target*/) {
  const Value counter = declare(node.counter);
  deliver(*node.start, Target::fresh(counter));
  const Value end = code_.stable(build(*node.end));
  Junction* head = code_.junction();
  Junction* exit = code_.junction();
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
    deliver(value, label.target);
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
