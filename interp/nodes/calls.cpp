// A call puts its arguments just above the caller's live slots and runs the callee's body there. As
// an expression it is a tail call, so the body returns straight to the node that wants the value.

#include "interp/nodes/memory.h"

namespace sprout::interp {

Frame frameLimit = nullptr;
Frame latestFrame = nullptr;

namespace {

using SourceCounts = Choice<0UL, 1UL, 2UL, 3UL, kMaxSources>;

// The three ways to find the body, once the arguments are in the callee's frame.
struct KnownCallee {
  SPROUT_INLINE static const Node* body(const CallNode& node, Frame /*frame*/) { return node.body; }
};

struct ClosureCallee {
  SPROUT_INLINE static const Node* body(const CallNode& /*node*/, Frame frame) {
    return static_cast<const Code*>(toPointer<ClosureHeader>(load(frame))->contents)->entry;
  }
};

struct MethodCallee {
  const DynCases* cases;
  std::uint32_t slot;
  bool isLent;

  SPROUT_INLINE const Node* body(const CallNode& /*node*/, Frame frame) const {
    const std::byte* receiver = isLent ? toPointer(load(frame)) : frame;
    return caseOf(toPointer(load(receiver)), *cases).methods[slot]->entry;
  }
};

template <class Callee, std::size_t kSources>
struct ArgumentsNode : CallNode {
  Offset computedTarget;
  Operand computed;
  std::array<WordSource, kSources> sources;
  [[no_unique_address]] Callee callee;
};

template <class Callee, Shape kComputed, std::size_t kSources>
struct Call {
  using Self = ArgumentsNode<Callee, kSources>;

  SPROUT_INLINE static Frame passArguments(const Self& node, Frame frame) {
    const Word computed = read<kComputed>(node.computed, frame);
    store(frame + node.computedTarget, computed);
#pragma clang loop unroll(full)
    for (const WordSource& source : node.sources) store(frame + source.target, source.read(frame));
    Frame callee = frame + node.frame;
    store(callee + kCallNodeSlot, toWord(&node));
    latestFrame = callee;
    if (callee > frameLimit) runtime::sprout_stack_overflow();
    return callee;
  }

  SPROUT_INLINE static const Node* bodyOf(const Self& node, Frame callee) {
    return node.callee.body(node, callee);
  }

  SPROUT_INLINE static Word compute(const Self& node, Frame frame) {
    Frame callee = passArguments(node, frame);
    const Node* body = bodyOf(node, callee);
    return body->run(body, callee);
  }

  static Word enter(const Node* node, Frame frame) {
    Frame callee = passArguments(AnyNode{node}, frame);
    const Node* body = bodyOf(AnyNode{node}, callee);
    [[clang::musttail]] return body->run(body, callee);
  }
};

template <class Shapes, class Callee>
Value makeCall(NodeFactory& nodes, const Arguments& arguments, Callee callee) {
  const Value computed = nodes.fit<Shapes>(arguments.computed);
  return SourceCounts::pick(arguments.sources.size(), [&]<std::size_t kSources>() {
    const RunFunctions runs = Shapes::pick(computed.shape, []<Shape kComputed>() {
      using Kind = Call<Callee, kComputed, kSources>;
      return RunFunctions{Kind::enter, assign<Kind::compute>};
    });
    ArgumentsNode<Callee, kSources> node{
        {.frame = arguments.frame}, arguments.computedTarget, computed.operand, {}, callee};
    std::ranges::copy(arguments.sources, node.sources.begin());
    Value call = nodes.expression(runs, node, true);
    call.waitingNodes = 1;
    return call;
  });
}

template <std::size_t kCount>
struct RuntimeNode : SourcesNode<kCount> {
  runtime::Thunk thunk;
};

template <std::size_t kCount>
SPROUT_INLINE Word callThunk(const RuntimeNode<kCount>& node, Frame frame) {
  std::array<Word, kCount> words;
#pragma clang loop unroll(full)
  for (std::size_t i = 0; i < kCount; ++i) words[i] = node.sources[i].read(frame);
  return node.thunk(words.data());
}

}  // namespace

Value NodeFactory::call(const Arguments& arguments) {
  return makeCall<StoredShapes::With<Shape::SlotPlusConstant>>(*this, arguments, KnownCallee{});
}

Value NodeFactory::callClosure(const Arguments& arguments) {
  return makeCall<CommonShapes>(*this, arguments, ClosureCallee{});
}

Value NodeFactory::callMethod(const Arguments& arguments, const DynCases& cases, std::uint32_t slot,
                              bool isLent) {
  return makeCall<CommonShapes>(*this, arguments, MethodCallee{&cases, slot, isLent});
}

Value NodeFactory::callRuntime(runtime::Thunk thunk, std::span<const WordSource> arguments) {
  using Counts = Choice<runtime::kMaxRuntimeArguments, 1UL, 2UL, 3UL>;
  return Counts::pick(arguments.size(), [&]<std::size_t kCount>() {
    return expression(kRunFunctions<callThunk<kCount>>,
                      RuntimeNode<kCount>{SourcesNode<kCount>(arguments), thunk}, true);
  });
}

}  // namespace sprout::interp
