#include "frontend/passes/optimise/field_moves.h"

#include <optional>
#include <vector>

#include "frontend/base/support/bit_set.h"
#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"
#include "frontend/passes/normalise.h"
#include "frontend/passes/optimise/cells.h"
#include "frontend/passes/optimise/usage.h"

namespace sprout::ir {
namespace {

// Finds the reads that would gain from a move, then walks against the order of evaluation with the
// set of those whose field is still needed.
class FieldMover {
 public:
  FieldMover(Program& program, Layouts& layouts, Body& body,
             const std::function<bool(const Call&, std::size_t)>& borrowsArgument)
      : program_(program), layouts_(layouts), body_(body), borrowsArgument_(borrowsArgument) {}

  // Whether anything was changed.
  bool run() {
    findCandidates(*body_.root);
    if (candidates_.empty()) return false;
    needed_ = lent_;
    visit(*body_.root);
    for (const Expr* place : aliased_) {
      const FieldPath path(*place);
      for (const std::uint32_t bit : byLocal_.grownTo(path.local())) {
        candidates_[bit].isLastUse &= !candidates_[bit].path.overlaps(path);
      }
    }
    bool hasMoved = false;
    for (const Candidate& candidate : candidates_) {
      if (!candidate.isLastUse) continue;
      Expr& use = *candidate.use;
      use.node = Take{program_.arena.make(use)};
      hasMoved = true;
    }
    return hasMoved;
  }

 private:
  // Each use of a local is compared with all its candidates.
  static constexpr std::size_t kMostPerLocal = 32;

  struct Candidate {
    Expr* use;
    FieldPath path;
    bool isLastUse = false;
  };

  void findCandidates(Expr& expr) {
    if (const auto* match = expr.as<Match>()) {
      for (const Arm& arm : match->arms) {
        forEachBinding(*arm.pattern, [&](LocalId local) { noteAlias(local, match->subject); });
        ++guardDepth_;
        if (arm.guard != nullptr) findCandidates(*arm.guard);
        --guardDepth_;
        findCandidates(*arm.body);
      }
      return;
    }
    if (const auto* let = expr.as<Let>()) noteAlias(let->local, let->value);
    if (const auto* call = expr.as<Call>()) {
      for (std::size_t i = 0; i < call->arguments.size(); ++i) {
        if (isMovable(*call->arguments[i]) && !borrowsArgument_(*call, i)) add(*call->arguments[i]);
      }
    } else if (const auto* valueCall = expr.as<ValueCall>()) {
      for (Expr* argument : valueCall->arguments) {
        if (isMovable(*argument)) add(*argument);
      }
    } else if (const auto* let = expr.as<Let>(); let && isMovable(*let->value)) {
      if (!usage_) usage_.emplace(program_, body_);
      if ((*usage_)[let->local].isChangedInPlace) add(*let->value);
    }
    forEachChild(expr, [this](Expr* child) { findCandidates(*child); });
  }

  void noteAlias(LocalId local, Expr* source) {
    if (body_.locals[local].storage == Storage::Owned) return;
    forEachView(source, [this](const Expr* place) {
      if (isPlace(*place)) aliased_.push_back(place);
    });
  }

  // A Take unshares each cell on its way, which does not pay for a link of a recursive structure.
  bool isMovable(const Expr& expr) {
    if (!isPlace(expr) || hasIndex(expr)) return false;
    const Layout& layout = layouts_.of(expr.type);
    const Storage storage = body_.locals[localOf(expr)].storage;
    if (layout.isTrivial || storage == Storage::Borrowed) return false;
    if (expr.is<Read>()) return storage == Storage::Lent;
    return !layout.mayNestDeeply || !entersCell(layouts_, expr);
  }

  void add(Expr& use) {
    std::vector<std::uint32_t>& siblings = byLocal_.grownTo(localOf(use));
    // In a guard, bindings own nothing.
    if (guardDepth_ != 0 || siblings.size() == kMostPerLocal) return;
    if (body_.locals[localOf(use)].storage == Storage::Lent) lent_.insert(candidates_.size());
    siblings.push_back(candidates_.size());
    candidates_.push_back({&use, FieldPath(use)});
  }

  void visit(const Expr& expr) {
    if (isPlace(expr)) return use(expr);
    std::visit([&](const auto& node) { this->visitNode(expr, node); }, expr.node);
  }

  void use(const Expr& place) {
    const std::vector<std::uint32_t>& siblings = byLocal_.grownTo(localOf(place));
    if (!siblings.empty()) {
      const FieldPath path(place);
      for (const std::uint32_t bit : siblings) {
        Candidate& candidate = candidates_[bit];
        if (candidate.use == &place) candidate.isLastUse = !needed_.contains(bit);
        if (candidate.path.overlaps(path)) needed_.insert(bit);
      }
    }
    SmallVector<const Expr*> indices;
    forEachIndex(place, [&](const Expr* index) { indices.add(index); });
    for (std::size_t i = indices.size(); i-- > 0;) visit(*indices[i]);
  }

