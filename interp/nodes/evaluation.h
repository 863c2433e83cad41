#pragma once

// What nodes are made of. A node's *work function* takes its data and the frame, and reads its
// operands with `read` and `address`. One of four wrappers turns it into the node's Run:
//
//   yield<work>     An expression: returns the result.
//   assign<work>    A statement: stores the result in a slot, and goes on to the next node.
//   perform<work>   A statement: has no result, and goes on to the next node.
//   branch<work>    A test: the result chooses one of two next nodes.
//
// A work function is a template on the shapes of its operands, and all of it is inlined. So
// `x = y + 1` is one short function, with no test of what kind of operand `y` is.

#include <bit>
#include <cstdint>

#include "interp/nodes/factory.h"
#include "interp/values/counting.h"

// For work functions and what they call: each node must compile to one function.
#define SPROUT_INLINE [[gnu::always_inline]] inline

namespace sprout::interp {

inline Site resolve(Site site, Frame frame) {
  return site == kCallerSite ? static_cast<Site>(load(frame + kCallerSiteSlot)) : site;
}

[[noreturn, gnu::cold]] void panicOverflow(const Site& site, Frame frame);
[[noreturn, gnu::cold]] void panicDivisionByZero(const Site& site, Frame frame);
[[noreturn, gnu::cold]] void panicShift(const Site& site, Frame frame);
[[noreturn, gnu::cold]] void panicIndex(const Site& site, Frame frame, Word array, Word index);

SPROUT_INLINE std::int64_t asSigned(Word word) { return static_cast<std::int64_t>(word); }

template <class Float>
SPROUT_INLINE Float asFloat(Word word) {
  if constexpr (sizeof(Float) == kWordSize) {
    return std::bit_cast<Float>(word);
  } else {
    return std::bit_cast<Float>(static_cast<std::uint32_t>(word));
  }
}
SPROUT_INLINE Word bitsOf(double value) { return std::bit_cast<Word>(value); }
SPROUT_INLINE Word bitsOf(float value) { return std::bit_cast<std::uint32_t>(value); }

SPROUT_INLINE void checkIndex(Word array, Word index, const Site& site, Frame frame) {
  if (index >= static_cast<Word>(toPointer<runtime::Array>(array)->length)) [[unlikely]] {
    panicIndex(site, frame, array, index);
  }
}

// An operand that is to be written.
struct Place : Operand {
  const Witness* array = nullptr;

  Place() = default;
  explicit Place(const Value& value) : Operand(value.operand), array(value.unshares) {}
};

// Where the word of an element's array lies.
template <Shape kShape>
SPROUT_INLINE std::byte* holderOf(const Operand& element, Frame frame) {
  std::byte* slot = frame + element.slot;
  return kShape == Shape::Element ? slot : toPointer(load(slot)) + element.holder;
}

// Given a Place, this unshares an element's array.
template <Shape kShape, class Location>
SPROUT_INLINE std::byte* address(const Location& operand, Frame frame) {
  std::byte* slot = frame + operand.slot;
  if constexpr (kShape == Shape::Slot) {
    return slot;
  } else if constexpr (kShape == Shape::Pointee) {
    return toPointer(load(slot)) + operand.offset;
  } else {
    std::byte* holder = holderOf<kShape>(operand, frame);
    Word array = load(holder);
    const Word index = load(frame + operand.index);
    checkIndex(array, index, operand.site, frame);
    if constexpr (std::is_same_v<Location, Place>) {
      if (countOf(array) != 1) [[unlikely]] {
        array = copyShared(holder, *operand.array);
      }
    }
    return firstElement(array) + index * operand.stride + operand.offset;
  }
}

template <Shape kShape>
SPROUT_INLINE Word read(const Operand& operand, Frame frame) {
  if constexpr (kShape == Shape::Constant) {
    return operand.constant;
  } else if constexpr (kShape == Shape::Tree) {
    return operand.tree->run(operand.tree, frame);
  } else if constexpr (kShape == Shape::LentLength) {
    return toPointer<runtime::Array>(load(toPointer(load(frame + operand.slot)) + operand.holder))
        ->length;
  } else if constexpr (isChecked(kShape)) {
    const std::int64_t left = asSigned(load(frame + operand.slot));
    const std::int64_t right = asSigned(
        kShape == Shape::SlotPlusConstant ? operand.constant : load(frame + operand.index));
    std::int64_t result = 0;
    if (kShape == Shape::Difference ? __builtin_sub_overflow(left, right, &result)
                                    : __builtin_add_overflow(left, right, &result)) {
      panicOverflow(operand.site, frame);
    }
    return result;
  } else if constexpr (kShape == Shape::Product) {
    return bitsOf(asFloat<double>(load(frame + operand.slot)) *
                  asFloat<double>(load(frame + operand.index)));
  } else {
    return load(address<kShape>(operand, frame));
  }
}

// Converts to whichever kind of node a work function takes.
struct AnyNode {
  const Node* node;

