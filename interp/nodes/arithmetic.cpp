// Integer arithmetic. The i64 operators have the most instances, as most programs count in i64.

#include <bit>

#include "frontend/base/support/internal_error.h"
#include "interp/nodes/operators.h"

namespace sprout::interp {
namespace {

using ir::BinaryOp;
using OnlyConstant = Choice<Shape::Constant>;

// An i64 over a constant above 1, by multiplying with its reciprocal (Granlund and Montgomery,
// "Division by invariant integers using multiplication", figure 5.2). The node's `mask` is the
// multiplier and its `unusedBits` the shift.
template <bool kRemainder>
struct ConstantDivision {
  SPROUT_INLINE static Word apply(Word left, Word right, const OperatorNode& node,
                                  Frame /*frame*/) {
    const std::int64_t dividend = asSigned(left);
    const auto high = static_cast<std::int64_t>((__int128{asSigned(node.mask)} * dividend) >> 64);
    const Word quotient = ((high + dividend) >> node.unusedBits) - (dividend >> 63);
    return kRemainder ? left - quotient * right : quotient;
  }
};

template <bool kRemainder>
Value divideByConstant(NodeFactory& nodes, const Value& left, const Value& right) {
  const Word divisor = right.operand.constant;
  const int bits = std::bit_width(divisor - 1);
  OperatorNode base;
  base.mask = static_cast<Word>((static_cast<unsigned __int128>(1) << (63 + bits)) / divisor) + 1;
  base.unusedBits = bits - 1;
  return makeBinary<ConstantDivision<kRemainder>, IntegerShapes, OnlyConstant>(nodes, base, left,
                                                                               right);
}

// The operators that depend on the sign. `Sums` lists the shapes for `+`, `-` and `*`.
template <class Family, class Sums, class Others>
Value signedBinary(NodeFactory& nodes, BinaryOp op, const OperatorNode& base, const Value& left,
                   const Value& right) {
  switch (op) {
    case BinaryOp::Add:
      return makeBinary<op::Checked<Family, op::Plus>, Sums>(nodes, base, left, right);
    case BinaryOp::Sub:
      return makeBinary<op::Checked<Family, op::Minus>, Sums>(nodes, base, left, right);
    case BinaryOp::Mul:
      return makeBinary<op::Checked<Family, op::Times>, Sums>(nodes, base, left, right);
    case BinaryOp::Div:
      return makeBinary<op::Division<Family, std::divides<>>, Others>(nodes, base, left, right);
    case BinaryOp::Rem:
      return makeBinary<op::Division<Family, std::modulus<>>, Others>(nodes, base, left, right);
    case BinaryOp::ShiftRight:
      return makeBinary<op::Shift<Family, false>, BasicShapes>(nodes, base, left, right);
    default: internalError("no node for integer operator {}", static_cast<int>(op));
  }
}

Value successor(const Value& slot, Word step, Site site) {
  return {.shape = Shape::SlotPlusConstant,
          .operand = {.slot = slot.operand.slot, .constant = step, .site = site},
          .size = kWordSize};
}

Value wideBinary(NodeFactory& nodes, BinaryOp op, const OperatorNode& base, const Value& left,
                 const Value& right) {
  if (op == BinaryOp::Add && left.is(Shape::Constant) && right.isWordSlot()) {
    return successor(right, left.operand.constant, base.site);
  }
  if (left.isWordSlot() && right.isWordSlot() && (op == BinaryOp::Add || op == BinaryOp::Sub)) {
    return Value::combining(op == BinaryOp::Add ? Shape::Sum : Shape::Difference, left, right,
                            base.site);
  }
  if (right.is(Shape::Constant)) {
    const Word constant = right.operand.constant;
    if (left.isWordSlot() && op == BinaryOp::Add) return successor(left, constant, base.site);
    if (left.isWordSlot() && op == BinaryOp::Sub && asSigned(constant) >= 0) {
      return successor(left, -constant, base.site);
    }
    if (asSigned(constant) > 1) {
      if (op == BinaryOp::Div) return divideByConstant<false>(nodes, left, right);
      if (op == BinaryOp::Rem) return divideByConstant<true>(nodes, left, right);
    }
  }
  return signedBinary<op::Wide, IntegerShapes, CommonShapes>(nodes, op, base, left, right);
}

// The node's `unusedBits` is the shift.
struct Pack {
  SPROUT_INLINE static Word apply(Word word, Word part, const OperatorNode& node, Frame /*frame*/) {
    return word | ((part & node.mask) << node.unusedBits);
  }
};

}  // namespace

Value NodeFactory::binary(BinaryOp op, ir::TypeKind kind, const Value& left, const Value& right,
                          Site site) {
  if (ir::isComparison(op)) return comparison(op, kind, left, right);
  if (ir::isFloat(kind)) return floatBinary(op, kind, left, right);
  return integerBinary(op, kind, left, right, site);
}

Value NodeFactory::integerBinary(BinaryOp op, ir::TypeKind kind, const Value& left,
                                 const Value& right, Site site) {
  const OperatorNode base(kind, site);
  const auto common = [&]<class Op>(Op /*operator*/) {
    return makeBinary<Op, CommonShapes>(*this, base, left, right);
  };
  switch (op) {
    case BinaryOp::And: return common(op::Bitwise<std::bit_and<>>{});
    case BinaryOp::Or: return common(op::Bitwise<std::bit_or<>>{});
    case BinaryOp::Xor: return common(op::Bitwise<std::bit_xor<>>{});
    case BinaryOp::WrappingAdd: return common(op::Wrapping<std::plus<>>{});
    case BinaryOp::WrappingSub: return common(op::Wrapping<std::minus<>>{});
    case BinaryOp::WrappingMul: return common(op::Wrapping<std::multiplies<>>{});
    case BinaryOp::ShiftLeft: return common(op::Shift<op::Unsigned, true>{});
    default: break;
  }
  if (kind == ir::TypeKind::I64) return wideBinary(*this, op, base, left, right);
  if (ir::isSigned(kind)) {
    return signedBinary<op::Narrow, BasicShapes, BasicShapes>(*this, op, base, left, right);
  }
  if ((op == BinaryOp::Div || op == BinaryOp::Rem) && right.is(Shape::Constant)) {
    const Word divisor = right.operand.constant;
    if (std::has_single_bit(divisor)) {
      const bool divides = op == BinaryOp::Div;
      return integerBinary(divides ? BinaryOp::ShiftRight : BinaryOp::And, kind, left,
                           Value::constant(divides ? std::countr_zero(divisor) : divisor - 1),
                           site);
    }
    // The smaller unsigned numbers are all i64s too.
    if (kind != ir::TypeKind::U64) return integerBinary(op, ir::TypeKind::I64, left, right, site);
  }
  return signedBinary<op::Unsigned, BasicShapes, BasicShapes>(*this, op, base, left, right);
}

Value NodeFactory::pack(const Value& word, const Value& part, std::size_t offset) {
  OperatorNode base;
  base.mask = byteMask(part.size);
  base.unusedBits = 8 * offset;
  return makeBinary<Pack, BasicShapes, Choice<Shape::Slot>>(*this, base, word,
                                                            Value::slot(part.operand.slot));
}

}  // namespace sprout::interp
