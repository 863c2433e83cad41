// One walk in the order of evaluation. What must run before a node is left on a stack of pending
// statements, which the nearest Block takes over. A clock stamps each change of a local, so "does a
// later operand change this?" is one comparison.

#include "frontend/passes/normalise.h"

#include <algorithm>
#include <vector>

#include "frontend/ir/builder.h"
#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"
#include "frontend/passes/hoist.h"

namespace sprout::ir {
namespace {

// The depth of the outermost label that some code jumps to from inside; a Return's is 0.
using Exit = std::uint32_t;
constexpr Exit kNoExit = UINT32_MAX;

// Gathers the parts of tuple patterns at one position. False if one binds the whole tuple.
bool gatherColumns(Pattern* pattern, std::vector<std::vector<Pattern*>>& columns) {
  if (const auto* choice = pattern->as<OrPattern>()) {
    return std::ranges::all_of(choice->alternatives,
                               [&](Pattern* part) { return gatherColumns(part, columns); });
  }
  if (const auto* tuple = pattern->as<VariantPattern>()) {
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i].push_back(tuple->fields[i]);
  }
  return pattern->as<BindingPattern>() == nullptr;
}

class Normaliser {
 public:
  Normaliser(Program& program, Body& body)
      : program_(program),
        builder_(program, body),
        changedAt_(body.locals.size()),
        labelDepths_(body.labelCount) {}

  void run(Expr*& root) { enclose(root); }

 private:
  struct Pending {
    Expr* statement;
    Exit exit;
  };

  struct Operand {
    Expr** slot;
    std::size_t pendingEnd;  // Where a Let that hoists it belongs.
    std::uint32_t clock;     // Just after its evaluation.
    Exit exit;
    bool isHoisted;
  };

  // The operands of one node, which lie on top of `operands_`.
  struct Group {
    std::size_t first;
    std::size_t pendingStart;
  };

  // Gives the exit of what stays in the node; that of its pending statements is with them.
  Exit visit(Expr& expr) {
    return std::visit([&](auto& node) { return rewrite(expr, node); }, expr.node);
  }

  // Visits an expression from which nothing can be moved out, such as a branch.
  Exit enclose(Expr*& slot) {
    const std::size_t start = pending_.size();
    return wrap(slot, start, visit(*slot));
  }

  Exit wrap(Expr*& slot, std::size_t start, Exit exit) {
    if (pending_.size() == start) return exit;
    Block block{.result = slot};
    exit = std::min(exit, takePending(start, block.statements));
    slot = program_.arena.make(Expr{slot->type, slot->span, block});
    return exit;
  }

  Exit takePending(std::size_t start, ExprList& statements) {
    const Exit exit = pendingExit(start);
    const std::size_t count = pending_.size() - start;
    if (statements.size() != count) statements = program_.arena.list<Expr*>(count);
    for (std::size_t i = 0; i < count; ++i) statements[i] = pending_[start + i].statement;
    pending_.resize(start);
    return exit;
  }

  Exit pendingExit(std::size_t start) const {
    Exit exit = kNoExit;
    for (const Pending& item : std::span(pending_).subspan(start)) exit = std::min(exit, item.exit);
    return exit;
  }

  template <OperationNode Node>
  Exit rewrite(Expr& expr, Node& node) {
    constexpr bool kIsLeaf = std::tuple_size_v<decltype(childrenOf(node))> == 0;
    return kIsLeaf ? kNoExit : rewriteOperation(expr);
  }

  Exit rewriteOperation(Expr& expr) {
    const Group group = open();
    const std::uint32_t start = clock_;
    SmallVector<LocalId> lent;
    forEachChild(expr, [&](Expr*& child) {
      if (auto* lend = child->as<Lend>()) {
        addIndices(group, *lend->place);
        lent.add(localOf(*lend->place));
      } else {
        add(group, child);
      }
    });
    if (clock_ != start) hoistChangedPlaces(group);
    if (!lent.empty()) hoistLentBorrows(group, expr, lent);
    close(group);
    for (const LocalId local : lent) noteChange(local);
    return kNoExit;
  }

