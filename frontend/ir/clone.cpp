#include "frontend/ir/clone.h"

#include "frontend/ir/walk.h"

namespace sprout::ir {
namespace {

class Cloner {
 public:
  Cloner(Program& program, TypeList arguments, const Body& host, InlinePlace place)
      : program_(program),
        arguments_(arguments),
        firstLocal_(host.locals.size()),
        firstLabel_(host.labelCount),
        place_(place) {}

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
    if constexpr (requires { node.label; }) node.label.index += firstLabel_;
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

  void rename(LocalId& local) const { local.index += firstLocal_; }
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
  return cloneBody(program, body, {});
}

}  // namespace sprout::ir