  void define(LocalId local) {
    if (body_.locals[local].storage == Storage::Lent) return;
    for (const std::uint32_t bit : byLocal_.grownTo(local)) needed_.erase(bit);
  }

  template <class Node>
    requires OperationNode<Node> || ReachNode<Node> || StoreNode<Node> || OneOf<Node, Block>
  void visitNode(const Expr& expr, const Node& /*node*/) {
    SmallVector<const Expr*> operands;
    forEachChild(expr, [&](const Expr* child) {
      // A Lend is reached after all the other operands.
      child->is<Lend>() ? visit(*child) : operands.add(child);
    });
    for (std::size_t i = operands.size(); i-- > 0;) visit(*operands[i]);
  }

  void visitNode(const Expr& /*expr*/, const Let& let) {
    define(let.local);
    visit(*let.value);
  }

  void visitNode(const Expr& /*expr*/, const Assign& assign) {
    const FieldPath target(*assign.place);
    SmallVector<std::uint32_t> overwritten;
    for (const std::uint32_t bit : byLocal_.grownTo(target.local())) {
      const FieldPath& path = candidates_[bit].path;
      const bool isInside = path.overlaps(target) && path.fields().size() >= target.fields().size();
      if (target.isExact() && isInside) overwritten.add(bit);
    }
    visit(*assign.place);
    for (const std::uint32_t bit : overwritten) needed_.erase(bit);
    visit(*assign.value);
    for (const std::uint32_t bit : overwritten) {
      if (lent_.contains(bit)) needed_.insert(bit);
    }
  }

  void visitNode(const Expr& /*expr*/, const If& choice) {
    BitSet other = needed_;
    visit(*choice.then);
    std::swap(other, needed_);
    visit(*choice.otherwise);
    needed_.insertAll(other);
    visit(*choice.condition);
  }

  void visitNode(const Expr& /*expr*/, const Match& match) {
    const BitSet after = needed_;
    BitSet before;
    for (const Arm& arm : match.arms) {
      needed_ = after;
      visit(*arm.body);
      if (arm.guard != nullptr) {
        before.insertAll(needed_);
        visit(*arm.guard);
      }
      before.insertAll(needed_);
    }
    needed_ = std::move(before);
    for (const Arm& arm : match.arms)
      forEachBinding(*arm.pattern, [this](LocalId id) { define(id); });
    visit(*match.subject);
  }

  void visitNode(const Expr& /*expr*/, const Labelled& labelled) {
    labels_.grownTo(labelled.label) = needed_;
    visit(*labelled.body);
  }

  void visitNode(const Expr& /*expr*/, const Break& jump) {
    needed_ = labels_[jump.label];
    visit(*jump.value);
  }

  void visitNode(const Expr& /*expr*/, const Return& jump) {
    needed_ = lent_;
    visit(*jump.value);
  }

  template <LoopNode Node>
  void visitNode(const Expr& /*expr*/, const Node& loop) {
    repeat(*loop.body);
    SmallVector<const Expr*> bounds;
    forEachBound(loop, [&](const Expr* bound) { bounds.add(bound); });
    for (std::size_t i = bounds.size(); i-- > 0;) visit(*bounds[i]);
  }

  // The first walk finds what the next round needs, and the second decides.
  void repeat(const Expr& body) {
    const BitSet after = needed_;
    const bool wasSurveying = std::exchange(isSurveying_, true);
    visit(body);
    needed_.insertAll(after);
    isSurveying_ = wasSurveying;
    if (isSurveying_) return;
    visit(body);
    needed_.insertAll(after);
  }

  Program& program_;
  Layouts& layouts_;
  Body& body_;
  const std::function<bool(const Call&, std::size_t)>& borrowsArgument_;
  std::optional<Usage> usage_;
  std::vector<Candidate> candidates_;
  IdVector<LocalId, std::vector<std::uint32_t>> byLocal_;
  IdVector<LabelId, BitSet> labels_;
  std::vector<const Expr*> aliased_;  // The places that Lent and Borrowed locals point into.
  BitSet needed_;
  BitSet lent_;  // Others can see these, so they are needed except inside what overwrites them.
  int guardDepth_ = 0;
  bool isSurveying_ = false;
};

}  // namespace

void moveDeadFields(Program& program, Layouts& layouts, Body& body,
                    const std::function<bool(const Call&, std::size_t)>& borrowsArgument) {
  if (FieldMover(program, layouts, body, borrowsArgument).run()) normalise(program, body);
}

}  // namespace sprout::ir
