#include "frontend/sema/moves/move_checker.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "frontend/ir/queries.h"
#include "frontend/ir/walk.h"
#include "frontend/sema/moves/unbound_parts.h"

namespace sprout::sema {
namespace {

using ir::Expr;

class MoveChecker {
 public:
  MoveChecker(ir::Program& program, const ir::Body& body, ir::Generics scope, BodyOrigin origin,
              const DefaultMethodTest& suitsMoveOnly, Diagnostics& diagnostics)
      : program_(program),
        body_(body),
        scope_(scope),
        origin_(origin),
        suitsMoveOnly_(suitsMoveOnly),
        diagnostics_(diagnostics) {}

  void use(const Expr& expr) {
    std::visit([&](const auto& node) { check(node, expr); }, expr.node);
    if (expr.type == ir::kNever) flow_.reset();
  }

 private:
  // Where each local may have been moved, on some path to here. Unset where no path leads.
  using Flow = std::optional<std::map<ir::LocalId, Span>>;

  static void join(Flow& flow, const Flow& other) {
    if (flow && other) flow->insert(other->begin(), other->end());
    if (!flow) flow = other;
  }

  bool isMoveOnly(ir::TypeId type) { return program_.moveOnly.isMoveOnly(type, scope_); }
  std::string nameOf(ir::TypeId type) const { return ir::typeName(program_, type); }
  std::string nameOf(ir::LocalId local) const {
    const Symbol name = body_.locals[local].name;
    return name ? fmt::format("`{}`", program_.symbols.text(name)) : "this value";
  }

  // A loop is looked at twice, but each mistake is reported once.
  template <class... Arguments>
  Diagnostic& report(Diag kind, Span span, fmt::format_string<Arguments...> message,
                     Arguments&&... arguments) {
    return (reported_.insert(span.begin).second ? diagnostics_ : repeated_)
        .report(kind, span, message, std::forward<Arguments>(arguments)...);
  }

  void refuseCopy(ir::TypeId type, Span span, std::string_view what) {
    report(Diag::MoveOnlyCopied, span, "`{}` is move-only, so it cannot be {}", nameOf(type), what);
  }

  void requirePresent(ir::LocalId local, Span span) {
    if (!flow_ || !flow_->contains(local)) return;
    const Span moved = flow_->at(local);
    report(Diag::UseAfterMove, span, "{} is used after it was moved, and `{}` is move-only",
           nameOf(local), nameOf(body_.locals[local].type))
        .label(moved, "moved here{}",
               moved.begin >= span.begin ? ", the last time that this ran" : "")
        .help("to use it and keep it, lend it with `&mut`");
  }

  void define(ir::LocalId local) {
    if (flow_) flow_->erase(local);
  }

  // Looks at a value and leaves it where it is.
  void look(const Expr& expr) {
    const Expr* step = &expr;
    for (; step->is<ir::Field>() || step->is<ir::Index>();) {
      const auto* index = step->as<ir::Index>();
      if (index != nullptr) use(*index->index);
      step = index != nullptr ? index->base : step->as<ir::Field>()->base;
    }
    if (const auto* read = step->as<ir::Read>()) {
      requirePresent(read->local, step->span);
    } else {
      use(*step);
    }
  }

  void refuseMoveOut(const Expr& place) {
    const std::string_view source = place.is<ir::Field>()   ? "a field"
                                    : place.is<ir::Index>() ? "an element"
                                                            : "a `&mut` binding";
    report(Diag::MoveOutOfPlace, place.span, "cannot move `{}` out of {}", nameOf(place.type),
           source)
        .help("take the whole value apart with a pattern, or use `replace`, `pop` or `remove`");
  }

  template <class Node>
    requires ir::OperationNode<Node> || ir::ReachNode<Node> || ir::StoreNode<Node> ||
             ir::OneOf<Node, ir::Block>
  void check(const Node& /*node*/, const Expr& expr) {
    ir::forEachChild(expr, [&](const Expr* child) { use(*child); });
  }

  void check(const ir::Read& node, const Expr& expr) {
    // A capture has been reported where the closure is made.
    if (!isMoveOnly(expr.type) || body_.locals[node.local].storage == ir::Storage::Borrowed) return;
    requirePresent(node.local, expr.span);
    if (body_.locals[node.local].storage == ir::Storage::Lent) {
      refuseMoveOut(expr);
    } else if (seenByGuard_.contains(node.local)) {
      report(Diag::MoveOutOfPlace, expr.span, "a guard cannot move {}, as a later arm may need it",
             nameOf(node.local));
    } else if (flow_) {
      (*flow_)[node.local] = expr.span;
    }
  }

