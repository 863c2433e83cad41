// `place op= value` for a place outside the frame, which is reached only once.

#include "interp/nodes/operators.h"

namespace sprout::interp {
namespace {

using HeapShapes = Choice<Shape::Pointee, Shape::Element, Shape::LentElement>;

struct UpdateNode : OperatorNode {
  Operand value;
  Place place;
};

template <class Op, Shape kValue, Shape kPlace>
SPROUT_INLINE void updatePlace(const UpdateNode& node, Frame frame) {
  const Word value = read<kValue>(node.value, frame);
  std::byte* place = address<kPlace>(node.place, frame);
  store(place, Op::apply(load(place), value, node, frame));
}

template <class Op, class Shapes>
Node* makeUpdate(NodeFactory& nodes, const OperatorNode& base, Value value, const Value& place) {
  value = nodes.fit<Shapes>(value);
  const Run run = pickPair<Shapes, HeapShapes>(
      value.shape, place.shape,
      []<Shape kValue, Shape kPlace>() { return perform<updatePlace<Op, kValue, kPlace>>; });
  return nodes.make(run, UpdateNode{base, value.operand, Place(place)});
}

}  // namespace

Node* NodeFactory::update(ir::BinaryOp op, ir::TypeKind kind, const Value& value,
                          const Value& place, Site site) {
  if (!HeapShapes::has(place.shape)) return nullptr;
  const OperatorNode base(kind, site);
  const auto integer = [&]<class Op>(Op /*operator*/) {
    return makeUpdate<Op, CommonShapes>(*this, base, value, place);
  };
  const auto floating = [&]<class Arithmetic>(Arithmetic /*operator*/) {
    return makeUpdate<op::Floating<double, Arithmetic>, FloatShapes>(*this, base, value, place);
  };
  if (kind == ir::TypeKind::I64) {
    if (op == ir::BinaryOp::Add) return integer(op::Add{});
    if (op == ir::BinaryOp::Sub) return integer(op::Subtract{});
  } else if (kind == ir::TypeKind::F64) {
    if (op == ir::BinaryOp::Add) return floating(std::plus{});
    if (op == ir::BinaryOp::Sub) return floating(std::minus{});
    if (op == ir::BinaryOp::Mul) return floating(std::multiplies{});
  }
  return nullptr;
}

}  // namespace sprout::interp
