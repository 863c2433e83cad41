// One walk against the order of evaluation, which carries the set of locals that are still needed.
// A use of a local that is not in the set is its last. A loop or guard is first walked once without
// marking, to learn what must stay alive all through it.

#include "frontend/passes/ownership.h"

#include <algorithm>
#include <vector>

#include "frontend/base/support/bit_set.h"
#include "frontend/ir/lenders.h"
#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"
#include "frontend/ir/verify/verifier.h"
#include "frontend/passes/drop_writer.h"
#include "frontend/passes/local_bits.h"

namespace sprout::ir {
namespace {

using Locals = std::vector<LocalId>;

class OwnershipMarker {
 public:
  OwnershipMarker(Program& program, Body& body, const OwnershipRules& rules)
      : program_(program),
        body_(body),
        rules_(rules),
        drops_(program, body, rules.needsDrop),
        lenders_(body),
        bits_(body.locals.size()),
        labels_(body.labelCount) {
    for (const Local& local : body.locals) {
      states_.add({.isTracked = local.storage == Storage::Owned && rules.needsDrop(local.type)});
    }
  }

  void run() {
    visitValue(body_.root);
    Locals unused;
    for (const LocalId parameter : body_.parameters) {
      if (states_[parameter].isTracked && !isLive(parameter)) unused.push_back(parameter);
    }
    drops_.before(body_.root, unused);
  }

 private:
  struct LocalState {
    bool isTracked = false;
    std::uint32_t uses = 0;
  };

  struct Target {
    BitSet live;
    int guardDepth = 0;
  };

  struct Branch {
    BitSet live;
    bool neverFinishes;
  };

  // A borrowed operand, whose source stays alive while the later operands run.
  struct Loan {
    Read* read;
    bool wasNeeded;
    std::uint32_t uses;
  };

  // Leaves on `ending_` the locals that must be dropped right after the expression.
  void visit(Expr& expr) {
    std::visit([&](auto& node) { mark(expr, node); }, expr.node);
  }

  void visitValue(Expr*& slot) {
    const std::size_t start = ending_.size();
    visit(*slot);
    dropAfter(slot, start);
  }

  void mark(Expr& /*expr*/, Unreachable& /*node*/) {
    forgetWhatFollows();
    neverFinishes_ = true;
  }

  void mark(Expr& /*expr*/, Read& read) {
    if (!states_[read.local].isTracked) return keep(read.local);
    ++states_[read.local].uses;
    read.moves = live_.insert(bits_.of(read.local));
  }

  void mark(Expr& expr, Field& /*field*/) { markPath(expr); }
  void mark(Expr& expr, Index& /*index*/) { markPath(expr); }

  void markPath(Expr& path) {
    const Loan loan = beginLoan(path);
    visitSteps(path);
    endLoan(loan);
  }

  template <ReachNode Node>
  void mark(Expr& /*expr*/, Node& node) {
    reach(*node.place);
  }

  template <OperationNode Node>
  void mark(Expr& expr, Node& /*node*/) {
    SmallVector<Expr**> operands;
    forEachChild(expr, [&](Expr*& child) { operands.add(&child); });
    SmallVector<LocalId> lent;
    for (Expr** operand : operands) {
      if (auto* lend = (*operand)->as<Lend>()) {
        reach(*lend->place);
        lent.add(localOf(*lend->place));
      }
    }
    SmallVector<Loan> loans;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      loans.add(isBorrowed(expr, i, *operands[i], lent) ? beginLoan(**operands[i]) : Loan{});
    }
    for (std::size_t i = operands.size(); i-- > 0;) {
      if (loans[i].read != nullptr) {
        visitSteps(**operands[i]);
        endLoan(loans[i]);
      } else if (!(*operands[i])->is<Lend>()) {
        visitValue(*operands[i]);
      }
    }
  }

  bool isBorrowed(const Expr& parent, std::size_t position, Expr*& operand,
                  std::span<const LocalId> lent) {
    if (borrowsOperand(program_, parent, position)) return true;
    const auto* call = parent.as<Call>();
    if (call == nullptr || !rules_.borrowsArgument || !rules_.borrowsArgument(*call, position)) {
      return false;
    }
    const LocalId local = localOf(*operand);
    if (std::ranges::find(lent, local) == lent.end()) return true;
    operand = program_.arena.make(Expr{operand->type, operand->span, Block{.result = operand}});
    return false;
  }

