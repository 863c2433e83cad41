// Every instance of the arithmetic nodes against the frontend's own arithmetic. Programs reach few
// of the combinations of operator, type and operand shapes.

#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include "frontend/ir/scalar_arithmetic.h"
#include "interp/translate/emitter.h"

namespace sprout::interp {
namespace {

using ir::BinaryOp;
using ir::TypeKind;

constexpr TypeKind kNumberKinds[] = {
    TypeKind::I8,  TypeKind::I16, TypeKind::I32, TypeKind::I64, TypeKind::U8,
    TypeKind::U16, TypeKind::U32, TypeKind::U64, TypeKind::F32, TypeKind::F64,
};
constexpr Shape kOperandShapes[] = {
    Shape::Slot,    Shape::Constant,    Shape::Tree,       Shape::Pointee,
    Shape::Element, Shape::LentElement, Shape::LentLength, Shape::SlotPlusConstant,
    Shape::Sum,     Shape::Difference,  Shape::Product,
};

std::size_t bytesOf(TypeKind kind) { return ir::bitWidth(kind) / 8; }

// From a word to the bits of an ir::Scalar.
Word asScalar(TypeKind kind, Word word) {
  const unsigned unusedBits = 64 - ir::bitWidth(kind);
  return ir::isSigned(kind) ? static_cast<std::int64_t>(word << unusedBits) >> unusedBits : word;
}

// All NaNs are alike to a program.
Word canonical(TypeKind kind, Word word) {
  const bool isNan =
      (kind == TypeKind::F64 && std::isnan(std::bit_cast<double>(word))) ||
      (kind == TypeKind::F32 && std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(word))));
  return (isNan ? ~Word{0} : word) & byteMask(bytesOf(kind));
}

bool applies(BinaryOp op, TypeKind kind) {
  return ir::isInteger(kind) || op <= BinaryOp::Rem || ir::isComparison(op);
}

// A frame, and what its operands point to.
class NodeTest : public testing::Test {
 protected:
  // Mostly near a power of two, where the edge cases are.
  Word number(TypeKind kind) {
    Word integer = (Word{1} << random_() % 64) + random_() % 5 - 2;
    if (random_() % 3 == 0) integer = random_() >> random_() % 64;
    if (random_() % 3 == 0) integer = -integer;
    if (!ir::isFloat(kind) || random_() % 4 == 0) return integer & byteMask(bytesOf(kind));
    const double real =
        static_cast<double>(static_cast<std::int64_t>(integer)) / (1 + random_() % 2);
    return ir::applyCast(TypeKind::F64, kind, std::bit_cast<Word>(real));
  }

  // An operand with this shape and value, if there can be one.
  std::optional<Value> operand(Shape shape, TypeKind kind, Word word) {
    const std::size_t size = bytesOf(kind);
    const bool isInteger = kind == TypeKind::I64;
    switch (shape) {
      case Shape::Slot: return slot(word);
      case Shape::Constant: return Value::constant(word);
      case Shape::Tree: return nodes.asTree(slot(word));
      case Shape::Pointee: return pointee(word | ~byteMask(size), size);
      case Shape::Element:
        return Value::element(slot(array(2, word, size)), slot(1), size, kNoSite);
      case Shape::LentElement:
        return Value::element(pointee(array(2, word, size), kWordSize), slot(1), size, kNoSite);
      case Shape::LentLength:
        if (isInteger) return Value::length(pointee(array(word, 0, size), kWordSize));
        break;
      case Shape::SlotPlusConstant:
        if (isInteger) return sum(BinaryOp::Add, slot(word & ~1), Value::constant(word & 1));
        break;
      case Shape::Sum:
        if (isInteger) return sum(BinaryOp::Add, slot(word & ~1), slot(word & 1));
        break;
      case Shape::Difference:
        if (isInteger) return sum(BinaryOp::Sub, slot(word | 1), slot(~word & 1));
        break;
      case Shape::Product:
        if (kind == TypeKind::F64)
          return Value::combining(shape, slot(word), slot(std::bit_cast<Word>(1.0)));
        break;
    }
    return std::nullopt;
  }

  Word evaluate(const Value& value) {
    const Node* root = nodes.asTree(value).operand.tree;
    return root->run(root, frame());
  }

  Word assignAndRead(const Value& value) {
    Emitter code(nodes);
    const Value result = slot(0);
    code.store(value, result);
    code.yield(result);
    return run(code);
  }

  Word decide(interp::Test test) {
    Emitter code(nodes);
    JoinPoint* no = code.joinPoint();
    code.require(test, no);
    code.yield(Value::constant(1));
    code.place(no);
    code.yield(Value::constant(0));
    return run(code);
  }

