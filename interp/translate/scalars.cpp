// Operators and casts.

#include "interp/translate/tree_builder.h"

namespace sprout::interp {
namespace {

// A long chain of operators round a call is cut into statements, so that recursion gets deeper.
constexpr std::uint8_t kMaxWaitingNodes = 4;

}  // namespace

using ir::Expr;

Value TreeBuilder::build(const ir::Scalar& node, const Expr& expr, const Target& /*target*/) {
  return Value::constant(node.bits & byteMask(sizeOf(expr.type)));
}

Value TreeBuilder::build(const ir::Unary& node, const Expr& expr, const Target& target) {
  if (target.kind == Target::Kind::Branch) {
    buildInto(*node.operand, {.kind = Target::Kind::Branch, .yes = target.no, .no = target.yes});
    return {};
  }
  return nodes_.unary(node.op, kindOf(expr.type), build(*node.operand), siteOf(expr));
}

Value TreeBuilder::binary(ir::BinaryOp op, ir::TypeId type, const Value& left, const Value& right,
                          Site site) {
  if (!isPlain()) return nodes_.binary(op, kindOf(type), left, right, site);
  return nodes_.generalBinary(op, kindOf(type), code_.inSlot(left), right, site);
}

Value TreeBuilder::build(const ir::Binary& node, const Expr& expr, const Target& target) {
  const auto [left, right] = operands(*node.left, *node.right);
  if (target.kind == Target::Kind::Branch && ir::isComparison(node.op) && !isPlain()) {
    code_.branch(nodes_.compare(node.op, kindOf(node.left->type), left, right), target.yes,
                 target.no);
    return {};
  }
  Value result = binary(node.op, node.left->type, left, right, siteOf(expr));
  const std::uint8_t waiting = std::max(left.waitingNodes, right.waitingNodes);
  if (waiting == 0) return result;
  result.waitingNodes = waiting + 1;
  return result.waitingNodes < kMaxWaitingNodes ? result : code_.copyToNewSlot(result);
}

Value TreeBuilder::build(const ir::Cast& node, const Expr& expr, const Target& /*target*/) {
  const Value value = build(*node.operand);
  const ir::TypeKind from = kindOf(node.operand->type);
  if (ir::isScalar(from)) return nodes_.cast(from, kindOf(expr.type), value);

  // An enum without fields is nothing but its tag, if it needs one.
  const std::size_t size = sizeOf(node.operand->type);
  if (size == 0) {
    code_.discard(value);
    return Value::constant(0);
  }
  return nodes_.cast(ir::TypeKind::U64, kindOf(expr.type), nodes_.asTree(part(value, 0, size)));
}

Value TreeBuilder::build(const ir::Update& node, const Expr& expr, const Target& /*target*/) {
  const ir::TypeId type = node.place->type;
  const Emitter::Deferred deferred = code_.defer(operand(*node.value));
  Value place = prepareToWrite(*node.place);
  Value value = code_.resume(deferred);
  if (!isPlain()) {
    if (Node* update = nodes_.update(node.op, kindOf(type), value, place, siteOf(expr))) {
      code_.emit(update);
      return {};
    }
  }
  // The operator reads the place first, so the value must not change it or come after its check.
  if (value.calls || place.isElement()) value = code_.stable(value);
  place = code_.pin(place);
  code_.store(binary(node.op, type, place, value, siteOf(expr)), place);
  return {};
}

}  // namespace sprout::interp
