#include "frontend/sema/analysis/late_assignment.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "frontend/ir/queries.h"

namespace sprout::sema {
namespace {

// One pass in the order of evaluation. A loop needs no second one: going round only assigns more.
class AssignmentFlow {
 public:
  struct Paths {
    BitSet unassigned;   // The locals that some path here has not assigned.
    BitSet assignments;  // The positions in `assignments_` of those that some path here has run.
  };
  using Flow = std::optional<Paths>;  // Unset where no path leads.

  struct Assignment {
    ir::LocalId local;
    Span span;
  };

  AssignmentFlow(const ir::Body& body, const BitSet& assignedOnce)
      : assignedOnce_(assignedOnce), locals_(body.locals.size()), exits_(body.labelCount) {
    visit(*body.root);
  }

  Flow flow{std::in_place};
  // The first mistake of each kind for each variable.
  std::map<ir::LocalId, Span> earlyUses;
  std::map<ir::LocalId, std::pair<Span, Span>> repeats;  // The first assignment and the second.

 private:
  struct LateLocal {
    std::uint32_t loopDepth = 0;
    std::vector<std::uint32_t> assignments;
  };

  static void join(Flow& into, const Flow& other) {
    if (!into) {
      into = other;
    } else if (other) {
      into->unassigned.insertAll(other->unassigned);
      into->assignments.insertAll(other->assignments);
    }
  }

  void visit(const ir::Expr& expr) {
    if (flow) std::visit([&](const auto& node) { visit(node, expr); }, expr.node);
    if (expr.type == ir::kNever || expr.is<ir::Unreachable>() || expr.is<ir::Return>())
      flow.reset();
  }

  template <class Node>
    requires ir::OperationNode<Node> || ir::ReachNode<Node> || ir::StoreNode<Node> ||
             ir::OneOf<Node, ir::Block, ir::Return>
  void visit(const Node& /*node*/, const ir::Expr& expr) {
    ir::forEachChild(expr, [&](const ir::Expr* child) { visit(*child); });
  }

  void visit(const ir::Read& node, const ir::Expr& expr) {
    if (flow->unassigned.contains(node.local.index)) earlyUses.emplace(node.local, expr.span);
  }

  void visit(const ir::Let& node, const ir::Expr& /*expr*/) {
    if (!isWithoutValue(node)) return visit(*node.value);
    flow->unassigned.insert(node.local.index);
    locals_[node.local].loopDepth = loopDepth_;
  }

  void visit(const ir::Assign& node, const ir::Expr& expr) {
    visit(*node.value);
    const auto* whole = node.place->as<ir::Read>();
    if (whole == nullptr || !flow) return visit(*node.place);
    flow->unassigned.erase(whole->local.index);
    if (!assignedOnce_.contains(whole->local.index)) return;
    std::vector<std::uint32_t>& own = locals_[whole->local].assignments;
    const auto earlier = std::ranges::find_if(
        own, [&](std::uint32_t position) { return flow->assignments.contains(position); });
    if (earlier != own.end())
      repeats.emplace(whole->local, std::pair(assignments_[*earlier].span, expr.span));
    flow->assignments.insert(own.emplace_back(assignments_.size()));
    assignments_.push_back({whole->local, expr.span});
  }

  // Leaves `flow` at the paths on which the condition holds, and returns the others. They differ
  // after `&&` and `||`, which are lowered as branches with one constant side.
  Flow test(const ir::Expr& condition) {
    const auto* branch = condition.as<ir::If>();
    if (branch == nullptr) {
      visit(condition);
      return flow;
    }
    Flow otherwise = test(*branch->condition);
    Flow fails = testSide(*branch->then);
    std::swap(flow, otherwise);
    join(fails, testSide(*branch->otherwise));
    join(flow, otherwise);
    return fails;
  }

  Flow testSide(const ir::Expr& side) {
    const auto* constant = side.as<ir::Scalar>();
    if (constant == nullptr) return test(side);
    return constant->bits != 0 ? Flow() : std::exchange(flow, std::nullopt);
  }

  void visit(const ir::If& node, const ir::Expr& /*expr*/) {
    Flow other = test(*node.condition);
    visit(*node.then);
    std::swap(flow, other);
    visit(*node.otherwise);
    join(flow, other);
  }

  void visit(const ir::Match& node, const ir::Expr& /*expr*/) {
    visit(*node.subject);
    Flow after;
    for (const ir::Arm& arm : node.arms) {
      Flow unmatched = flow;
      if (arm.guard != nullptr) join(unmatched, test(*arm.guard));
      visit(*arm.body);
      join(after, std::exchange(flow, unmatched));
    }
    flow = after;
  }

  void visit(const ir::Labelled& node, const ir::Expr& /*expr*/) {
    visit(*node.body);
    join(flow, exits_[node.label]);
  }

  void visit(const ir::Break& node, const ir::Expr& /*expr*/) {
    visit(*node.value);
    join(exits_[node.label], std::exchange(flow, std::nullopt));
  }

  template <ir::LoopNode Node>
  void visit(const Node& node, const ir::Expr& /*expr*/) {
    ir::forEachBound(node, [this](const ir::Expr* bound) { visit(*bound); });
    const Flow entry = flow;
    ++loopDepth_;
    visit(*node.body);
    if (flow) {
      flow->assignments.forEachNotIn(entry->assignments, [&](std::uint32_t position) {
        const auto [local, span] = assignments_[position];
        if (locals_[local].loopDepth < loopDepth_) repeats.emplace(local, std::pair(span, span));
      });
    }
    --loopDepth_;
    join(flow, entry);
    if constexpr (ir::kIsEndless<Node>) flow.reset();
  }

  const BitSet& assignedOnce_;
  IdVector<ir::LocalId, LateLocal> locals_;
  IdVector<ir::LabelId, Flow> exits_;
  std::vector<Assignment> assignments_;  // To the locals that are not `mut`.
  std::uint32_t loopDepth_ = 0;
};

}  // namespace

bool isWithoutValue(const ir::Let& let) {
  const auto* call = let.value->as<ir::IntrinsicCall>();
  return call != nullptr && call->intrinsic == ir::Intrinsic::Vacant;
}

void checkLateAssignments(const ir::Program& program, const ir::Body& body,
                          const BitSet& assignedOnce, Diagnostics& diagnostics) {
  const AssignmentFlow found(body, assignedOnce);
  const auto nameOf = [&](ir::LocalId local) {
    return program.symbols.text(body.locals[local].name);
  };
  for (const auto& [local, span] : found.earlyUses) {
    diagnostics
        .report(Diag::UsedBeforeAssignment, span, "`{}` may have no value here", nameOf(local))
        .label(body.locals[local].span, "declared without one")
        .help("assign to it on every path that leads here");
  }
  for (const auto& [local, spans] : found.repeats) {
    const auto [first, second] = spans;
    Diagnostic& error = diagnostics.report(
        Diag::AssignedTwice, second, "`{}` may be assigned twice, but it is not declared `mut`",
        nameOf(local));
    if (first == second) {
      error.note("the loop may run this more than once");
    } else {
      error.label(first, "first assigned here");
    }
    const SourceOffset name = body.locals[local].span.begin;
    error.suggest(fmt::format("declare `{}` as `mut`", nameOf(local)), {name, name}, "mut ");
  }
}

BitSet unassignedAtEnd(const ir::Body& body) {
  const BitSet none;
  const AssignmentFlow found(body, none);
  return found.flow ? found.flow->unassigned : none;
}

}  // namespace sprout::sema
