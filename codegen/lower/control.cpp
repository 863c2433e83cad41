#include "codegen/lower/function.h"
#include "codegen/lower/matching.h"
#include "codegen/passes/tail_calls.h"
#include "frontend/ir/places.h"

namespace sprout::codegen {

using Use = Destination::Use;

void FunctionLowering::emitTo(const ir::Expr& expr, Destination& destination) {
  if (e_.isDead()) return;
  const FunctionDebugInfo::Visit visit(debug_.get(), expr);
  const auto emitNode = [&]<class Node>(const Node& node) {
    if constexpr (BranchingNode<Node> || std::is_same_v<Node, ir::Block>) {
      flow(node, destination);
    } else {
      if (destination.use == Use::Branch && branchesOn(expr, destination)) return;
      if (destination.use == Use::Return && emitTailCall(expr)) return;
      deliver(emit(expr), destination);
    }
  };
  std::visit(emitNode, expr.node);
}

void FunctionLowering::releaseOnWayTo(const Destination& destination) {
  spares_.freeFrom(destination.spareFloor);
  for (const Value& slice : std::span(guardSlices_).subspan(destination.sliceFloor))
    drop(e_, slice);
}

void FunctionLowering::deliver(const Value& value, Destination& destination) {
  if (e_.isDead()) return;
  releaseOnWayTo(destination);
  switch (destination.use) {
    case Use::Merge:
      if (destination.variable != nullptr) store(e_, value, destination.variable);
      return e_.jump(destination.merge, value.parts);
    case Use::Branch:
      return e_.branch(e_.compare(LLVMIntNE, value.parts[0], e_.constant(Kind::I8, 0)),
                       destination.ifTrue, destination.ifFalse);
    case Use::Return: return returnValue(value);
  }
}

// Comparisons and negations need not make a `bool`.
bool FunctionLowering::branchesOn(const ir::Expr& expr, const Destination& destination) {
  if (const auto* negation = expr.as<ir::Unary>()) {
    Destination opposite = destination;
    std::swap(opposite.ifTrue, opposite.ifFalse);
    emitTo(*negation->operand, opposite);
    return true;
  }
  const auto* binary = expr.as<ir::Binary>();
  if (binary == nullptr || !ir::isComparison(binary->op)) return false;
  Reg condition = emitOperator(expr, *binary);
  releaseOnWayTo(destination);
  e_.branch(condition, destination.ifTrue, destination.ifFalse);
  return true;
}

void FunctionLowering::emitCondition(const ir::Expr& condition, BasicBlock ifTrue,
                                     BasicBlock ifFalse) {
  spares_.inRegion(nullptr, [&] {
    Destination destination{Use::Branch, spares_.floor(), guardSlices_.size(), ifTrue, ifFalse};
    emitTo(condition, destination);
  });
}

Value FunctionLowering::emitMerged(const ir::Expr& expr) {
  Destination destination{.use = Use::Merge, .sliceFloor = guardSlices_.size()};
  if (e_.shape(expr.type).isInMemory) destination.variable = newVariable(e_, expr.type).address;
  spares_.inRegion(&expr, [&] {
    destination.spareFloor = spares_.floor();
    emitTo(expr, destination);
  });
  return {expr.type, destination.variable, e_.enter(destination.merge)};
}

const ir::Expr* FunctionLowering::emitUpToTail(const ir::Block& block) {
  const ir::Expr* tail = tailOf(block);
  for (const ir::Expr* statement : block.statements) {
    if (statement != tail && !e_.isDead()) drop(e_, emit(*statement));
  }
  return tail;
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Block& block) {
  const ir::Expr* tail = emitUpToTail(block);
  return tail != nullptr ? emit(*tail) : Value{expr.type};
}

void FunctionLowering::flow(const ir::Block& block, Destination& destination) {
  const ir::Expr* tail = emitUpToTail(block);
  if (tail != nullptr) return emitTo(*tail, destination);
  deliver({ir::kUnit}, destination);
}

void FunctionLowering::flow(const ir::If& choice, Destination& destination) {
  if (e_.isTaken != nullptr || function_.selects.contains(&choice))
    return deliver(emitSelect(choice), destination);
  const ir::Expr* branches[] = {choice.then, choice.otherwise};
  const BasicBlock blocks[] = {e_.newBlock(), e_.newBlock()};
  emitCondition(*choice.condition, blocks[0], blocks[1]);
  for (const int i : {0, 1}) {
    e_.enter(blocks[i]);
    spares_.inBranch([&] {
      spares_.trimFor(*branches[i]);
      emitTo(*branches[i], destination);
    });
  }
}

void FunctionLowering::flow(const ir::Match& match, Destination& destination) {
  MatchLowering(*this, match).run(destination);
}

void FunctionLowering::flow(const ir::Labelled& labelled, Destination& destination) {
  labels_[labelled.label] = &destination;
  emitTo(*labelled.body, destination);
}

void FunctionLowering::flow(const ir::Break& jump, Destination& /*destination*/) {
  emitTo(*jump.value, *labels_[jump.label]);
}

void FunctionLowering::flow(const ir::Return& jump, Destination& /*destination*/) {
  emitTo(*jump.value, exit_);
}

void FunctionLowering::flow(const ir::Unreachable& /*node*/, Destination& /*destination*/) {
  e_.unreachable();
}

}  // namespace sprout::codegen