  Loan beginLoan(Expr& operand) {
    auto* read = baseOf(operand).as<Read>();
    if (read == nullptr) return {};
    onLoan_.push_back(read->local);
    if (!states_[read->local].isTracked) {
      keep(read->local);
      return {.read = read, .wasNeeded = true};
    }
    const bool wasNeeded = !live_.insert(bits_.of(read->local));
    return {read, wasNeeded, ++states_[read->local].uses};
  }

  // The operand takes the value with it, unless another use has relied on its staying.
  void endLoan(const Loan& loan) {
    if (loan.read == nullptr) return;
    onLoan_.pop_back();
    loan.read->moves = !loan.wasNeeded && states_[loan.read->local].uses == loan.uses;
    if (!loan.wasNeeded && !loan.read->moves) ending_.push_back(loan.read->local);
  }

  // At a point that is never passed. What earlier operands hold by then is still theirs.
  void forgetWhatFollows() {
    live_ = guarded_;
    for (const LocalId local : onLoan_) {
      lenders_.forEachSource(local, [this](LocalId source) {
        if (states_[source].isTracked) live_.insert(bits_.of(source));
      });
    }
  }

  // Visits all of a path but the Read at its start.
  void visitSteps(Expr& path) {
    Expr** base = nullptr;
    if (auto* field = path.as<Field>()) {
      base = &field->base;
    } else if (auto* index = path.as<Index>()) {
      visitValue(index->index);
      base = &index->base;
    } else {
      return;
    }
    if ((*base)->is<Field>() || (*base)->is<Index>() || (*base)->is<Read>()) {
      visitSteps(**base);
    } else {
      visitValue(*base);
    }
  }

  // Uses a place where it lies. Its indices are read at the same moment, if they are just locals.
  void reach(Expr& place) {
    if (const LocalId local = localOf(place)) keep(local);
    forEachIndex(place, [this](const Expr* index) {
      if (const auto* read = index->as<Read>()) keep(read->local);
    });
    visitSteps(place);
  }

  // A use that does not move.
  void keep(LocalId local) {
    if (body_.locals[local].storage != Storage::Owned) ++states_[local].uses;
    lenders_.forEachSource(local, [this](LocalId source) {
      ++states_[source].uses;
      if (states_[source].isTracked && live_.insert(bits_.of(source))) ending_.push_back(source);
    });
  }

  void mark(Expr& /*expr*/, Let& let) {
    if (states_[let.local].isTracked && !undefine(let.local)) ending_.push_back(let.local);
    releaseBit(let.local);
    if (body_.locals[let.local].storage == Storage::Borrowed) return reach(*let.value);
    visit(*let.value);
  }

  void mark(Expr& /*expr*/, Assign& assign) {
    const LocalId local = localOf(*assign.place);
    assign.initialises = assign.place->is<Read>() && states_[local].isTracked &&
                         !isSurveyingGuard_ && !guarded_.contains(bits_.of(local));
    if (assign.initialises) {
      ++states_[local].uses;
      neverFinishes_ = false;
      if (!undefine(local)) ending_.push_back(local);
    } else {
      reach(*assign.place);
    }
    if (body_.locals[local].storage == Storage::Borrowed) return reach(*assign.value);
    visitValue(assign.value);
  }

  template <StoreNode Node>
  void mark(Expr& /*expr*/, Node& store) {
    reach(*store.place);
    visitValue(store.value);
  }

  void mark(Expr& /*expr*/, Block& block) {
    const std::size_t first = reversed_.size();
    if (block.result != nullptr && block.result->type != kUnit) {
      visitValue(block.result);
    } else if (block.result != nullptr) {
      // It stays the result unless a Drop must follow it.
      visitStatement(block.result);
      if (reversed_.size() == first + 1) {
        reversed_.pop_back();
      } else {
        block.result = nullptr;
      }
    }
    for (std::size_t i = block.statements.size(); i-- > 0;) visitStatement(block.statements[i]);
    if (const std::size_t count = reversed_.size() - first; count != block.statements.size()) {
      block.statements = program_.arena.list<Expr*>(count);
      std::copy_n(reversed_.rbegin(), count, block.statements.begin());
    }
    reversed_.resize(first);
  }

