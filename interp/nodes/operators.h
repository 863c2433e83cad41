#pragma once

// The built-in binary operators. Each is a struct whose `apply` takes and gives words.

#include <cmath>
#include <functional>
#include <limits>

#include "interp/nodes/evaluation.h"

namespace sprout::interp {

// What an operator may need besides its operands.
struct OperatorNode : Branch {
  Word mask = 0;                // Of the type's bits.
  std::uint8_t unusedBits = 0;  // The bits of a word that the type leaves unused.

  OperatorNode() = default;
  OperatorNode(ir::TypeKind kind, Site where)
      : mask(byteMask(ir::bitWidth(kind) / 8)), unusedBits(64 - ir::bitWidth(kind)) {
    site = where;
  }

  std::int64_t signExtend(Word word) const { return asSigned(word << unusedBits) >> unusedBits; }
  void panicIf(bool overflows, Frame frame) const {
    if (overflows) panicOverflow(site, frame);
  }
};

struct BinaryNode : OperatorNode {
  Operand left;
  Operand right;
};

template <class Op, Shape kLeft, Shape kRight>
SPROUT_INLINE Word binary(const BinaryNode& node, Frame frame) {
  const Word left = read<kLeft>(node.left, frame);
  return Op::apply(left, read<kRight>(node.right, frame), node, frame);
}

template <class Op, class LeftShapes, class RightShapes = LeftShapes>
Value makeBinary(NodeFactory& nodes, const OperatorNode& base, Value left, Value right) {
  left = nodes.fit<LeftShapes>(left);
  right = nodes.fit<RightShapes>(right);
  const RunFunctions runs = pickPair<LeftShapes, RightShapes>(
      left.shape, right.shape,
      []<Shape kLeft, Shape kRight>() { return kRunFunctions<binary<Op, kLeft, kRight>>; });
  return nodes.expression(runs, BinaryNode{base, left.operand, right.operand},
                          left.calls || right.calls);
}

namespace op {

// These three report overflow, in the type of their operands.
struct Plus {
  template <class Int>
  static bool overflows(Int left, Int right, Int& result) {
    return __builtin_add_overflow(left, right, &result);
  }
};
struct Minus {
  template <class Int>
  static bool overflows(Int left, Int right, Int& result) {
    return __builtin_sub_overflow(left, right, &result);
  }
};
struct Times {
  template <class Int>
  static bool overflows(Int left, Int right, Int& result) {
    return __builtin_mul_overflow(left, right, &result);
  }
};

// The three ways to hold an integer: an i64, any unsigned type, and the smaller signed ones.
struct Wide {
  static std::int64_t widen(Word word, const OperatorNode& /*node*/) { return asSigned(word); }
  static bool fits(std::int64_t /*value*/, const OperatorNode& /*node*/) { return true; }
  static Word narrow(std::int64_t value, const OperatorNode& /*node*/) { return value; }
};
struct Unsigned {
  static Word widen(Word word, const OperatorNode& /*node*/) { return word; }
  static bool fits(Word value, const OperatorNode& node) { return value <= node.mask; }
  static Word narrow(Word value, const OperatorNode& /*node*/) { return value; }
};
struct Narrow {
  static std::int64_t widen(Word word, const OperatorNode& node) { return node.signExtend(word); }
  static bool fits(std::int64_t value, const OperatorNode& node) {
    return node.signExtend(value) == value;
  }
  static Word narrow(std::int64_t value, const OperatorNode& node) { return value & node.mask; }
};

template <class Family, class Arithmetic>
struct Checked {
  SPROUT_INLINE static Word apply(Word left, Word right, const OperatorNode& node, Frame frame) {
    auto result = Family::widen(left, node);
    const bool overflows = Arithmetic::overflows(result, Family::widen(right, node), result);
    node.panicIf(overflows || !Family::fits(result, node), frame);
    return Family::narrow(result, node);
  }
};

template <class Family, class Divide>
struct Division {
  SPROUT_INLINE static Word apply(Word left, Word right, const OperatorNode& node, Frame frame) {
    if (right == 0) panicDivisionByZero(node.site, frame);
    if constexpr (!std::is_same_v<Family, Unsigned>) {
      node.panicIf(right == node.mask && left == node.mask / 2 + 1, frame);
    }
    return Family::narrow(Divide{}(Family::widen(left, node), Family::widen(right, node)), node);
  }
};

template <class Arithmetic>
struct Wrapping {
  SPROUT_INLINE static Word apply(Word left, Word right, const OperatorNode& node,
                                  Frame /*frame*/) {
    return Arithmetic{}(left, right) & node.mask;
  }
};

template <class Logic>
struct Bitwise {
  SPROUT_INLINE static Word apply(Word left, Word right, const OperatorNode& /*node*/,
                                  Frame /*frame*/) {
    return Logic{}(left, right);
  }
};

template <class Family, bool kLeftwards>
struct Shift {
  SPROUT_INLINE static Word apply(Word left, Word amount, const OperatorNode& node, Frame frame) {
    if (amount >= 64U - node.unusedBits) panicShift(node.site, frame);
    if constexpr (kLeftwards) return (left << amount) & node.mask;
    return Family::narrow(Family::widen(left, node) >> amount, node);
  }
};

template <class Float, class Arithmetic>
struct Floating {
  SPROUT_INLINE static Word apply(Word left, Word right, const OperatorNode& /*node*/,
                                  Frame /*frame*/) {
    return bitsOf(Arithmetic{}(asFloat<Float>(left), asFloat<Float>(right)));
  }
};

template <class Number, class Relation>
struct Comparison {
  SPROUT_INLINE static Word apply(Word left, Word right, const OperatorNode& /*node*/,
                                  Frame /*frame*/) {
    return Relation{}(std::bit_cast<Number>(left), std::bit_cast<Number>(right)) ? 1 : 0;
  }
};

using Add = Checked<Wide, Plus>;
using Subtract = Checked<Wide, Minus>;
using Multiply = Checked<Wide, Times>;

}  // namespace op
}  // namespace sprout::interp
