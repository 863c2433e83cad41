#pragma once

#include <cstdint>

#include "interp/nodes/node.h"

namespace sprout::interp {

// While a tree is built: an operand that no node has taken yet. If it is in memory it also serves
// as a place. It is evaluated when the node that takes it runs, and not before.
struct Value {
  Shape shape = Shape::Constant;
  Operand operand;
  // The bytes that belong to it. A small value that has a slot to itself has the whole word.
  std::size_t size = 0;
  bool changes = false;  // A slot that is written more than once.
  bool calls = false;    // A tree that may write to a lent place.
  // Of a tree: how many of its nodes wait on the native stack during a call, as far as is known.
  std::uint8_t waitingNodes = 0;
  // Of a tree: what makes its root a statement that stores the value.
  Run asStatement = nullptr;
  // Of an element that is to be written: the type of the array, which must be unshared first.
  const Witness* unshares = nullptr;

  static Value constant(Word word) { return {.operand = {.constant = word}, .size = kWordSize}; }
  static Value tree(const Node* root, Run asStatement, bool calls) {
    return {.shape = Shape::Tree,
            .operand = {.tree = root},
            .size = kWordSize,
            .calls = calls,
            .asStatement = asStatement};
  }
  static Value slot(Offset offset, std::size_t size = kWordSize) {
    return {.shape = Shape::Slot, .operand = {.slot = offset}, .size = size};
  }
  static Value pointee(Offset pointer, std::size_t offset, std::size_t size = kWordSize) {
    return {.shape = Shape::Pointee,
            .operand = {.slot = pointer, .offset = static_cast<Offset>(offset)},
            .size = size};
  }
  // Of two slots.
  static Value combining(Shape shape, const Value& left, const Value& right, Site site = kNoSite) {
    return {
        shape, {.slot = left.operand.slot, .index = right.operand.slot, .site = site}, kWordSize};
  }
  // `array` is a slot or a pointee.
  static Value length(const Value& array) {
    if (array.is(Shape::Slot)) return pointee(array.operand.slot, offsetof(runtime::Array, length));
    return {
        Shape::LentLength, {.slot = array.operand.slot, .holder = array.operand.offset}, kWordSize};
  }
  // `array` is a slot or a pointee, and `index` a slot.
  static Value element(const Value& array, const Value& index, std::size_t size, Site site) {
    Operand operand{.slot = array.operand.slot, .holder = array.operand.offset, .site = site};
    operand.index = index.operand.slot;
    operand.stride = size;
    return {array.is(Shape::Slot) ? Shape::Element : Shape::LentElement, operand, size};
  }

  bool is(Shape other) const { return shape == other; }
  bool isElement() const { return is(Shape::Element) || is(Shape::LentElement); }
  bool isInMemory() const { return is(Shape::Slot) || is(Shape::Pointee) || isElement(); }
  bool isWordSlot() const { return is(Shape::Slot) && size == kWordSize; }
  // It is the same however late it is evaluated.
  bool isStable() const { return is(Shape::Constant) || (is(Shape::Slot) && !changes); }
  bool isSlotOf(const Value& other) const {
    return is(Shape::Slot) && other.is(Shape::Slot) && operand.slot == other.operand.slot;
  }

  // Of a value in memory.
  Value part(std::size_t offset, std::size_t partSize) const {
    Value result = *this;
    (is(Shape::Slot) ? result.operand.slot : result.operand.offset) += static_cast<Offset>(offset);
    result.size = partSize;
    return result;
  }

  // Of a slot or constant of at most a word.
  WordSource source(Offset target = 0) const {
    if (is(Shape::Constant)) return {.target = target, .constant = operand.constant};
    return {.slot = operand.slot, .target = target, .mask = byteMask(size)};
  }
};

}  // namespace sprout::interp
