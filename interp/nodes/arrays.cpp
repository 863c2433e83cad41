// The intrinsics on arrays.

#include <cstring>

#include "frontend/base/support/internal_error.h"
#include "interp/nodes/memory.h"
#include "runtime/memory/parts.h"

namespace sprout::interp {
namespace {

using runtime::Array;

struct ArrayNode : Node {
  Operand array;
  const Witness* witness;  // Of the array.
  const Witness* element;
  std::size_t stride;
  std::array<WordSource, 3> operands;
  Operand value;

  std::int64_t number(std::size_t position, Frame frame) const {
    return asSigned(operands[position].read(frame));
  }
  Array* borrowed(Frame frame) const { return toPointer<Array>(operands[0].read(frame)); }
  std::byte* at(const Array* items, std::int64_t index) const {
    return firstElement(toWord(items)) + index * stride;
  }
};

ArrayNode arrayNode(const Value& pinned, const Witness& array, Site site = kNoSite) {
  return {{.site = site}, pinned.operand, &array, array.element, array.element->size};
}

SPROUT_INLINE Word withCapacity(const ArrayNode& node, Frame frame) {
  return toWord(runtime::sprout_array_new(node.element, node.number(0, frame)));
}

SPROUT_INLINE Word repeat(const ArrayNode& node, Frame frame) {
  return toWord(runtime::sprout_array_repeat(node.element, toPointer(node.operands[0].read(frame)),
                                             node.number(1, frame), resolve(node.site, frame)));
}

SPROUT_INLINE Word copyRange(const ArrayNode& node, Frame frame) {
  return toWord(runtime::sprout_array_part(node.borrowed(frame), node.element,
                                           node.number(1, frame), node.number(2, frame)));
}

// Makes room for `more` elements in an unshared array.
SPROUT_INLINE Array* withRoom(std::byte* holder, const ArrayNode& node, std::int64_t more) {
  auto* array = toPointer<Array>(load(holder));
  if (array->count != 1 || array->capacity - array->length < more) [[unlikely]] {
    array = runtime::sprout_array_reserve(array, node.element, more);
    store(holder, toWord(array));
  }
  return array;
}

template <Shape kShape>
SPROUT_INLINE void reserve(const ArrayNode& node, Frame frame) {
  withRoom(address<kShape>(node.array, frame), node, node.number(0, frame));
}

template <Shape kShape>
SPROUT_INLINE void appendRange(const ArrayNode& node, Frame frame) {
  std::byte* holder = address<kShape>(node.array, frame);
  store(holder, toWord(runtime::sprout_array_append_range(
                    toPointer<Array>(load(holder)), node.element, node.borrowed(frame),
                    node.number(1, frame), node.number(2, frame))));
}

template <Shape kShape>
SPROUT_INLINE void moveElement(const ArrayNode& node, Frame frame) {
  std::byte* holder = address<kShape>(node.array, frame);
  store(holder,
        toWord(runtime::sprout_array_move_element(toPointer<Array>(load(holder)), node.element,
                                                  node.number(0, frame), node.number(1, frame))));
}

template <Shape kShape>
SPROUT_INLINE void shorten(const ArrayNode& node, Frame frame) {
  std::byte* holder = address<kShape>(node.array, frame);
  auto* array = toPointer<Array>(load(holder));
  const std::int64_t length = node.number(0, frame);
  if (array->count != 1) [[unlikely]] {
    array = runtime::sprout_array_unshare_start(array, node.element, length);
    store(holder, toWord(array));
  }
  releaseElements(node.at(array, length), array->length - length, *node.element);
  array->length = length;
}

template <Shape kShape>
SPROUT_INLINE Word addLast(const ArrayNode& node, Frame frame) {
  Array* array = withRoom(address<kShape>(node.array, frame), node, 1);
  return toWord(node.at(array, array->length++));
}

template <Shape kShape>
SPROUT_INLINE Word removeLast(const ArrayNode& node, Frame frame) {
  auto* array = toPointer<Array>(unshare(address<kShape>(node.array, frame), *node.witness));
  return toWord(node.at(array, --array->length));
}

template <Shape kShape>
SPROUT_INLINE Word popWord(const ArrayNode& node, Frame frame) {
  return load(toPointer(removeLast<kShape>(node, frame)));
}

template <Shape kValue, Shape kShape, std::size_t kSize>
SPROUT_INLINE void pushWord(const ArrayNode& node, Frame frame) {
  const Word word = read<kValue>(node.value, frame);
  Array* array = withRoom(address<kShape>(node.array, frame), node, 1);
  const std::size_t size = kSize == kAnySize ? node.stride : kSize;
  store(firstElement(toWord(array)) + array->length++ * size, word, size);
}

template <Shape kShape, std::size_t kWords>
SPROUT_INLINE void swapTwo(const ArrayNode& node, Frame frame) {
  std::byte* holder = address<kShape>(node.array, frame);
  const Word first = node.operands[0].read(frame);
  const Word second = node.operands[1].read(frame);
  checkIndex(load(holder), first, node.site, frame);
  checkIndex(load(holder), second, node.site, frame);
  std::byte* elements = firstElement(unshare(holder, *node.witness));
  const std::size_t size = kWords == kAnySize ? node.stride : kWords * kWordSize;
  std::byte* one = elements + first * size;
  std::byte* other = elements + second * size;
  if constexpr (kWords == kAnySize) {
    if (one != other) std::swap_ranges(one, one + size, other);
  } else {
    std::array<std::byte, kWords * kWordSize> kept;
    copyWords<kWords>(kept.data(), one);
    copyWords<kWords>(one, other);
    copyWords<kWords>(other, kept.data());
  }
}

struct SteadyNode : Node {
  Operand element;
  Offset room;
  std::uint32_t size;
};

[[gnu::noinline, clang::preserve_most]] Word copyInto(std::byte* room, const std::byte* value,
                                                      std::size_t size) {
  return toWord(std::memcpy(room, value, size));
}

template <Shape kShape>
SPROUT_INLINE Word locateSteadily(const SteadyNode& node, Frame frame) {
  const std::byte* element = address<kShape>(node.element, frame);
  const Word array = load(holderOf<kShape>(node.element, frame));
  if (toPointer<Array>(array)->role == runtime::ArrayRole::Part) [[unlikely]] {
    return copyInto(frame + node.room, element, node.size);
  }
  return toWord(element);
}

}  // namespace

Value NodeFactory::steadyAddressOf(const Value& element, const Value& room) {
  const RunFunctions runs = Choice<Shape::Element, Shape::LentElement>::pick(
      element.shape, []<Shape kShape>() { return kRunFunctions<locateSteadily<kShape>>; });
  const auto size = static_cast<std::uint32_t>(element.size);
  return expression(runs, SteadyNode{{}, element.operand, room.operand.slot, size});
}

Value NodeFactory::newArray(ir::Intrinsic intrinsic, const Witness& array,
                            std::span<const WordSource> operands, Site site) {
  ArrayNode node = arrayNode({}, array, site);
  std::ranges::copy(operands, node.operands.begin());
  switch (intrinsic) {
    case ir::Intrinsic::WithCapacity: return expression(kRunFunctions<withCapacity>, node);
    case ir::Intrinsic::Repeat: return expression(kRunFunctions<repeat>, node);
    case ir::Intrinsic::CopyRange: return expression(kRunFunctions<copyRange>, node);
    default: internalError("`{}` makes no array", ir::describe(intrinsic).name);
  }
}

Node* NodeFactory::changeArray(ir::Intrinsic intrinsic, const Value& pinned, const Witness& array,
                               std::span<const WordSource> operands, Site site) {
  ArrayNode node = arrayNode(pinned, array, site);
  std::ranges::copy(operands, node.operands.begin());
  const Run run = PinnedShapes::pick(pinned.shape, [&]<Shape kShape>() -> Run {
    switch (intrinsic) {
      case ir::Intrinsic::Reserve: return perform<reserve<kShape>>;
      case ir::Intrinsic::AppendRange: return perform<appendRange<kShape>>;
      case ir::Intrinsic::MoveElement: return perform<moveElement<kShape>>;
      case ir::Intrinsic::Shorten: return perform<shorten<kShape>>;
      case ir::Intrinsic::SwapElements:
        return Choice<kAnySize, 1UL, 2UL, 3UL, 4UL>::pick(
            node.stride % kWordSize == 0 ? node.stride / kWordSize : kAnySize,
            []<std::size_t kWords>() { return perform<swapTwo<kShape, kWords>>; });
      default: internalError("`{}` changes no array", ir::describe(intrinsic).name);
    }
  });
  return make(run, node);
}

Node* NodeFactory::push(const Value& word, const Value& pinned, const Witness& array) {
  ArrayNode node = arrayNode(pinned, array);
  return Widths::pick(node.stride, [&]<std::size_t kSize>() -> Node* {
    using Shapes = std::conditional_t<kSize == kWordSize, StoredShapes, BasicShapes>;
    const Value value = fit<Shapes>(word);
    node.value = value.operand;
    const Run run = pickPair<Shapes, PinnedShapes>(
        value.shape, pinned.shape,
        []<Shape kValue, Shape kShape>() { return perform<pushWord<kValue, kShape, kSize>>; });
    return make(run, node);
  });
}

Value NodeFactory::pop(const Value& pinned, const Witness& array) {
  const RunFunctions runs = PinnedShapes::pick(
      pinned.shape, []<Shape kShape>() { return kRunFunctions<popWord<kShape>>; });
  return expression(runs, arrayNode(pinned, array), true);
}

Value NodeFactory::grow(const Value& pinned, const Witness& array) {
  const RunFunctions runs = PinnedShapes::pick(
      pinned.shape, []<Shape kShape>() { return kRunFunctions<addLast<kShape>>; });
  return expression(runs, arrayNode(pinned, array));
}

Value NodeFactory::shrink(const Value& pinned, const Witness& array) {
  const RunFunctions runs = PinnedShapes::pick(
      pinned.shape, []<Shape kShape>() { return kRunFunctions<removeLast<kShape>>; });
  return expression(runs, arrayNode(pinned, array));
}

}  // namespace sprout::interp
