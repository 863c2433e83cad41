#include "frontend/base/support/internal_error.h"
#include "interp/nodes/operators.h"

namespace sprout::interp {
namespace {

struct FloatRemainder {
  auto operator()(auto left, auto right) const { return std::fmod(left, right); }
};

template <class Float, class Shapes>
Value floating(NodeFactory& nodes, ir::BinaryOp op, const Value& left, const Value& right) {
  const auto make = [&]<class Arithmetic>(Arithmetic /*operator*/) {
    return makeBinary<op::Floating<Float, Arithmetic>, Shapes>(nodes, {}, left, right);
  };
  switch (op) {
    case ir::BinaryOp::Add: return make(std::plus{});
    case ir::BinaryOp::Sub: return make(std::minus{});
    case ir::BinaryOp::Mul: return make(std::multiplies{});
    case ir::BinaryOp::Div: return make(std::divides{});
    case ir::BinaryOp::Rem:
      return makeBinary<op::Floating<Float, FloatRemainder>, Choice<Shape::Tree>>(nodes, {}, left,
                                                                                  right);
    default: internalError("no node for float operator {}", static_cast<int>(op));
  }
}

}  // namespace

Value NodeFactory::floatBinary(ir::BinaryOp op, ir::TypeKind kind, const Value& left,
                               const Value& right) {
  if (kind == ir::TypeKind::F32) return floating<float, BasicShapes>(*this, op, left, right);
  if (op == ir::BinaryOp::Mul && left.isWordSlot() && right.isWordSlot()) {
    return Value::combining(Shape::Product, left, right);
  }
  return floating<double, FloatShapes>(*this, op, left, right);
}

}  // namespace sprout::interp