  void visitStatement(Expr* statement) {
    const std::size_t start = ending_.size();
    visit(*statement);
    if (isMarking_ && ending_.size() != start && statement->type != kNever) {
      reversed_.push_back(drops_.make(std::span(ending_).subspan(start), statement->span));
    }
    ending_.resize(start);
    reversed_.push_back(statement);
  }

  void mark(Expr& /*expr*/, Labelled& labelled) {
    labels_[labelled.label] = {live_, guardDepth_};
    neverFinishes_ = false;
    visitValue(labelled.body);
    labels_[labelled.label] = {};
  }

  void mark(Expr& /*expr*/, Break& jump) { leave(labels_[jump.label], jump.value); }
  void mark(Expr& /*expr*/, Return& jump) { leave({}, jump.value); }

  void leave(const Target& target, Expr*& value) {
    const std::size_t start = ending_.size();
    live_ = target.live;
    neverFinishes_ = false;
    if (target.guardDepth != guardDepth_) {
      guarded_.forEachNotIn(live_,
                            [this](std::uint32_t bit) { ending_.push_back(bits_.holderOf(bit)); });
      live_.insertAll(guarded_);
    }
    visit(*value);
    dropAfter(value, start);
  }

  void mark(Expr& /*expr*/, If& choice) {
    BitSet after = live_;
    const Branch then = visitBranch(choice.then);
    live_ = std::move(after);
    const Branch otherwise = visitBranch(choice.otherwise);
    live_.insertAll(then.live);
    if (isMarking_) {
      if (!then.neverFinishes) drops_.before(choice.then, endingAt(then.live));
      if (!otherwise.neverFinishes) drops_.before(choice.otherwise, endingAt(otherwise.live));
    }
    neverFinishes_ = then.neverFinishes && otherwise.neverFinishes;
    visitValue(choice.condition);
  }

  Branch visitBranch(Expr*& slot) {
    neverFinishes_ = false;
    visitValue(slot);
    return {live_, neverFinishes_};
  }

  void mark(Expr& /*expr*/, Loop& loop) {
    forgetWhatFollows();
    survey(loop.body);
    if (isMarking_) visitBranch(loop.body);
    neverFinishes_ = false;
  }

  template <LoopNode Node>
    requires(!kIsEndless<Node>)
  void mark(Expr& /*expr*/, Node& loop) {
    const BitSet after = live_;
    survey(loop.body);
    live_.insertAll(after);
    if (isMarking_) {
      BitSet throughout = live_;
      const Branch iteration = visitBranch(loop.body);
      live_ = std::move(throughout);
      drops_.before(loop.body, endingAt(iteration.live));
      live_.forEachNotIn(after,
                         [this](std::uint32_t bit) { ending_.push_back(bits_.holderOf(bit)); });
    }
    neverFinishes_ = false;
    SmallVector<Expr**> bounds;
    forEachBound(loop, [&](Expr*& bound) { bounds.add(&bound); });
    for (std::size_t i = bounds.size(); i-- > 0;) visitValue(*bounds[i]);
  }

  // Finds what is needed before an expression, and adds no Drops. The marking walk follows.
  void survey(Expr*& slot) {
    const bool wasMarking = std::exchange(isMarking_, false);
    visitValue(slot);
    isMarking_ = wasMarking;
  }

  void mark(Expr& /*expr*/, Match& match) {
    const BitSet after = live_;
    std::vector<Branch> arms;
    arms.reserve(match.arms.size());
    for (Arm& arm : match.arms) {
      live_ = after;
      arms.push_back(visitArm(arm));
    }
    // All that any arm, guard or view needs stays alive until an arm is chosen.
    for (const Branch& arm : arms) live_.insertAll(arm.live);
    const std::size_t start = ending_.size();
    forEachView(match.subject, [this](const Expr* view) { keep(localOf(*view)); });
    const bool isSubjectDying = ending_.size() != start;
    ending_.resize(start);
    visitGuards(match);
    for (std::size_t i = 0; i < arms.size(); ++i) {
      Arm& arm = match.arms[i];
      if (isMarking_ && (!arms[i].neverFinishes || isSubjectDying)) {
        arm.dying = program_.arena.copy(endingAt(arms[i].live));
      }
      forEachBinding(*arm.pattern, [this](LocalId local) { releaseBit(local); });
      if (isMarking_) eraseUnusedBindings(*arm.pattern);
    }
    neverFinishes_ = false;
    SmallVector<Expr*> views;
    forEachView(match.subject, [&](Expr* view) { views.add(view); });
    for (std::size_t i = views.size(); i-- > 0;) visitSteps(*views[i]);
  }

