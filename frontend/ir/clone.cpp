#include "frontend/ir/clone.h"

#include <utility>
#include <vector>

#include "frontend/ir/walk.h"

namespace sprout::ir {
namespace {

// Closes the gaps among numbers below `count`. Gives the old number of each new one.
std::vector<std::uint32_t> renumber(const std::vector<std::uint32_t*>& mentions,
                                    std::size_t count) {
  std::vector<std::uint32_t> newNumbers(count);
  for (const std::uint32_t* mention : mentions) newNumbers[*mention] = 1;
  std::vector<std::uint32_t> oldNumbers;
  for (std::uint32_t old = 0; old < count; ++old) {
    if (std::exchange(newNumbers[old], oldNumbers.size()) != 0) oldNumbers.push_back(old);
  }
  for (std::uint32_t* mention : mentions) *mention = newNumbers[*mention];
  return oldNumbers;
}

class Cloner {
 public:
  Cloner(Program& program, TypeList arguments, const Body& host, InlinePlace place)
      : program_(program),
        arguments_(arguments),
        firstLocal_(host.locals.size()),
        firstLabel_(host.labelCount),
        place_(place) {}

  // Drops the locals and labels that the copy does not mention, and keeps the order of the rest.
  void compact(Body& copy) {
    for (LocalId& local : copy.parameters) locals_.push_back(&local.index);
    for (LocalId& local : copy.captures) locals_.push_back(&local.index);
    const std::vector<std::uint32_t> kept = renumber(locals_, copy.locals.size());
    decltype(copy.locals) locals(kept.size());
    for (std::size_t i = 0; i < kept.size(); ++i)
      locals[LocalId(i)] = copy.locals[LocalId(kept[i])];
    copy.locals = std::move(locals);
    copy.labelCount = renumber(labels_, copy.labelCount).size();
  }
  bool notesMentions = false;  // `compact` needs them.

  TypeId instantiate(TypeId type) {
    return arguments_.empty() ? type : program_.types.substitute(type, arguments_);
  }

  Expr* clone(const Expr& original) {
    Expr* copy = program_.arena.make(original);
    copy->type = instantiate(copy->type);
    if (!copy->span) {
      copy->span = place_.site;
    } else if (place_.call) {
      SourceOffset& inlined = inlinedOffsets_[copy->span.begin];
      if (inlined == 0) inlined = program_.sources.inlinedAt(copy->span.begin, place_.call.begin);
      copy->span = {inlined, inlined};
    }
    std::visit([this](auto& node) { detach(node); }, copy->node);
    forEachChild(*copy, [this](Expr*& child) { child = clone(*child); });
    return copy;
  }

 private:
  Pattern* clone(const Pattern& original) {
    Pattern* copy = program_.arena.make(original);
    copy->type = instantiate(copy->type);
    std::visit([&](auto& node) { detachPattern(node); }, copy->node);
    forEachChild(*copy, [this](Pattern*& part) { part = clone(*part); });
    return copy;
  }

  // Gives a node that was copied shallowly its own lists, and renames what it names.
  template <class Node>
  void detach(Node& node) {
    if constexpr (requires { node.local; }) rename(node.local);
    if constexpr (requires { node.counter; }) rename(node.counter);
    if constexpr (requires { node.locals; }) rename(node.locals);
    if constexpr (requires { node.label; }) rename(node.label);
    std::apply([&](auto&... child) { (own(child), ...); }, childrenOf(node));
    if constexpr (requires { node.typeArguments; }) {
      if (!arguments_.empty() && !node.typeArguments.empty()) {
        node.typeArguments = program_.types.substitute(node.typeArguments, arguments_);
      }
    }
  }

  void detach(Match& match) {
    own(match.arms);
    for (Arm& arm : match.arms) {
      arm.pattern = clone(*arm.pattern);
      rename(arm.dying);
    }
  }

  void detachPattern(BindingPattern& binding) { rename(binding.local); }
  void detachPattern(VariantPattern& variant) { own(variant.fields); }
  void detachPattern(ArrayPattern& array) { own(array.elements); }
  void detachPattern(OrPattern& choice) { own(choice.alternatives); }
  static void detachPattern(OneOf<WildcardPattern, RangePattern, TextPattern> auto& /*leaf*/) {}

  template <class Item>
  void own(std::span<Item>& list) {
    list = program_.arena.copy(list);
  }
  static void own(Expr* /*child*/) {}

  void rename(LocalId& local) {
    local.index += firstLocal_;
    if (notesMentions) locals_.push_back(&local.index);
  }
  void rename(LabelId& label) {
    label.index += firstLabel_;
    if (notesMentions) labels_.push_back(&label.index);
  }
  void rename(LocalList& locals) {
    const std::span<LocalId> copy = program_.arena.copy(locals);
    for (LocalId& local : copy) rename(local);
    locals = copy;
  }

  Program& program_;
  TypeList arguments_;
  std::uint32_t firstLocal_;
  std::uint32_t firstLabel_;
  InlinePlace place_;
  std::vector<std::uint32_t*> locals_;
  std::vector<std::uint32_t*> labels_;
  HashMap<SourceOffset, SourceOffset> inlinedOffsets_;
};

}  // namespace

Expr* cloneInto(Program& program, const Body& body, TypeList arguments, Body& host,
                InlinePlace place) {
  Cloner cloner(program, arguments, host, place);
  for (Local local : body.locals) {
    local.type = cloner.instantiate(local.type);
    host.locals.add(local);
  }
  host.labelCount += body.labelCount;
  return cloner.clone(*body.root);
}

Body cloneBody(Program& program, const Body& body, TypeList arguments) {
  Body copy{.parameters = body.parameters, .captures = body.captures};
  copy.root = cloneInto(program, body, arguments, copy, {});
  return copy;
}

Body lastingCopy(Program& program, const Body& body) {
  const Program::Lasting lasting(program);
  Cloner cloner(program, {}, {}, {});
  cloner.notesMentions = true;
  Body copy = body;
  copy.root = cloner.clone(*body.root);
  cloner.compact(copy);
  return copy;
}

}  // namespace sprout::ir
