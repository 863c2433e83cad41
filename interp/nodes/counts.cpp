// Nodes that change reference counts, and that make and take apart cells.

#include "interp/nodes/memory.h"

namespace sprout::interp {
namespace {

using CellWords = Choice<kAnySize, 1UL, 2UL, 3UL, 4UL, 5UL, 6UL, 7UL, kMaxCellSources>;

struct CountNode : Node {
  Place place;
  const Witness* witness;
  Operand value;
};

template <Shape kShape>
SPROUT_INLINE Word readRetained(const ReadNode& node, Frame frame) {
  return retainWord(read<kShape>(node.operand, frame));
}

template <Shape kShape>
SPROUT_INLINE Word unsharePlace(const CountNode& node, Frame frame) {
  return unshare(address<kShape>(node.place, frame), *node.witness);
}

template <Shape kShape>
SPROUT_INLINE void retainCounted(const CountNode& node, Frame frame) {
  retainWord(read<kShape>(node.place, frame));
}

template <Shape kShape>
SPROUT_INLINE void retainAny(const CountNode& node, Frame frame) {
  retainValue(address<kShape>(node.place, frame), *node.witness);
}

template <Shape kShape>
SPROUT_INLINE void releaseCounted(const CountNode& node, Frame frame) {
  releaseWord(read<kShape>(node.place, frame), *node.witness);
}

template <Shape kShape>
SPROUT_INLINE void releaseAny(const CountNode& node, Frame frame) {
  releaseValue(address<kShape>(node.place, frame), *node.witness);
}

template <Shape kValue, Shape kPlace>
SPROUT_INLINE void replaceCounted(const CountNode& node, Frame frame) {
  const Word word = read<kValue>(node.value, frame);
  std::byte* place = address<kPlace>(node.place, frame);
  const Word old = load(place);
  store(place, word);
  releaseWord(old, *node.witness);
}

template <std::size_t kWords>
SPROUT_INLINE Word gatherCell(const SourcesNode<kWords>& node, Frame frame) {
  auto* cell = static_cast<std::byte*>(runtime::allocate(kWords * kWordSize));
#pragma clang loop unroll(full)
  for (std::size_t i = 0; i < kWords; ++i) store(cell + i * kWordSize, node.sources[i].read(frame));
  return toWord(cell);
}

SPROUT_INLINE Word copyToCell(const ReadNode& node, Frame frame) {
  return toWord(std::memcpy(runtime::allocate(node.size), frame + node.operand.slot, node.size));
}

struct UnpackNode : Node {
  Offset cell;
  Contents contents;
};

template <std::size_t kWords>
SPROUT_INLINE void unpackCell(const UnpackNode& node, Frame frame) {
  const Word cell = load(frame + node.cell);
  const std::size_t size = kWords == kAnySize ? node.contents.cellSize : kWords * kWordSize;
  if constexpr (kWords == kAnySize) {
    std::memcpy(frame + node.target, toPointer(cell), size);
  } else {
    // Not the count, which may just have been written on its own.
    constexpr std::size_t kCountSize = sizeof(runtime::Object);
    store(frame + node.target, load(toPointer(cell) + kCountSize, kWordSize - kCountSize)
                                   << (8 * kCountSize));
    copyWords<kWords - 1>(frame + node.target + kWordSize, toPointer(cell) + kWordSize);
  }
  if (countOf(cell) == 1) return runtime::deallocate(toPointer(cell), size);
  --countOf(cell);
  retainParts(toPointer(cell), node.contents);
}

}  // namespace

Value NodeFactory::retained(const Value& word) {
  using Shapes =
      Choice<Shape::Slot, Shape::Constant, Shape::Pointee, Shape::Element, Shape::LentElement>;
  const RunFunctions runs =
      Shapes::pick(word.shape, []<Shape kShape>() { return kRunFunctions<readRetained<kShape>>; });
  return expression(runs, ReadNode{{}, word.operand});
}

Value NodeFactory::unshared(const Value& place, const Witness& witness) {
  const RunFunctions runs = MemoryShapes::pick(
      place.shape, []<Shape kShape>() { return kRunFunctions<unsharePlace<kShape>>; });
  return expression(runs, CountNode{{}, Place(place), &witness});
}

Node* NodeFactory::retain(const Value& pinned, const Witness& witness) {
  const Run run = PinnedShapes::pick(pinned.shape, [&]<Shape kShape>() {
    return witness.isCounted() ? perform<retainCounted<kShape>> : perform<retainAny<kShape>>;
  });
  return make(run, CountNode{{}, Place(pinned), &witness});
}

Node* NodeFactory::release(const Value& pinned, const Witness& witness) {
  const Run run = PinnedShapes::pick(pinned.shape, [&]<Shape kShape>() {
    return witness.isCounted() ? perform<releaseCounted<kShape>> : perform<releaseAny<kShape>>;
  });
  return make(run, CountNode{{}, Place(pinned), &witness});
}

Node* NodeFactory::replace(const Value& word, const Value& place, const Witness& witness) {
  const Value value = fit<BasicShapes>(word);
  const Run run = pickPair<BasicShapes, MemoryShapes>(
      value.shape, place.shape,
      []<Shape kValue, Shape kPlace>() { return perform<replaceCounted<kValue, kPlace>>; });
  return make(run, CountNode{{}, Place(place), &witness, value.operand});
}

Value NodeFactory::newCell(std::span<const WordSource> words) {
  using Counts = Choice<1UL, 2UL, 3UL, 4UL, 5UL, 6UL, 7UL, kMaxCellSources>;
  return Counts::pick(words.size(), [&]<std::size_t kWords>() {
    return expression(kRunFunctions<gatherCell<kWords>>, SourcesNode<kWords>(words));
  });
}

Value NodeFactory::newCellFrom(const Value& slot) {
  return expression(kRunFunctions<copyToCell>, ReadNode{{}, slot.operand, slot.size});
}

Node* NodeFactory::unpack(Offset cell, const Contents& contents, Offset target) {
  const Run run = CellWords::pick(wordsIn(contents.cellSize),
                                  []<std::size_t kWords>() { return perform<unpackCell<kWords>>; });
  return make(run, UnpackNode{{.target = target}, cell, contents});
}

}  // namespace sprout::interp