  template <ReachNode Node>
  Exit rewrite(Expr& /*expr*/, Node& node) {
    Expr& place = *node.place;
    const Group group = open();
    addIndices(group, place);
    hoistChangedPlaces(group);
    close(group);
    noteChange(localOf(place));
    return kNoExit;
  }

  template <StoreNode Node>
  Exit rewrite(Expr& /*expr*/, Node& node) {
    Expr& place = *node.place;
    const LocalId local = localOf(place);
    const Group group = open();
    add(group, node.value);
    addIndices(group, place);
    if (operands_.size() > group.first + 1) {
      Operand& firstIndex = operands_[group.first + 1];
      firstIndex.isHoisted = firstIndex.exit != kNoExit ||
                             mentions(**firstIndex.slot, [&](LocalId id) { return id == local; });
      hoistChangedPlaces(group);
    }
    close(group);
    noteChange(local);
    return kNoExit;
  }

  Exit rewrite(Expr& /*expr*/, Block& block) {
    const std::size_t start = pending_.size();
    for (Expr* statement : block.statements) {
      const Exit exit = visit(*statement);
      pending_.push_back({statement, exit});
    }
    const Exit exit = block.result != nullptr ? visit(*block.result) : kNoExit;
    return std::min(exit, takePending(start, block.statements));
  }

  Exit rewrite(Expr& /*expr*/, Let& let) { return visit(*let.value); }

  Exit rewrite(Expr& /*expr*/, Break& jump) {
    return std::min(visit(*jump.value), labelDepths_[jump.label]);
  }
  Exit rewrite(Expr& /*expr*/, Return& jump) {
    visit(*jump.value);
    return 0;
  }

  Exit rewrite(Expr& /*expr*/, Labelled& labelled) {
    labelDepths_[labelled.label] = ++depth_;
    const Exit exit = enclose(labelled.body);
    return exit < depth_-- ? exit : kNoExit;
  }

  Exit rewrite(Expr& /*expr*/, If& branch) {
    const Group group = open();
    add(group, branch.condition);
    close(group);
    const Exit exit = enclose(branch.then);
    return std::min(exit, enclose(branch.otherwise));
  }

  template <LoopNode Node>
  Exit rewrite(Expr& /*expr*/, Node& loop) {
    const Group group = open();
    forEachBound(loop, [&](Expr*& bound) { add(group, bound); });
    hoistChangedPlaces(group);
    close(group);
    return enclose(loop.body);
  }

  Exit rewrite(Expr& /*expr*/, Match& match) {
    const Group group = open();
    if (match.subject->is<Construct>()) {
      std::vector<Pattern*> patterns;
      for (const Arm& arm : match.arms) patterns.push_back(arm.pattern);
      addViews(group, match.subject, patterns);
    } else {
      addView(group, match.subject);
    }
    const std::uint32_t beforeGuards = clock_;
    Exit exit = kNoExit;
    for (Arm& arm : match.arms) {
      if (arm.guard != nullptr) exit = std::min(exit, enclose(arm.guard));
    }
    hoistChangedPlaces(group);
    if (clock_ != beforeGuards) {
      for (Operand& view : operandsOf(group)) {
        view.isHoisted |=
            mentions(**view.slot, [&](LocalId id) { return changedSince(id, beforeGuards); });
      }
    }
    close(group);
    for (Arm& arm : match.arms) exit = std::min(exit, enclose(arm.body));
    return exit;
  }

  void addViews(Group group, Expr*& subject, const std::vector<Pattern*>& patterns) {
    auto* tuple = subject->as<Construct>();
    if (tuple == nullptr || program_.types.kind(subject->type) != TypeKind::Tuple) {
      return addView(group, subject);
    }
    std::vector<std::vector<Pattern*>> columns(tuple->fields.size());
    if (!std::ranges::all_of(patterns, [&](Pattern* row) { return gatherColumns(row, columns); })) {
      return addView(group, subject);
    }
    for (std::size_t i = 0; i < columns.size(); ++i) addViews(group, tuple->fields[i], columns[i]);
  }

  void addView(Group group, Expr*& subject) {
    Operand& view = add(group, subject);
    view.isHoisted |= !subject->is<Lend>() && !isPlace(*subject);
  }

