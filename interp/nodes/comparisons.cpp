// Comparisons, as branches and as values. All scalars compare as i64, u64 or f64.

#include "interp/nodes/operators.h"

namespace sprout::interp {
namespace {

using ir::BinaryOp;
using ir::TypeKind;

// Calls `make<Op, Shapes>(isNegated)`. Integers need only three relations and their negations.
template <class Int, class Shapes>
auto withIntegerRelation(BinaryOp op, auto make) {
  using Equal = op::Comparison<std::int64_t, std::equal_to<>>;
  switch (op) {
    case BinaryOp::Less:
    case BinaryOp::GreaterEqual:
      return make.template operator()<op::Comparison<Int, std::less<>>, Shapes>(op !=
                                                                                BinaryOp::Less);
    case BinaryOp::LessEqual:
    case BinaryOp::Greater:
      return make.template operator()<op::Comparison<Int, std::less_equal<>>, Shapes>(
          op == BinaryOp::Greater);
    default: return make.template operator()<Equal, IntegerShapes>(op == BinaryOp::NotEqual);
  }
}

auto withRelation(BinaryOp op, TypeKind kind, auto make) {
  if (kind == TypeKind::U64) return withIntegerRelation<Word, CommonShapes>(op, make);
  if (!ir::isFloat(kind)) return withIntegerRelation<std::int64_t, IntegerShapes>(op, make);
  const auto floating = [&]<class Relation>(Relation /*relation*/) {
    return make.template operator()<op::Comparison<double, Relation>, CommonShapes>(
        op == BinaryOp::NotEqual);
  };
  switch (op) {
    case BinaryOp::Less: return floating(std::less{});
    case BinaryOp::LessEqual: return floating(std::less_equal{});
    case BinaryOp::Greater: return floating(std::greater{});
    case BinaryOp::GreaterEqual: return floating(std::greater_equal{});
    default: return floating(std::equal_to{});
  }
}

Value widened(NodeFactory& nodes, BinaryOp op, TypeKind kind, const Value& value) {
  if (kind == TypeKind::F32) return nodes.cast(kind, TypeKind::F64, value);
  const bool needsSign = ir::isSigned(kind) && op != BinaryOp::Equal && op != BinaryOp::NotEqual;
  return needsSign ? nodes.cast(kind, TypeKind::I64, value) : value;
}

// The node's `mask` is 1 to negate the result.
template <class Op>
struct Negatable {
  SPROUT_INLINE static Word apply(Word left, Word right, const OperatorNode& node, Frame frame) {
    return Op::apply(left, right, node, frame) ^ node.mask;
  }
};

template <bool kIsLeast>
struct Extreme {
  SPROUT_INLINE static Word apply(Word left, Word right, const OperatorNode& /*node*/,
                                  Frame /*frame*/) {
    return (asSigned(left) < asSigned(right)) == kIsLeast ? left : right;
  }
};

}  // namespace

Value NodeFactory::extreme(bool isLeast, const Value& left, const Value& right) {
  return isLeast ? makeBinary<Extreme<true>, BasicShapes>(*this, OperatorNode(), left, right)
                 : makeBinary<Extreme<false>, BasicShapes>(*this, OperatorNode(), left, right);
}

Test NodeFactory::compare(BinaryOp op, TypeKind kind, const Value& left, const Value& right) {
  const bool isEquality = op == BinaryOp::Equal || op == BinaryOp::NotEqual;
  if (isEquality && !ir::isFloat(kind) && left.size < kWordSize && right.is(Shape::Constant)) {
    const Test equal = inRange(left, right.operand.constant, 0);
    return op == BinaryOp::Equal ? equal : !equal;
  }
  return withRelation(op, kind, [&]<class Op, class Shapes>(bool isNegated) {
    const Value first = fit<Shapes>(widened(*this, op, kind, left));
    const Value second = fit<Shapes>(widened(*this, op, kind, right));
    const Run run = pickPair<Shapes, Shapes>(
        first.shape, second.shape,
        []<Shape kLeft, Shape kRight>() { return branch<interp::binary<Op, kLeft, kRight>>; });
    return Test{make(run, BinaryNode{{}, first.operand, second.operand}), isNegated};
  });
}

Value NodeFactory::comparison(BinaryOp op, TypeKind kind, const Value& left, const Value& right) {
  return withRelation(op, kind, [&]<class Op, class Shapes>(bool isNegated) {
    OperatorNode base;
    base.mask = isNegated ? 1 : 0;
    return makeBinary<Negatable<Op>, BasicShapes>(*this, base, widened(*this, op, kind, left),
                                                  widened(*this, op, kind, right));
  });
}

}  // namespace sprout::interp