  void checkPart(const Expr& expr) {
    look(expr);
    if (isMoveOnly(expr.type)) refuseMoveOut(expr);
  }
  void check(const ir::Field& /*node*/, const Expr& expr) { checkPart(expr); }
  void check(const ir::Index& /*node*/, const Expr& expr) { checkPart(expr); }
  void check(const ir::Lend& node, const Expr& /*expr*/) { look(*node.place); }

  void check(const ir::Closure& node, const Expr& expr) {
    for (const Expr* capture : node.captures) {
      if (isMoveOnly(capture->type)) refuseCopy(capture->type, expr.span, "captured by a closure");
    }
  }

  // Places are reached after all the values have been evaluated.
  void useArguments(ir::ExprList arguments, bool looksAtFirst) {
    for (const Expr* argument : arguments) {
      if (looksAtFirst && argument == arguments.front()) {
        look(*argument);
      } else if (!argument->is<ir::Lend>()) {
        use(*argument);
      }
    }
    for (const Expr* argument : arguments) {
      if (argument->is<ir::Lend>()) use(*argument);
    }
  }

  void check(const ir::ValueCall& node, const Expr& /*expr*/) {
    use(*node.callee);
    useArguments(node.arguments, false);
  }

  void check(const ir::IntrinsicCall& node, const Expr& expr) {
    if (node.intrinsic == ir::Intrinsic::Repeat && isMoveOnly(node.arguments[0]->type))
      refuseCopy(node.arguments[0]->type, expr.span, "repeated");
    useArguments(node.arguments, node.intrinsic == ir::Intrinsic::Length);
  }

  void check(const ir::Call& node, const Expr& expr) {
    const ir::Function& callee = program_.functions[node.function];
    if (node.function == program_.known(ir::KnownFunction::SliceArray) && isMoveOnly(expr.type)) {
      refuseCopy(expr.type, expr.span, "sliced");
      return;
    }
    if (node.function == program_.known(ir::KnownFunction::ToDyn) &&
        isMoveOnly(node.typeArguments[1])) {
      refuseCopy(node.typeArguments[1], expr.span, "converted to a `dyn`");
      return;
    }
    const std::string_view name = program_.symbols.text(callee.name);
    for (std::size_t index = 0; index < node.typeArguments.size(); ++index) {
      const ir::TypeId type = node.typeArguments[index];
      if (callee.generics[index].mayBeMoveOnly || !isMoveOnly(type)) continue;
      if (!callee.trait || index >= program_.inheritedCount(callee)) {
        Diagnostic& error = report(Diag::MoveOnlyCopied, expr.span,
                                   "`{}` needs `Copy`, but `{}` is move-only", name, nameOf(type));
        if (!callee.panicsAtCaller)
          error.label(callee.generics[index].span, "this is `Copy` unless it says `?Copy`");
      } else if (runsDefaultMethod(node) && !suitsMoveOnly_(node.function)) {
        report(Diag::MoveOnlyCopied, expr.span,
               "the default `{}` copies `Self`, but `{}` is move-only", name, nameOf(type))
            .help("write the method in the `impl`");
      }
    }
    useArguments(node.arguments, callee.keepsReceiver);
  }

  // For a type parameter, any impl might leave the method out.
  bool runsDefaultMethod(const ir::Call& call) {
    const ir::Function& callee = program_.functions[call.function];
    if (callee.kind == ir::FunctionKind::Required || callee.isConstant) return false;
    const auto isOpen = [&](ir::TypeId type) { return ir::isAbstract(program_.types.kind(type)); };
    return std::ranges::any_of(call.typeArguments.first(program_.inheritedCount(callee)), isOpen) ||
           program_.bind({call.function, call.typeArguments}).function == call.function;
  }

  void check(const ir::Let& node, const Expr& /*expr*/) {
    use(*node.value);
    define(node.local);
  }

  void check(const ir::Assign& node, const Expr& /*expr*/) {
    use(*node.value);
    if (const auto* whole = node.place->as<ir::Read>()) {
      define(whole->local);
    } else {
      look(*node.place);
    }
  }

