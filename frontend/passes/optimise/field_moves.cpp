#include "frontend/passes/optimise/field_moves.h"

#include <algorithm>
#include <vector>

#include "frontend/base/support/bit_set.h"
#include "frontend/ir/builder.h"
#include "frontend/ir/lenders.h"
#include "frontend/ir/queries.h"
#include "frontend/ir/same_place.h"
#include "frontend/passes/normalise.h"
#include "frontend/passes/optimise/delayed_reads.h"
#include "frontend/passes/optimise/move_candidates.h"

namespace sprout::ir {
namespace {

// Liveness by place: walks against the order of evaluation, with the set of the candidates whose
// place is still needed.
class PlaceLiveness {
 public:
  PlaceLiveness(const Body& body, std::span<const MoveCandidate> candidates)
      : candidates_(candidates), lenders_(body), isLastUse_(candidates.size()) {
    for (std::uint32_t bit = 0; bit < candidates.size(); ++bit) {
      const MoveCandidate& candidate = candidates[bit];
      const LocalId local = candidate.path.local();
      const bool isLent = body.locals[local].storage == Storage::Lent;
      byLocal_.grownTo(local).push_back(bit);
      // Taking an element unshares its array, which pays only if a write would do so anyway.
      if (isLent || !candidate.path.isExact()) untilOverwritten_.insert(bit);
      lenders_.forEachSource(local, [&](LocalId source) {
        if (source != local) throughAliases_.grownTo(source).insert(bit);
      });
      forEachIndex(*candidate.place, [&](const Expr* index) {
        if (index->is<Read>()) byIndex_.grownTo(localOf(*index)).push_back(bit);
      });
    }
  }

  // For each candidate, whether nothing needs its place afterwards.
  std::vector<bool> run(const Expr& root) {
    needed_ = untilOverwritten_;
    visit(root);
    return isLastUse_;
  }

 private:
  void visit(const Expr& expr) {
    if (isPlace(expr)) return use(expr);
    if (const Expr* changed = changedPlace(expr)) changeIndex(localOf(*changed));
    std::visit([&](const auto& node) { this->visitNode(expr, node); }, expr.node);
  }

  void use(const Expr& place) {
    const std::vector<std::uint32_t>& siblings = byLocal_.grownTo(localOf(place));
    useUnderAnotherName(localOf(place), siblings);
    if (!siblings.empty()) {
      const FieldPath path(place);
      for (const std::uint32_t bit : siblings) {
        const MoveCandidate& candidate = candidates_[bit];
        if (candidate.place == &place && candidate.arm == nullptr)
          isLastUse_[bit] = !needed_.contains(bit);
        if (candidate.path.overlaps(path)) needed_.insert(bit);
      }
    }
    SmallVector<const Expr*> indices;
    forEachIndex(place, [&](const Expr* index) { indices.add(index); });
    for (std::size_t i = indices.size(); i-- > 0;) visit(*indices[i]);
  }

  // A use of a local may read whatever other aliases of the same variable point to.
  void useUnderAnotherName(LocalId local, std::span<const std::uint32_t> own) {
    SmallVector<std::uint32_t> unneeded;
    for (const std::uint32_t bit : own) {
      if (!needed_.contains(bit)) unneeded.add(bit);
    }
    lenders_.forEachSource(
        local, [this](LocalId source) { needed_.insertAll(throughAliases_.grownTo(source)); });
    for (const std::uint32_t bit : unneeded) needed_.erase(bit);
  }

  void define(LocalId local) {
    changeIndex(local);
    for (const std::uint32_t bit : byLocal_.grownTo(local)) {
      untilOverwritten_.contains(bit) ? needed_.insert(bit) : needed_.erase(bit);
    }
  }

  // A later write that is spelt the same goes to another element.
  void changeIndex(LocalId local) {
    for (const std::uint32_t bit : byIndex_.grownTo(local)) needed_.insert(bit);
  }

  static bool overwrites(const Expr& target, const MoveCandidate& candidate) {
    if (!candidate.path.isExact()) return isSame(target, *candidate.place);
    const FieldPath path(target);
    return path.isExact() && path.overlaps(candidate.path) &&
           path.fields().size() <= candidate.path.fields().size();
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
    SmallVector<std::uint32_t> overwritten;
    for (const std::uint32_t bit : byLocal_.grownTo(localOf(*assign.place))) {
      if (overwrites(*assign.place, candidates_[bit])) overwritten.add(bit);
    }
    visit(*assign.place);
    for (const std::uint32_t bit : overwritten) needed_.erase(bit);
    visit(*assign.value);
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
      if (const LocalId subject = localOf(*match.subject)) {
        for (const std::uint32_t bit : byLocal_.grownTo(subject)) {
          if (candidates_[bit].arm == &arm) isLastUse_[bit] = !needed_.contains(bit);
        }
      }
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
    needed_ = untilOverwritten_;
    visit(*jump.value);
  }

  template <LoopNode Node>
  void visitNode(const Expr& /*expr*/, const Node& loop) {
    repeat(*loop.body, counterOf(loop));
    SmallVector<const Expr*> bounds;
    forEachBound(loop, [&](const Expr* bound) { bounds.add(bound); });
    for (std::size_t i = bounds.size(); i-- > 0;) visit(*bounds[i]);
  }

  // The first walk finds what the next iteration needs, and the second decides.
  void repeat(const Expr& body, LocalId counter) {
    const BitSet after = needed_;
    const auto walk = [&] {
      visit(body);
      if (counter) define(counter);
      needed_.insertAll(after);
    };
    const bool wasSurveying = std::exchange(isSurveying_, true);
    walk();
    isSurveying_ = wasSurveying;
    if (!isSurveying_) walk();
  }

  std::span<const MoveCandidate> candidates_;
  Lenders lenders_;
  std::vector<bool> isLastUse_;
  IdVector<LocalId, std::vector<std::uint32_t>> byLocal_;
  IdVector<LocalId, std::vector<std::uint32_t>> byIndex_;
  IdVector<LocalId, BitSet> throughAliases_;  // By the local that their own points into.
  IdVector<LabelId, BitSet> labels_;
  BitSet needed_;
  BitSet untilOverwritten_;  // These count as needed when the function returns.
  bool isSurveying_ = false;
};

Expr* copyOfPlace(Arena& arena, const Expr& place) {
  Expr* copy = arena.make(place);
  forEachChild(*copy, [&](Expr*& child) { child = copyOfPlace(arena, *child); });
  return copy;
}

}  // namespace

void moveDeadFields(Program& program, Layouts& layouts, Body& body,
                    const std::function<bool(const Call&, std::size_t)>& borrowsArgument) {
  delayReads(program, layouts, body, borrowsArgument);
  const auto candidates = findMoveCandidates(program, layouts, body, borrowsArgument);
  if (candidates.empty()) return;
  const std::vector<bool> isLastUse = PlaceLiveness(body, candidates).run(*body.root);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (!isLastUse[i]) continue;
    Expr& place = *candidates[i].place;
    Builder builder(program, body, place.span);
    Expr* take = builder.make(place.type, Take{copyOfPlace(program.arena, place)});
    if (Arm* arm = candidates[i].arm) {
      arm->body = builder.block({take}, arm->body);
    } else {
      place = *take;
    }
  }
  if (std::ranges::count(isLastUse, true) != 0) normalise(program, body);
}

}  // namespace sprout::ir
