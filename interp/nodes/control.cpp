// The tests that patterns and loops are made of.

#include <algorithm>

#include "frontend/base/support/internal_error.h"
#include "interp/nodes/evaluation.h"

namespace sprout::interp {
namespace {

struct RangeNode : Branch {
  Operand subject;
  Word low;
  Word extent;
};

template <Shape kShape, std::size_t kSize>
SPROUT_INLINE bool isInRange(const RangeNode& node, Frame frame) {
  Word value = 0;
  if constexpr (kShape == Shape::Tree) {
    value = read<kShape>(node.subject, frame);
  } else {
    value = load(address<kShape>(node.subject, frame), kSize);
  }
  return ((value - node.low) & byteMask(kSize)) <= node.extent;
}

struct CellTestNode : Branch {
  Operand box;
  std::size_t tagOffset;
  Word tag;
};

// A tag size of 0 accepts any cell.
template <Shape kShape, std::size_t kTagSize>
SPROUT_INLINE bool isCell(const CellTestNode& node, Frame frame) {
  const Word box = read<kShape>(node.box, frame);
  if constexpr (kShape != Shape::Slot) store(frame + node.target, box);
  return isObject(box) &&
         (kTagSize == 0 || load(toPointer(box) + node.tagOffset, kTagSize) == node.tag);
}

struct TextTestNode : Branch {
  Offset array;
  std::string_view text;
};

SPROUT_INLINE bool isText(const TextTestNode& node, Frame frame) {
  const auto* array = toPointer<runtime::Array>(load(frame + node.array));
  return node.text == std::string_view(static_cast<const char*>(array->elements), array->length);
}

struct StepNode : Branch {
  Operand end;
};

template <Shape kEnd, bool kInclusive>
SPROUT_INLINE bool stepCounter(const StepNode& node, Frame frame) {
  std::byte* slot = frame + node.target;
  const Word counter = load(slot);
  const Word end = read<kEnd>(node.end, frame);
  store(slot, counter + 1);
  return (kInclusive ? counter : counter + 1) != end;
}

template <Shape kShape, std::size_t kSize>
Word switchOnTag(const Node* node, Frame frame) {
  const Switch& table = AnyNode{node};
  const Word key =
      (load(address<kShape>(table.subject, frame), kSize) - table.first) & byteMask(kSize);
  const Node* chosen = key < table.cases.size() ? table.cases[key] : table.next;
  [[clang::musttail]] return chosen->run(chosen, frame);
}

// Without a tag, every cell is the variant `first`.
template <std::size_t kTagSize>
Word switchOnCell(const Node* node, Frame frame) {
  const Switch& table = AnyNode{node};
  Word variant = load(frame + table.subject.slot);
  if (isObject(variant)) {
    variant =
        kTagSize == 0 ? table.first : load(toPointer(variant) + table.subject.offset, kTagSize);
  }
  const Node* chosen = table.cases[variant];
  [[clang::musttail]] return chosen->run(chosen, frame);
}

struct LookUpNode : Node {
  Operand subject;
  Word first;
  std::span<const Word> results;
};

template <Shape kShape, std::size_t kSize>
SPROUT_INLINE Word resultFor(const LookUpNode& node, Frame frame) {
  const Word key =
      (load(address<kShape>(node.subject, frame), kSize) - node.first) & byteMask(kSize);
  return node.results[std::min(key, node.results.size() - 1)];
}

Word runUnreachable(const Node* /*node*/, Frame /*frame*/) {
  internalError("the interpreter reached code that cannot be reached");
}

using CellTagWidths = Choice<0UL, 1UL, 2UL, 4UL>;

}  // namespace

Test NodeFactory::inRange(const Value& value, Word low, Word extent) {
  using Shapes =
      Choice<Shape::Tree, Shape::Slot, Shape::Pointee, Shape::Element, Shape::LentElement>;
  const Value subject = Shapes::has(value.shape) ? value : asTree(value);
  const Run run = pickPair<Shapes, TagWidths>(
      subject.shape, subject.size,
      []<Shape kShape, std::size_t kSize>() { return branch<isInRange<kShape, kSize>>; });
  return {make(run, RangeNode{{}, subject.operand, low, extent})};
}

Test NodeFactory::hasCell(const Value& box, ir::TagSlot tag, Word variant, Offset target) {
  const Run run = pickPair<PinnedShapes, CellTagWidths>(
      box.shape, tag.width,
      []<Shape kShape, std::size_t kSize>() { return branch<isCell<kShape, kSize>>; });
  return {make(run, CellTestNode{{{.target = target}}, box.operand, tag.offset, variant})};
}

Test NodeFactory::hasText(Offset array, std::string_view bytes) {
  return {make(branch<isText>, TextTestNode{{}, array, bytes})};
}

Test NodeFactory::step(Offset counter, const Value& end, bool inclusive) {
  const Run run = Choice<Shape::Slot, Shape::Constant>::pick(end.shape, [&]<Shape kEnd>() {
    return inclusive ? branch<stepCounter<kEnd, true>> : branch<stepCounter<kEnd, false>>;
  });
  return {make(run, StepNode{{{.target = counter}}, end.operand})};
}

Switch* NodeFactory::switchOn(const Value& pinned, Word first, std::size_t count) {
  const Run run = pickPair<PinnedShapes, TagWidths>(
      pinned.shape, pinned.size,
      []<Shape kShape, std::size_t kSize>() { return switchOnTag<kShape, kSize>; });
  return make(run, Switch{{}, pinned.operand, first, arena_.list<const Node*>(count)});
}

Switch* NodeFactory::switchOnBox(Offset box, const ir::Layout& layout) {
  const Run run = CellTagWidths::pick(layout.tag.width,
                                      []<std::size_t kSize>() { return switchOnCell<kSize>; });
  return make(run, Switch{{},
                          Value::pointee(box, layout.tag.offset).operand,
                          layout.payloadVariant,
                          arena_.list<const Node*>(layout.variants.size())});
}

Value NodeFactory::lookUp(const Value& pinned, Word first, std::span<const Word> results) {
  const RunFunctions runs = pickPair<PinnedShapes, TagWidths>(
      pinned.shape, pinned.size,
      []<Shape kShape, std::size_t kSize>() { return kRunFunctions<resultFor<kShape, kSize>>; });
  return expression(runs, LookUpNode{{}, pinned.operand, first, arena_.copy(results)});
}

Node* NodeFactory::unreachable() { return make<Node>(runUnreachable); }

}  // namespace sprout::interp