  void checkBinary(BinaryOp op, TypeKind kind, Shape leftShape, Shape rightShape);
  void clearFrame() { used_ = 0; }

  NodeFactory nodes;

 private:
  Frame frame() { return std::as_writable_bytes(std::span(words_)).data(); }

  Word run(Emitter& code) {
    const Node* entry = code.finish();
    return entry->run(entry, frame());
  }

  Value slot(Word word) {
    words_.at(used_) = word;
    return Value::slot(static_cast<Offset>(kWordSize * used_++));
  }
  Word addressOf(const Value& slot) { return toWord(frame() + slot.operand.slot); }
  Value pointee(Word word, std::size_t size) {
    return Value::pointee(slot(addressOf(slot(word)) - kWordSize).operand.slot, kWordSize, size);
  }
  // An array whose element 1 is `word`, among bytes that are all ones.
  Word array(Word length, Word word, std::size_t size) {
    const Word header = addressOf(slot(1));
    for (const Word field : {length, length, header + sizeof(runtime::Array), ~Word{0}, ~Word{0}})
      slot(field);
    store(toPointer(header) + sizeof(runtime::Array) + size, word, size);
    return header;
  }
  Value sum(BinaryOp op, const Value& left, const Value& right) {
    return nodes.binary(op, TypeKind::I64, left, right, kNoSite);
  }

  std::mt19937_64 random_{1};
  std::array<Word, 128> words_{};
  std::size_t used_ = 0;
};

void NodeTest::checkBinary(BinaryOp op, TypeKind kind, Shape leftShape, Shape rightShape) {
  const Word a = number(kind);
  const bool isShift = op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight;
  const Word b = isShift ? number(kind) % ir::bitWidth(kind) : number(kind);
  const ir::ScalarResult expected = ir::applyBinary(op, kind, asScalar(kind, a), asScalar(kind, b));
  clearFrame();
  const std::optional<Value> left = operand(leftShape, kind, a);
  const std::optional<Value> right = operand(rightShape, kind, b);
  if (!left || !right || !expected.panic.empty()) return;

  const TypeKind result = ir::isComparison(op) ? TypeKind::Bool : kind;
  const auto check = [&](Word actual) {
    EXPECT_EQ(ir::isFloat(result) ? canonical(result, actual) : actual,
              canonical(result, expected.bits))
        << "operator " << int(op) << ", type " << int(kind) << ", shapes " << int(leftShape)
        << " and " << int(rightShape) << ", operands " << a << " and " << b;
  };
  check(evaluate(nodes.binary(op, kind, *left, *right, kNoSite)));
  check(assignAndRead(nodes.binary(op, kind, *left, *right, kNoSite)));
  if (ir::isComparison(op)) check(decide(nodes.compare(op, kind, *left, *right)));
}

TEST_F(NodeTest, OperatorsAgreeWithTheFrontendInEveryShape) {
  for (int op = 0; op <= static_cast<int>(BinaryOp::GreaterEqual); ++op) {
    for (const TypeKind kind : kNumberKinds) {
      if (!applies(static_cast<BinaryOp>(op), kind)) continue;
      for (const Shape left : kOperandShapes) {
        for (const Shape right : kOperandShapes) {
          for (int i = 0; i < 4; ++i) checkBinary(static_cast<BinaryOp>(op), kind, left, right);
        }
      }
    }
  }
}

TEST_F(NodeTest, DivisionByAConstantIsExact) {
  for (const TypeKind kind : {TypeKind::I64, TypeKind::U64, TypeKind::U32}) {
    for (int i = 0; i < 10000; ++i) {
      checkBinary(i % 2 == 0 ? BinaryOp::Div : BinaryOp::Rem, kind, Shape::Slot, Shape::Constant);
    }
  }
}

TEST_F(NodeTest, CastsAgreeWithTheFrontend) {
  for (const TypeKind from : kNumberKinds) {
    for (const TypeKind to : kNumberKinds) {
      for (int i = 0; i < 1000; ++i) {
        const Word word = number(from);
        clearFrame();
        const Word actual =
            evaluate(nodes.cast(from, to, *operand(kOperandShapes[i % 4], from, word)));
        ASSERT_EQ(ir::isFloat(to) ? canonical(to, actual) : actual,
                  canonical(to, ir::applyCast(from, to, asScalar(from, word))))
            << "type " << int(from) << " to " << int(to) << ", operand " << word;
      }
    }
  }
}

}  // namespace
}  // namespace sprout::interp