  template <class Kind>
  operator const Kind&() const {
    return *static_cast<const Kind*>(node);
  }
};

template <auto kCompute>
Word yield(const Node* node, Frame frame) {
  return kCompute(AnyNode{node}, frame);
}

// Gives `successor`. Waiting for that pointer to load would take longer than most nodes do, but it
// is usually the next node in memory; as a predicted branch, the processor need not wait.
template <class Result, class Kind>
SPROUT_INLINE const Node* follow(const Node* successor, const Node* node,
                                 Result (* /*work*/)(const Kind&, Frame)) {
  const auto* neighbour = reinterpret_cast<const Node*>(static_cast<const Kind*>(node) + 1);
  const Node* unrecognised = neighbour;
  asm("" : "+r"(unrecognised));
  if (successor == unrecognised) [[likely]] {
    return neighbour;
  }
  asm("");
  return successor;
}

template <auto kCompute>
Word assign(const Node* node, Frame frame) {
  const Word value = kCompute(AnyNode{node}, frame);
  store(frame + node->target, value);
  const Node* next = follow(node->next, node, kCompute);
  [[clang::musttail]] return next->run(next, frame);
}

template <auto kEffect>
Word perform(const Node* node, Frame frame) {
  kEffect(AnyNode{node}, frame);
  const Node* next = follow(node->next, node, kEffect);
  [[clang::musttail]] return next->run(next, frame);
}

template <auto kTest>
Word branch(const Node* node, Frame frame) {
  if (kTest(AnyNode{node}, frame)) {
    asm("");  // Keeps the jump: a conditional move would make all later nodes wait for the test.
    const Node* next = follow(node->next, node, kTest);
    [[clang::musttail]] return next->run(next, frame);
  }
  const Node* next = follow(static_cast<const Branch*>(node)->otherwise, node, kTest);
  [[clang::musttail]] return next->run(next, frame);
}

template <auto kCompute>
inline constexpr RunFunctions kRunFunctions{yield<kCompute>, assign<kCompute>};

// The values of one template parameter that a node is instantiated for.
template <auto kFirst, auto... kOthers>
struct Choice {
  using Option = decltype(kFirst);
  template <auto... kMore>
  using With = Choice<kFirst, kOthers..., kMore...>;

  static constexpr bool has(Option value) { return value == kFirst || ((value == kOthers) || ...); }

  // Returns `make<value>()`. A value that is not listed counts as the first.
  static auto pick(Option value, auto make) {
    decltype(make.template operator()<kFirst>()) result {};
    const bool isListed =
        ((value == kOthers && (result = make.template operator()<kOthers>(), true)) || ...);
    return isListed ? result : make.template operator()<kFirst>();
  }
};

template <class First, class Second>
auto pickPair(typename First::Option first, typename Second::Option second, auto make) {
  return First::pick(first, [&]<auto kFirst>() {
    return Second::pick(
        second, [&]<auto kSecond>() { return make.template operator()<kFirst, kSecond>(); });
  });
}

using BasicShapes = Choice<Shape::Tree, Shape::Slot, Shape::Constant>;
using CommonShapes = BasicShapes::With<Shape::Pointee>;
using StoredShapes = CommonShapes::With<Shape::Element, Shape::LentElement>;
using IntegerShapes =
    StoredShapes::With<Shape::LentLength, Shape::SlotPlusConstant, Shape::Sum, Shape::Difference>;
using FloatShapes = StoredShapes::With<Shape::Product>;
using AllShapes = IntegerShapes::With<Shape::Product>;
using MemoryShapes = Choice<Shape::Slot, Shape::Pointee, Shape::Element, Shape::LentElement>;
// Places that are reached without a check.
using PinnedShapes = Choice<Shape::Slot, Shape::Pointee>;

// Sizes in bytes. A node for kAnySize reads the size from its own data.
inline constexpr std::size_t kAnySize = 0;
using Widths = Choice<kAnySize, 1UL, 2UL, 4UL, 8UL>;
using TagWidths = Choice<1UL, 2UL, 4UL, 8UL>;

template <class Shapes>
Value NodeFactory::fit(const Value& value) {
  const bool isNarrow = value.isInMemory() && value.size != kWordSize;
  return Shapes::has(value.shape) && !isNarrow ? value : asTree(value);
}

}  // namespace sprout::interp