  void check(const ir::If& node, const Expr& /*expr*/) {
    use(*node.condition);
    Flow other = flow_;
    use(*node.then);
    std::swap(flow_, other);
    use(*node.otherwise);
    join(flow_, other);
  }

  // Returns whether the pattern binds something move-only.
  bool checkPattern(const ir::Pattern& pattern) {
    bool partsBind = false;
    ir::forEachChild(
        pattern, [&](const ir::Pattern* part) { partsBind = checkPattern(*part) || partsBind; });
    const auto* binding = pattern.as<ir::BindingPattern>();
    if (binding == nullptr) return partsBind;
    define(binding->local);
    if (partsBind) refuseCopy(pattern.type, pattern.span, "bound both whole and in parts");
    return body_.locals[binding->local].storage == ir::Storage::Owned && isMoveOnly(pattern.type);
  }

  // A guard runs again for each alternative of its pattern that matches.
  void checkGuard(const ir::Arm& arm) {
    const auto moves = [&] { return flow_ ? flow_->size() : 0; };
    const std::size_t movesBefore = moves();
    use(*arm.guard);
    if (moves() > movesBefore && origin_ == BodyOrigin::Source && hasAlternatives(*arm.pattern))
      use(*arm.guard);
  }

  void check(const ir::Match& node, const Expr& /*expr*/) {
    const bool consumes = consumesSubject(body_, *node.subject);
    consumes ? use(*node.subject) : look(*node.subject);
    Flow after;
    for (const ir::Arm& arm : node.arms) {
      if (checkPattern(*arm.pattern) && !consumes) refuseMoveOut(*node.subject);
      Flow unmatched = flow_;
      if (arm.guard != nullptr) {
        ir::forEachBinding(*arm.pattern, [&](ir::LocalId local) { seenByGuard_.insert(local); });
        checkGuard(arm);
        ir::forEachBinding(*arm.pattern, [&](ir::LocalId local) { seenByGuard_.erase(local); });
        join(unmatched, flow_);
      }
      use(*arm.body);
      join(after, std::exchange(flow_, unmatched));
    }
    flow_ = after;
  }

  void check(const ir::Labelled& node, const Expr& /*expr*/) {
    use(*node.body);
    join(flow_, std::exchange(exits_[node.label], std::nullopt));
  }

  void repeat(const Expr& round) {
    Flow entry = flow_;
    use(round);
    const std::size_t movedBefore = entry ? entry->size() : 0;
    join(flow_, entry);
    if (!flow_ || flow_->size() == movedBefore) return;
    entry = flow_;
    use(round);
    join(flow_, entry);
  }

  template <ir::LoopNode Node>
  void check(const Node& node, const Expr& /*expr*/) {
    ir::forEachBound(node, [this](const Expr* bound) { use(*bound); });
    repeat(*node.body);
    if constexpr (ir::kIsEndless<Node>) flow_.reset();
  }

  void check(const ir::Break& node, const Expr& /*expr*/) {
    use(*node.value);
    join(exits_[node.label], std::exchange(flow_, std::nullopt));
  }

  void check(const ir::Return& node, const Expr& /*expr*/) {
    use(*node.value);
    flow_.reset();
  }

  void check(const ir::Unreachable& /*node*/, const Expr& /*expr*/) { flow_.reset(); }

  ir::Program& program_;
  const ir::Body& body_;
  ir::Generics scope_;
  BodyOrigin origin_;
  const DefaultMethodTest& suitsMoveOnly_;
  Diagnostics& diagnostics_;

  Flow flow_{std::in_place};
  std::map<ir::LabelId, Flow> exits_;
  std::set<ir::LocalId> seenByGuard_;
  std::set<SourceOffset> reported_;
  Diagnostics repeated_;
};

}  // namespace

bool consumesSubject(const ir::Body& body, const ir::Expr& subject) {
  if (const auto* read = subject.as<ir::Read>())
    return body.locals[read->local].storage == ir::Storage::Owned;
  return !subject.is<ir::Field>() && !subject.is<ir::Index>() && !subject.is<ir::Lend>();
}

void checkMoves(ir::Program& program, const ir::Body& body, ir::Generics scope, BodyOrigin origin,
                const DefaultMethodTest& suitsMoveOnly, Diagnostics& diagnostics) {
  MoveChecker(program, body, scope, origin, suitsMoveOnly, diagnostics).use(*body.root);
}

}  // namespace sprout::sema
