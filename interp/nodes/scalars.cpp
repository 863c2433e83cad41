// Unary operators, casts and the intrinsics on numbers.

#include "frontend/base/support/internal_error.h"
#include "frontend/ir/scalar_arithmetic.h"
#include "interp/nodes/operators.h"

namespace sprout::interp {
namespace {

using ir::Intrinsic;
using ir::TypeKind;
using UnaryShapes = Choice<Shape::Tree, Shape::Slot, Shape::Pointee>;

struct UnaryNode : OperatorNode {
  Operand operand;
};

template <class Function, Shape kShape>
SPROUT_INLINE Word applyUnary(const UnaryNode& node, Frame frame) {
  return Function{}(read<kShape>(node.operand, frame), node);
}

// `Function` takes the operand and the node.
template <class Function>
Value makeUnary(NodeFactory& nodes, const OperatorNode& base, Value operand, Function /*apply*/) {
  operand = nodes.fit<UnaryShapes>(operand);
  const RunFunctions runs = UnaryShapes::pick(
      operand.shape, []<Shape kShape>() { return kRunFunctions<applyUnary<Function, kShape>>; });
  return nodes.expression(runs, UnaryNode{base, operand.operand}, operand.calls);
}

template <class Function>
struct Total {
  SPROUT_INLINE static Word apply(Word left, Word right, const OperatorNode& node,
                                  Frame /*frame*/) {
    return Function{}(left, right, node);
  }
};

// `Function` takes both operands and the node, and cannot fail.
template <class Function>
Value makeTotal(NodeFactory& nodes, const OperatorNode& base, const Value& left, const Value& right,
                Function /*apply*/) {
  return makeBinary<Total<Function>, BasicShapes>(nodes, base, left, right);
}

template <class Float>
Value toFloat(NodeFactory& nodes, TypeKind from, const Value& operand) {
  const auto make = [&](auto convert) {
    return makeUnary(nodes, {from, kNoSite}, operand, convert);
  };
  using Node = const OperatorNode&;
  switch (from) {
    case TypeKind::F32:
      return make([](Word x, Node) { return bitsOf(static_cast<Float>(asFloat<float>(x))); });
    case TypeKind::F64:
      return make([](Word x, Node) { return bitsOf(static_cast<Float>(asFloat<double>(x))); });
    case TypeKind::U64: return make([](Word n, Node) { return bitsOf(static_cast<Float>(n)); });
    case TypeKind::I8:
    case TypeKind::I16:
    case TypeKind::I32:
      return make([](Word n, Node node) { return bitsOf(static_cast<Float>(node.signExtend(n))); });
    default: return make([](Word n, Node) { return bitsOf(static_cast<Float>(asSigned(n))); });
  }
}

// Truncates an f64 and saturates.
Value toInteger(NodeFactory& nodes, TypeKind to, const Value& operand) {
  if (ir::isSigned(to)) {
    return makeUnary(nodes, {to, kNoSite}, operand,
                     [](Word bits, const OperatorNode& node) -> Word {
                       const auto x = asFloat<double>(bits);
                       const Word highest = node.mask / 2;
                       if (std::abs(x) < static_cast<double>(highest + 1)) {
                         return static_cast<std::int64_t>(x) & node.mask;
                       }
                       if (std::isnan(x)) return 0;
                       return x > 0 ? highest : highest + 1;
                     });
  }
  return makeUnary(nodes, {to, kNoSite}, operand, [](Word bits, const OperatorNode& node) -> Word {
    const auto x = asFloat<double>(bits);
    if (x >= static_cast<double>(node.mask)) return node.mask;
    return x > 0 ? static_cast<Word>(x) : 0;
  });
}

template <class Float>
Value floatIntrinsic(NodeFactory& nodes, Intrinsic intrinsic, const Value& operand) {
  const auto make = [&]<class Function>(Function /*apply*/) {
    return makeUnary(nodes, {}, operand, [](Word x, const OperatorNode& /*node*/) {
      return bitsOf(Function{}(asFloat<Float>(x)));
    });
  };
  switch (intrinsic) {
    case Intrinsic::Abs: return make([](Float x) { return std::abs(x); });
    // Unlike std::sqrt, this does not set errno, so it is one instruction.
    case Intrinsic::Sqrt: return make([](Float x) { return __builtin_elementwise_sqrt(x); });
    case Intrinsic::Floor: return make([](Float x) { return std::floor(x); });
    case Intrinsic::Ceil: return make([](Float x) { return std::ceil(x); });
    case Intrinsic::Trunc: return make([](Float x) { return std::trunc(x); });
    case Intrinsic::Round: return make([](Float x) { return std::round(x); });
    default: internalError("`{}` takes no float", ir::describe(intrinsic).name);
  }
}

template <class Arithmetic>
Value overflowTest(NodeFactory& nodes, TypeKind kind, const Value& left, const Value& right) {
  const auto make = [&]<class Family>(Family /*family*/) {
    return makeTotal(nodes, {kind, kNoSite}, left, right,
                     [](Word a, Word b, const OperatorNode& node) {
                       auto result = Family::widen(a, node);
                       return Arithmetic::overflows(result, Family::widen(b, node), result) ||
                              !Family::fits(result, node);
                     });
  };
  return ir::isSigned(kind) ? make(op::Narrow{}) : make(op::Unsigned{});
}

struct GeneralNode : OperatorNode {
  ir::BinaryOp op;
  TypeKind kind;
  WordSource left;
  WordSource right;
};

Word applyGeneral(const GeneralNode& node, Frame frame) {
  const bool isShift = node.op == ir::BinaryOp::ShiftLeft || node.op == ir::BinaryOp::ShiftRight;
  Word left = node.left.read(frame);
  Word right = node.right.read(frame);
  if (ir::isSigned(node.kind)) {
    left = node.signExtend(left);
    if (!isShift) right = node.signExtend(right);
  }
  const ir::ScalarResult result = ir::applyBinary(node.op, node.kind, left, right);
  if (result.panic.empty()) return result.bits & node.mask;
  if (isShift) panicShift(node.site, frame);
  if (right == 0) panicDivisionByZero(node.site, frame);
  panicOverflow(node.site, frame);
}

}  // namespace

Value NodeFactory::unary(ir::UnaryOp op, TypeKind kind, const Value& operand, Site site) {
  if (op == ir::UnaryOp::Negate && ir::isInteger(kind)) {
    return integerBinary(ir::BinaryOp::Sub, kind, Value::constant(0), operand, site);
  }
  const Word all = kind == TypeKind::Bool ? 1 : byteMask(ir::bitWidth(kind) / 8);
  const Word flipped = op == ir::UnaryOp::Not ? all : all / 2 + 1;
  return integerBinary(ir::BinaryOp::Xor, TypeKind::U64, operand, Value::constant(flipped), site);
}

Value NodeFactory::cast(TypeKind from, TypeKind to, const Value& operand) {
  if (from == to) return operand;
  if (to == TypeKind::F32) return toFloat<float>(*this, from, operand);
  if (to == TypeKind::F64) return toFloat<double>(*this, from, operand);
  if (ir::isFloat(from)) return toInteger(*this, to, cast(from, TypeKind::F64, operand));

  const Word mask = byteMask(ir::bitWidth(to) / 8);
  if (ir::bitWidth(to) < ir::bitWidth(from)) {
    return integerBinary(ir::BinaryOp::And, to, operand, Value::constant(mask), kNoSite);
  }
  if (ir::bitWidth(to) == ir::bitWidth(from)) return operand;
  // A value that stayed in memory would be read with the size of its new type.
  if (!ir::isSigned(from)) return operand.size < kWordSize ? asTree(operand) : operand;
  OperatorNode base(from, kNoSite);
  base.mask = mask;
  if (operand.is(Shape::Constant)) {
    return Value::constant(base.signExtend(operand.operand.constant) & mask);
  }
  return makeUnary(*this, base, operand,
                   [](Word n, const OperatorNode& node) { return node.signExtend(n) & node.mask; });
}

Value NodeFactory::scalarIntrinsic(Intrinsic intrinsic, TypeKind kind, const Value& first,
                                   const Value& second) {
  if (kind == TypeKind::F32) return floatIntrinsic<float>(*this, intrinsic, first);
  if (kind == TypeKind::F64) return floatIntrinsic<double>(*this, intrinsic, first);
  const OperatorNode base(kind, kNoSite);
  using Data = const OperatorNode&;
  switch (intrinsic) {
    case Intrinsic::AddOverflows: return overflowTest<op::Plus>(*this, kind, first, second);
    case Intrinsic::SubOverflows: return overflowTest<op::Minus>(*this, kind, first, second);
    case Intrinsic::MulOverflows: return overflowTest<op::Times>(*this, kind, first, second);
    case Intrinsic::FoldedMultiply:
      return makeTotal(*this, base, first, second, [](Word a, Word b, Data) {
        const unsigned __int128 product = static_cast<unsigned __int128>(a) * b;
        return static_cast<Word>(product) ^ static_cast<Word>(product >> 64);
      });
    case Intrinsic::RotateLeft:
      return makeTotal(*this, base, first, second, [](Word n, Word by, Data node) {
        const Word last = 63U - node.unusedBits;
        return ((n << (by & last)) | (n >> (-by & last))) & node.mask;
      });
    case Intrinsic::CountOnes:
      return makeUnary(*this, base, first, [](Word n, Data) { return std::popcount(n); });
    case Intrinsic::LeadingZeros:
      return makeUnary(*this, base, first,
                       [](Word n, Data node) { return std::countl_zero(n) - node.unusedBits; });
    case Intrinsic::TrailingZeros:
      return makeUnary(*this, base, first,
                       [](Word n, Data node) { return std::countr_zero(n | ~node.mask); });
    default: internalError("`{}` takes no integer", ir::describe(intrinsic).name);
  }
}

Value NodeFactory::generalBinary(ir::BinaryOp op, TypeKind kind, const Value& left,
                                 const Value& right, Site site) {
  return expression(kRunFunctions<applyGeneral>,
                    GeneralNode{{kind, site}, op, kind, left.source(), right.source()});
}

}  // namespace sprout::interp