  Branch visitArm(Arm& arm) {
    neverFinishes_ = false;
    visitValue(arm.body);
    Locals unneeded;
    forEachBinding(*arm.pattern, [&](LocalId local) {
      if (!states_[local].isTracked || undefine(local)) return;
      const auto isLocal = [&](LocalId id) { return id == local; };
      if (states_[local].uses != 0 || (arm.guard != nullptr && mentions(*arm.guard, isLocal))) {
        unneeded.push_back(local);
      }
    });
    if (isMarking_) drops_.before(arm.body, unneeded);
    return {live_, neverFinishes_};
  }

  void visitGuards(Match& match) {
    if (std::ranges::none_of(match.arms, &Arm::guard)) return;
    const BitSet outer = guarded_;
    ++guardDepth_;
    const bool wasSurveying = std::exchange(isSurveyingGuard_, true);
    const bool wasMarking = std::exchange(isMarking_, false);
    for (Arm& arm : match.arms) visitGuard(arm);
    isSurveyingGuard_ = wasSurveying;
    isMarking_ = wasMarking;
    if (isMarking_) {
      for (Arm& arm : match.arms) visitGuard(arm);
    }
    --guardDepth_;
    guarded_ = outer;
  }

  // In a guard the bindings own nothing.
  void visitGuard(Arm& arm) {
    if (arm.guard == nullptr) return;
    SmallVector<LocalId> aliases;
    forEachBinding(*arm.pattern, [&](LocalId local) {
      if (std::exchange(states_[local].isTracked, false)) aliases.add(local);
    });
    guarded_ = live_;
    visitBranch(arm.guard);
    live_.insertAll(guarded_);
    for (const LocalId local : aliases) states_[local].isTracked = true;
  }

  void eraseUnusedBindings(Pattern& pattern) {
    forEachChild(pattern, [this](Pattern* part) { eraseUnusedBindings(*part); });
    const auto* binding = pattern.as<BindingPattern>();
    if (binding == nullptr || states_[binding->local].uses != 0) return;
    if (const Pattern* inner = binding->inner) {
      pattern.node = inner->node;
    } else {
      pattern.node = WildcardPattern{};
    }
  }

  // The live locals that a branch, which needs only `needed`, must drop.
  Locals endingAt(const BitSet& needed) const {
    Locals locals;
    live_.forEachNotIn(needed, [&](std::uint32_t bit) { locals.push_back(bits_.holderOf(bit)); });
    return locals;
  }

  // Drops the locals that `ending_` has from `start` on, once the expression has its value.
  void dropAfter(Expr*& slot, std::size_t start) {
    if (ending_.size() == start) return;
    if (isMarking_) drops_.after(slot, std::span(ending_).subspan(start));
    ending_.resize(start);
  }

  bool isLive(LocalId local) { return live_.contains(bits_.of(local)); }
  // Whether the value that the local gets here is needed.
  bool undefine(LocalId local) { return live_.erase(bits_.of(local)); }

  void releaseBit(LocalId local) {
    if (const std::optional<std::uint32_t> bit = bits_.release(local)) live_.erase(*bit);
  }

  Program& program_;
  Body& body_;
  const OwnershipRules& rules_;
  DropWriter drops_;
  Lenders lenders_;
  IdVector<LocalId, LocalState> states_;
  LocalBits bits_;
  IdVector<LabelId, Target> labels_;

  BitSet live_;
  BitSet guarded_;  // What the guard being walked must leave alone.
  Locals onLoan_;
  Locals ending_;
  std::vector<Expr*> reversed_;
  int guardDepth_ = 0;
  bool neverFinishes_ = false;  // The branch being walked goes straight on to an Unreachable.
  bool isMarking_ = true;
  bool isSurveyingGuard_ = false;
};

}  // namespace

void markOwnership(Program& program, Body& body, const OwnershipRules& rules) {
  OwnershipMarker(program, body, rules).run();
  if (requestedVerification() != Verification::Off)
    verify(program, body, Stage::Owned, "marking ownership");
}

bool movesAnything(const Expr& expr) {
  if (const auto* read = expr.as<Read>()) return read->moves;
  bool moves = expr.is<Take>();
  forEachChild(expr, [&](const Expr* child) { moves = moves || movesAnything(*child); });
  return moves;
}

}  // namespace sprout::ir
