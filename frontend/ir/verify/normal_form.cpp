#include <vector>

#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"
#include "frontend/ir/verify/checks.h"

namespace sprout::ir {
namespace {

// Walks in the order of evaluation, holding each local that an earlier operand relies on.
class NormalFormChecker {
 public:
  NormalFormChecker(const Program& program, const Body& body)
      : program_(program), holds_(body.locals.size()), labelDepths_(body.labelCount) {}

  void visit(const Expr& expr) {
    const std::size_t start = held_.size();
    if (const auto* jump = expr.as<Break>()) {
      require(labelDepths_[jump->label] == operandDepth_, expr, "a jump abandons no operand");
    } else if (expr.is<Return>()) {
      require(operandDepth_ == 0, expr, "a jump abandons no operand");
    } else if (const auto* labelled = expr.as<Labelled>()) {
      labelDepths_[labelled->label] = operandDepth_;
    }
    std::visit([&](const auto& node) { check(expr, node); }, expr.node);
    release(start);
  }

 private:
  void operand(const Expr& expr) {
    ++operandDepth_;
    visit(expr);
    --operandDepth_;
    hold(localOf(expr));
  }

  void hold(LocalId local) {
    if (!local) return;
    ++holds_[local];
    held_.push_back(local);
  }
  void release(std::size_t start) {
    for (const LocalId local : std::span(held_).subspan(start)) --holds_[local];
    held_.resize(start);
  }

  // Ends the holds of the node itself, from `start` on, before it makes its change.
  void change(const Expr& place, std::size_t start) {
    release(start);
    require(holds_[localOf(place)] == 0, place,
            "nothing changes a local that an earlier operand or a Match's subject relies on");
  }

  void indices(const Expr& place, bool allowsFreeFirst) {
    forEachIndex(place, [&](const Expr* index) {
      const bool isFree = std::exchange(allowsFreeFirst, false) &&
                          !mentions(*index, [&](LocalId id) { return id == localOf(place); });
      require(isFree || isSimpleIndex(*index), place, "the index of a changed place is simple");
      operand(*index);
    });
  }

  static bool isSimpleIndex(const Expr& index) { return index.is<Scalar>() || index.is<Read>(); }

  template <OneOf<Block, Let, Labelled, Break, Return> Node>
  void check(const Expr& expr, const Node& /*node*/) {
    forEachChild(expr, [this](const Expr* child) { visit(*child); });
  }

  template <OperationNode Node>
  void check(const Expr& expr, const Node& /*node*/) {
    const std::size_t start = held_.size();
    SmallVector<const Expr*> lent;
    SmallVector<LocalId> borrowed;
    std::size_t position = 0;
    forEachChild(expr, [&](const Expr* child) {
      if (const auto* lend = child->as<Lend>()) {
        indices(*lend->place, false);
        lent.add(lend->place);
      } else {
        operand(*child);
        if (borrowsOperand(program_, expr, position)) borrowed.add(localOf(*child));
      }
      ++position;
    });
    release(start);
    for (const LocalId local : borrowed) hold(local);
    for (const Expr* place : lent) change(*place, held_.size());
  }

  template <ReachNode Node>
  void check(const Expr& /*expr*/, const Node& node) {
    const std::size_t start = held_.size();
    indices(*node.place, false);
    change(*node.place, start);
  }

  template <StoreNode Node>
  void check(const Expr& /*expr*/, const Node& node) {
    const std::size_t start = held_.size();
    operand(*node.value);
    indices(*node.place, true);
    change(*node.place, start);
  }

  void check(const Expr& /*expr*/, const If& node) {
    const std::size_t start = held_.size();
    operand(*node.condition);
    release(start);
    visit(*node.then);
    visit(*node.otherwise);
  }

  template <LoopNode Node>
  void check(const Expr& /*expr*/, const Node& node) {
    const std::size_t start = held_.size();
    forEachBound(node, [this](const Expr* bound) { operand(*bound); });
    release(start);
    visit(*node.body);
  }

  void check(const Expr& /*expr*/, const Match& node) {
    const std::size_t start = held_.size();
    if (node.subject->is<Lend>()) visit(*node.subject);
    forEachView(node.subject, [&](const Expr* view) {
      const auto* read = baseOf(*view).as<Read>();
      require(read != nullptr && !read->moves, *view, "a Match's subject is made of places");
      operand(*view);
    });
    for (const Arm& arm : node.arms) checkViewPattern(*node.subject, *arm.pattern);
    mentions(*node.subject, [this](LocalId local) {
      hold(local);
      return false;
    });
    for (const Arm& arm : node.arms) {
      if (arm.guard != nullptr) visit(*arm.guard);
    }
    release(start);
    for (const Arm& arm : node.arms) visit(*arm.body);
  }

  static void checkViewPattern(const Expr& subject, const Pattern& pattern) {
    const auto* tuple = subject.as<Construct>();
    if (tuple == nullptr) return;
    require(pattern.as<BindingPattern>() == nullptr, subject, "no pattern binds a tuple of views");
    std::size_t position = 0;
    forEachChild(pattern, [&](const Pattern* part) {
      checkViewPattern(pattern.as<OrPattern>() ? subject : *tuple->fields[position++], *part);
    });
  }

  const Program& program_;
  IdVector<LocalId, int> holds_;
  std::vector<LocalId> held_;
  IdVector<LabelId, int> labelDepths_;
  int operandDepth_ = 0;
};

}  // namespace

void checkNormalForm(const Program& program, const Body& body) {
  NormalFormChecker(program, body).visit(*body.root);
}

}  // namespace sprout::ir
