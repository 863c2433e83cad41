#include <optional>
#include <vector>

#include <fmt/core.h>

#include "frontend/base/support/bit_set.h"
#include "frontend/ir/lenders.h"
#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"
#include "frontend/ir/verify/checks.h"

namespace sprout::ir {
namespace {

// Runs forwards through a body with the set of locals that hold a value. It follows those that have
// a mark somewhere, and those whose type is sure to need a drop.
class OwnershipChecker {
 public:
  OwnershipChecker(const Program& program, const Body& body)
      : program_(program), body_(body), lenders_(body), arrivals_(body.labelCount) {
    for (const LocalId id : body.locals.ids()) {
      const Local& local = body.locals[id];
      const TypeKind kind = program.types.kind(local.type);
      const bool isCounted = kind == TypeKind::Array || kind == TypeKind::Function ||
                             kind == TypeKind::Dyn || program.is(local.type, KnownData::String);
      if (isCounted && local.storage == Storage::Owned) followed_.insert(id.index);
    }
    followMarks(*body.root);
  }

  void run() {
    for (const LocalId parameter : body_.parameters) fill(*body_.root, parameter);
    visit(*body_.root);
    finish(*body_.root);
  }

 private:
  // Nothing where no path arrives.
  using State = std::optional<BitSet>;

  void followMarks(const Expr& expr) {
    const auto follow = [this](LocalList locals) {
      for (const LocalId local : locals) followed_.insert(local.index);
    };
    if (const auto* read = expr.as<Read>(); read && read->moves) follow({&read->local, 1});
    if (const auto* drop = expr.as<Drop>()) follow(drop->locals);
    if (const auto* match = expr.as<Match>()) {
      for (const Arm& arm : match->arms) follow(arm.dying);
    }
    forEachChild(expr, [this](const Expr* child) { followMarks(*child); });
  }

  [[noreturn]] static void fail(const Expr& where, LocalId local, std::string_view problem) {
    throw BrokenRule{&where, fmt::format("local {} {}", local.index, problem)};
  }

  void fill(const Expr& where, LocalId local) {
    if (!full_ || !followed_.contains(local.index)) return;
    if (!full_->insert(local.index)) fail(where, local, "is set while it holds a value");
  }

  void use(const Expr& where, LocalId local) {
    lenders_.forEachSource(local, [&](LocalId source) {
      if (full_ && followed_.contains(source.index) && !full_->contains(source.index)) {
        fail(where, source, "is used after it was moved or dropped");
      }
    });
  }

  void empty(const Expr& where, LocalId local) {
    use(where, local);
    if (!full_) return;
    if (aliases_.contains(local.index)) fail(where, local, "ends in the guard of its own arm");
    full_->erase(local.index);
  }

  void finish(const Expr& where) {
    if (full_) full_->forEach([&](std::uint32_t bit) { fail(where, LocalId(bit), "is leaked"); });
    full_.reset();
  }

  // Adds the current path to those that arrive at one point.
  void join(const Expr& where, State& others) {
    if (full_ && others) {
      const auto differs = [&](std::uint32_t bit) {
        fail(where, LocalId(bit), "holds a value on only some of the paths that meet");
      };
      full_->forEachNotIn(*others, differs);
      others->forEachNotIn(*full_, differs);
    }
    if (!others) others = std::move(full_);
    full_.reset();
  }

  void visit(const Expr& expr) {
    if (full_) std::visit([&](const auto& node) { check(expr, node); }, expr.node);
  }

  // As far as ownership goes, these all just evaluate their children in order.
  template <class Node>
    requires OperationNode<Node> || ReachNode<Node> || StoreNode<Node> || OneOf<Node, Block>
  void check(const Expr& expr, const Node& /*node*/) {
    forEachChild(expr, [this](const Expr* child) {
      if (!child->is<Lend>()) visit(*child);
    });
    // Only now are the Lends reached, and the borrowed operands done with.
    std::size_t position = 0;
    forEachChild(expr, [&](const Expr* child) {
      if (child->is<Lend>()) visit(*child);
      if (!borrowsOperand(program_, expr, position++)) return;
      const auto* read = baseOf(*child).template as<Read>();
      if (read != nullptr && !read->moves) use(*child, read->local);
    });
  }

  void check(const Expr& expr, const Read& node) {
    node.moves ? empty(expr, node.local) : use(expr, node.local);
  }

  void check(const Expr& expr, const Drop& node) {
    for (const LocalId local : node.locals) empty(expr, local);
  }

  void check(const Expr& expr, const Let& node) {
    visit(*node.value);
    fill(expr, node.local);
  }

  void check(const Expr& expr, const Assign& node) {
    visit(*node.value);
    node.initialises ? fill(expr, localOf(*node.place)) : visit(*node.place);
  }

  void check(const Expr& expr, const If& node) {
    visit(*node.condition);
    State before = full_;
    State after;
    visit(*node.then);
    join(expr, after);
    full_ = std::move(before);
    visit(*node.otherwise);
    join(expr, after);
    full_ = std::move(after);
  }

  void check(const Expr& expr, const Match& node) {
    visit(*node.subject);
    forEachView(node.subject, [&](const Expr* view) { use(*view, localOf(*view)); });
    const State before = full_;
    State after;
    for (const Arm& arm : node.arms) {
      full_ = before;
      if (arm.guard != nullptr) checkGuard(arm);
      forEachBinding(*arm.pattern, [&](LocalId local) { fill(expr, local); });
      for (const LocalId local : arm.dying) empty(expr, local);
      visit(*arm.body);
      join(expr, after);
    }
    full_ = std::move(after);
  }

  void checkGuard(const Arm& arm) {
    SmallVector<LocalId> suspended;
    forEachBinding(*arm.pattern, [&](LocalId local) {
      if (followed_.erase(local.index)) suspended.add(local);
      aliases_.insert(local.index);
    });
    State before = full_;
    visit(*arm.guard);
    const bool finishes = full_.has_value();
    join(*arm.guard, before);
    if (finishes) full_ = std::move(before);
    forEachBinding(*arm.pattern, [this](LocalId local) { aliases_.erase(local.index); });
    for (const LocalId local : suspended) followed_.insert(local.index);
  }

  void check(const Expr& expr, const Labelled& node) {
    visit(*node.body);
    join(expr, arrivals_[node.label]);
    full_ = std::exchange(arrivals_[node.label], std::nullopt);
  }

  template <LoopNode Node>
  void check(const Expr& expr, const Node& node) {
    forEachBound(node, [this](const Expr* bound) { visit(*bound); });
    State start = full_;
    visit(*node.body);
    join(expr, start);
    if constexpr (!kIsEndless<Node>) full_ = std::move(start);
  }

  void check(const Expr& expr, const Break& node) {
    visit(*node.value);
    join(expr, arrivals_[node.label]);
  }

  void check(const Expr& expr, const Return& node) {
    visit(*node.value);
    finish(expr);
  }

  void check(const Expr& /*expr*/, const Unreachable& /*node*/) { full_.reset(); }

  const Program& program_;
  const Body& body_;
  Lenders lenders_;
  BitSet followed_;
  BitSet aliases_;  // The bindings of the guards that are running.
  IdVector<LabelId, State> arrivals_;
  State full_ = BitSet();
};

}  // namespace

void checkOwnership(const Program& program, const Body& body) {
  OwnershipChecker(program, body).run();
}

}  // namespace sprout::ir