  Group open() const { return {operands_.size(), pending_.size()}; }
  std::span<Operand> operandsOf(Group group) { return std::span(operands_).subspan(group.first); }

  Operand& add(Group group, Expr*& slot) {
    const std::size_t start = pending_.size();
    const Exit exit = visit(*slot);
    // Statements that may stay inside the operand do, or else the earlier ones would need Lets too.
    if (operands_.size() != group.first && exit == kNoExit && pendingExit(start) == kNoExit) {
      wrap(slot, start, exit);
    }
    return operands_.emplace_back(Operand{&slot, pending_.size(), clock_, exit, exit != kNoExit});
  }

  void addIndices(Group group, Expr& place) {
    forEachIndex(place, [&](Expr*& index) {
      Operand& operand = add(group, index);
      operand.isHoisted |= !index->is<Scalar>() && !index->is<Read>();
    });
  }

  void hoistChangedPlaces(Group group) {
    for (Operand& operand : operandsOf(group)) {
      if (operand.clock == clock_) break;
      operand.isHoisted |= changedSince(localOf(**operand.slot), operand.clock);
    }
  }

  void hoistLentBorrows(Group group, Expr& call, std::span<const LocalId> lent) {
    std::size_t position = 0;
    forEachChild(call, [&](Expr*& child) {
      if (!borrowsOperand(program_, call, position++)) return;
      if (std::ranges::find(lent, localOf(*child)) == lent.end()) return;
      std::ranges::find(operandsOf(group), &child, &Operand::slot)->isHoisted = true;
    });
  }

  // Hoists the operands that are marked, and those whose evaluation they would otherwise overtake.
  void close(Group group) {
    const std::span<Operand> operands = operandsOf(group);
    std::size_t first = operands.size();
    bool isOvertaken = false;
    for (std::size_t i = operands.size(); i-- > 0;) {
      Operand& operand = operands[i];
      if (isOvertaken && !canWait(**operand.slot, operand.clock)) operand.isHoisted = true;
      if (operand.isHoisted) first = i;
      const std::size_t start = i == 0 ? group.pendingStart : operands[i - 1].pendingEnd;
      isOvertaken |= operand.isHoisted || operand.pendingEnd != start;
    }
    if (first != operands.size()) insertLets(operands.subspan(first));
    operands_.resize(group.first);
  }

  void insertLets(std::span<const Operand> operands) {
    const std::size_t start = operands.front().pendingEnd;
    const std::vector<Pending> later(pending_.begin() + start, pending_.end());
    pending_.resize(start);
    std::size_t next = 0;
    for (const Operand& operand : operands) {
      while (start + next < operand.pendingEnd) pending_.push_back(later[next++]);
      if (operand.isHoisted) pending_.push_back({hoist(builder_, *operand.slot), operand.exit});
    }
  }

  // Whether evaluating it after the later operands gives the same. Looks only a few levels deep, so
  // that a long chain is not walked again at each link.
  bool canWait(const Expr& expr, std::uint32_t since, int levels = 4) const {
    if (const auto* read = expr.as<Read>()) return !changedSince(read->local, since);
    if (expr.is<Scalar>() || expr.is<Text>() || expr.is<ConstantUse>()) return true;
    bool waits = levels != 0 && (expr.is<Field>() || expr.is<Construct>() || expr.is<Closure>() ||
                                 expr.is<Cast>());
    forEachChild(expr,
                 [&](const Expr* child) { waits = waits && canWait(*child, since, levels - 1); });
    return waits;
  }

  void noteChange(LocalId local) { changedAt_.grownTo(local) = ++clock_; }
  bool changedSince(LocalId local, std::uint32_t clock) const {
    return local.index < changedAt_.size() && changedAt_[local] > clock;
  }

  Program& program_;
  Builder builder_;
  IdVector<LocalId, std::uint32_t> changedAt_;
  IdVector<LabelId, Exit> labelDepths_;
  std::vector<Pending> pending_;
  std::vector<Operand> operands_;
  std::uint32_t clock_ = 0;
  Exit depth_ = 0;
};

}  // namespace

void normalise(Program& program, Body& body) { Normaliser(program, body).run(body.root); }

}  // namespace sprout::ir
