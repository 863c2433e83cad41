#include "interp/nodes/memory.h"

namespace sprout::interp {
namespace {

// Sizes in words, or kAnySize.
using BlockWords = Choice<kAnySize, 2UL, 3UL, 4UL, 5UL, 6UL, 7UL, 8UL>;

template <Shape kFrom, Shape kTo, std::size_t kWords>
SPROUT_INLINE void copyBlock(const TransferNode& node, Frame frame) {
  const std::byte* from = address<kFrom>(node.from, frame);
  std::byte* to = address<kTo>(node.to, frame);
  if constexpr (kWords == kAnySize) {
    std::memmove(to, from, node.size);
  } else {
    copyWords<kWords>(to, from);
  }
}

template <Shape kShape, class Location>
SPROUT_INLINE Word locate(const TransferNode& node, Frame frame) {
  return toWord(address<kShape, Location>(node.to, frame));
}

template <std::size_t kCount>
SPROUT_INLINE void moveWords(const SourcesNode<kCount>& node, Frame frame) {
  std::array<Word, kCount> words;
#pragma clang loop unroll(full)
  for (std::size_t i = 0; i < kCount; ++i) words[i] = node.sources[i].read(frame);
#pragma clang loop unroll(full)
  for (std::size_t i = 0; i < kCount; ++i) store(frame + node.sources[i].target, words[i]);
}

}  // namespace

Value NodeFactory::asTree(const Value& value) {
  if (value.is(Shape::Tree)) return value;
  const RunFunctions runs = value.isInMemory() && value.size != kWordSize
                                ? pickPair<MemoryShapes, Choice<kAnySize, 1UL, 2UL, 4UL>>(
                                      value.shape, value.size,
                                      []<Shape kShape, std::size_t kSize>() {
                                        return kRunFunctions<readBytes<kShape, kSize>>;
                                      })
                                : AllShapes::pick(value.shape, []<Shape kShape>() {
                                    return kRunFunctions<readWord<kShape>>;
                                  });
  return expression(runs, ReadNode{{}, value.operand, value.size});
}

Value NodeFactory::addressOf(const Value& place) {
  if (!place.isInMemory()) return Value::constant(0);  // It takes no space.
  if (place.is(Shape::Pointee) && place.operand.offset == 0) return Value::slot(place.operand.slot);
  const RunFunctions runs = MemoryShapes::pick(place.shape, [&]<Shape kShape>() {
    return place.unshares != nullptr ? kRunFunctions<locate<kShape, Place>>
                                     : kRunFunctions<locate<kShape, Operand>>;
  });
  return expression(runs, TransferNode{.to = Place(place)});
}

Node* NodeFactory::set(const Value& value, Offset slot) {
  const Value tree = asTree(value);
  // The root of a Value belongs to it alone, and so can be turned into the statement.
  auto* node = const_cast<Node*>(tree.operand.tree);
  node->run = tree.asStatement;
  node->target = slot;
  return node;
}

Node* NodeFactory::store(const Value& value, const Value& place) {
  const auto write = [&]<class Shapes, std::size_t kSize>() {
    const Value word = fit<Shapes>(value);
    const Run run = pickPair<Shapes, MemoryShapes>(
        word.shape, place.shape,
        []<Shape kFrom, Shape kTo>() { return perform<writeBytes<kFrom, kTo, kSize>>; });
    return make(run, TransferNode{{}, word.operand, Place(place), place.size});
  };
  switch (place.size) {
    case 1: return write.operator()<BasicShapes, 1>();
    case 2: return write.operator()<BasicShapes, 2>();
    case 4: return write.operator()<BasicShapes, 4>();
    case kWordSize: return write.operator()<AllShapes, kWordSize>();
    default: return write.operator()<BasicShapes, kAnySize>();
  }
}

Node* NodeFactory::copy(const Value& from, const Value& to) {
  const std::size_t words = to.size % kWordSize == 0 ? to.size / kWordSize : kAnySize;
  const bool isInward = to.is(Shape::Slot);
  const Run run = pickPair<MemoryShapes, BlockWords>(
      isInward ? from.shape : to.shape, words, [&]<Shape kShape, std::size_t kWords>() {
        return isInward ? perform<copyBlock<kShape, Shape::Slot, kWords>>
                        : perform<copyBlock<Shape::Slot, kShape, kWords>>;
      });
  return make(run, TransferNode{{}, from.operand, Place(to), to.size});
}

Node* NodeFactory::move(std::span<const WordSource> sources) {
  return Choice<1UL, 2UL, 3UL, kMaxSources>::pick(
      sources.size(), [&]<std::size_t kCount>() -> Node* {
        return make(perform<moveWords<kCount>>, SourcesNode<kCount>(sources));
      });
}

}  // namespace sprout::interp
