#include "codegen/passes/unshared_arrays.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "frontend/ir/places.h"

namespace sprout::codegen {
namespace {

// These keep the work linear in the size of the function.
constexpr std::size_t kMostUnsharedArrays = 16;
constexpr std::size_t kDeepestTrackedLoop = 8;

// The arrays that are unshared on every path to some point.
class UnsharedSet {
 public:
  static UnsharedSet unreachable() {
    UnsharedSet set;
    set.isReachable_ = false;
    return set;
  }

  bool contains(const ir::FieldPath& array) const {
    return std::ranges::any_of(arrays_, [&](const auto& own) { return own.isSamePlace(array); });
  }

  void add(const ir::FieldPath& array) {
    if (!array.isExact() || contains(array)) return;
    if (arrays_.size() == kMostUnsharedArrays) arrays_.erase(arrays_.begin());
    arrays_.push_back(array);
  }

  // Nothing that is done to an element shares the array around it.
  void forget(const ir::FieldPath& place) {
    if (!place.isExact()) return;
    std::erase_if(arrays_, [&](const auto& own) { return own.overlaps(place); });
  }

  void forget(ir::LocalId local) {
    std::erase_if(arrays_, [&](const auto& own) { return own.local() == local; });
  }

  void join(const UnsharedSet& other) {
    if (!isReachable_) {
      *this = other;
    } else if (other.isReachable_) {
      std::erase_if(arrays_, [&](const auto& own) { return !other.contains(own); });
    }
  }

 private:
  std::vector<ir::FieldPath> arrays_;
  bool isReachable_ = true;
};

// The array that the first index of a place goes into, or null.
const ir::Expr* outermostArrayOf(const ir::Expr& place) {
  if (const auto* field = place.as<ir::Field>()) return outermostArrayOf(*field->base);
  const auto* index = place.as<ir::Index>();
  if (index == nullptr) return nullptr;
  return ir::hasIndex(*index->base) ? outermostArrayOf(*index->base) : index->base;
}

// The array of an intrinsic that unshares it and keeps it so, or null.
const ir::Expr* arrayChangedInPlace(const ir::Expr& expr) {
  using enum ir::Intrinsic;
  const auto* call = expr.as<ir::IntrinsicCall>();
  const bool changes = call != nullptr && (call->intrinsic == Push || call->intrinsic == Reserve ||
                                           call->intrinsic == SwapElements);
  return changes ? call->arguments[0]->as<ir::Lend>()->place : nullptr;
}

// The array that the node itself unshares first, or null.
const ir::Expr* arrayWrittenBy(const ir::Expr& expr) {
  const ir::Expr* array = arrayChangedInPlace(expr);
  if (array != nullptr && !ir::hasIndex(*array)) return array;
  const ir::Expr* place = array != nullptr ? array : changedPlace(expr);
  return place != nullptr ? outermostArrayOf(*place) : nullptr;
}

// Calls `visit` on each child, but for a place that the node only measures, or changes in place:
// of that, it visits the indices.
template <class Visit>
void forEachUse(const ir::Expr& expr, Visit visit) {
  const auto* call = expr.as<ir::IntrinsicCall>();
  const bool measures = call != nullptr && call->intrinsic == ir::Intrinsic::Length;
  const ir::Expr* spared = measures ? call->arguments[0] : arrayChangedInPlace(expr);
  if (spared == nullptr || !ir::isPlace(*spared)) return ir::forEachChild(expr, visit);
  for (const ir::Expr* argument : call->arguments.subspan(1)) visit(argument);
  ir::forEachIndex(*spared, visit);
}

class UnsharedTracker {
 public:
  explicit UnsharedTracker(MonoFunction& function)
      : function_(function), atLabels_(function.body.labelCount) {}

  void visit(const ir::Expr& expr) {
    if (ir::isPlace(expr)) {
      ir::forEachIndex(expr, [&](const ir::Expr* index) { visit(*index); });
      // A variable that has moved is assigned before its next use.
      if (!isMove(expr)) now_.forget(ir::FieldPath(expr));
      return;
    }
    std::visit([&](const auto& node) { visit(expr, node); }, expr.node);
  }

 private:
  static bool isMove(const ir::Expr& expr) {
    return expr.is<ir::Read>() && expr.as<ir::Read>()->moves;
  }

  // A call reaches its Lends last.
  template <ir::OperationNode Node>
  void visit(const ir::Expr& expr, const Node& /*node*/) {
    for (const bool isLend : {false, true}) {
      forEachUse(expr, [&](const ir::Expr* child) {
        if (child->is<ir::Lend>() == isLend) visit(*child);
      });
    }
    noteWrite(expr);
  }

  template <ir::ReachNode Node>
  void visit(const ir::Expr& expr, const Node& node) {
    visit(*node.place);
    noteWrite(expr);
  }

  template <ir::StoreNode Node>
  void visit(const ir::Expr& expr, const Node& node) {
    visit(*node.value);
    const bool isUnshared = hasUnsharedResult(*node.value);
    now_.forget(ir::FieldPath(*node.place));
    visit(*node.place);
    noteWrite(expr);
    if (isUnshared && !isBorrowed(ir::localOf(*node.place))) now_.add(ir::FieldPath(*node.place));
  }

  void visit(const ir::Expr& /*expr*/, const ir::Let& let) {
    visit(*let.value);
    if (!hasUnsharedResult(*let.value) || isBorrowed(let.local)) return;
    now_.add(ir::FieldPath({let.value->type, {}, ir::Read{let.local}}));
  }

  void visit(const ir::Expr& expr, const ir::Block& /*block*/) {
    ir::forEachChild(expr, [&](const ir::Expr* child) { visit(*child); });
  }

  void visit(const ir::Expr& /*expr*/, const ir::If& choice) {
    visit(*choice.condition);
    UnsharedSet other = now_;
    visit(*choice.then);
    std::swap(now_, other);
    visit(*choice.otherwise);
    now_.join(other);
  }

  void visit(const ir::Expr& /*expr*/, const ir::Match& match) {
    visit(*match.subject);
    for (const ir::Arm& arm : match.arms) {
      if (arm.guard != nullptr) forgetAllIn(*arm.guard);
    }
    const UnsharedSet before = now_;
    UnsharedSet after = UnsharedSet::unreachable();
    for (const ir::Arm& arm : match.arms) {
      now_ = before;
      if (arm.guard != nullptr) visit(*arm.guard);
      visit(*arm.body);
      after.join(now_);
    }
    now_ = after;
  }

  void visit(const ir::Expr& /*expr*/, const ir::Labelled& labelled) {
    atLabels_[labelled.label] = UnsharedSet::unreachable();
    visit(*labelled.body);
    now_.join(atLabels_[labelled.label]);
  }

  void visit(const ir::Expr& /*expr*/, const ir::Break& jump) {
    visit(*jump.value);
    atLabels_[jump.label].join(std::exchange(now_, UnsharedSet::unreachable()));
  }

  void visit(const ir::Expr& /*expr*/, const ir::Return& jump) {
    visit(*jump.value);
    now_ = UnsharedSet::unreachable();
  }

  template <ir::LoopNode Node>
  void visit(const ir::Expr& /*expr*/, const Node& loop) {
    ir::forEachBound(loop, [&](const ir::Expr* bound) { visit(*bound); });
    const UnsharedSet before = now_;
    if (++loopDepth_ > kDeepestTrackedLoop) {
      now_ = {};
    } else if (ir::kIsEndless<Node>) {
      forgetAllIn(*loop.body);
    } else {
      unshareBefore(*loop.body);
    }
    const UnsharedSet atEachIteration = now_;
    visit(*loop.body);
    --loopDepth_;
    now_ = ir::kIsEndless<Node> ? UnsharedSet::unreachable() : before;
    if (!ir::kIsEndless<Node>) now_.join(atEachIteration);
  }

  void unshareBefore(const ir::Expr& body) {
    std::vector<const ir::Expr*> wanted;
    listSureWrites(body, wanted);
    std::vector<const ir::Expr*> added;
    for (const ir::Expr* array : wanted) {
      if (function_.unsharedArrays.contains(array)) continue;  // It is on the stack.
      if (!now_.contains(ir::FieldPath(*array))) added.push_back(array);
      now_.add(ir::FieldPath(*array));
    }
    forgetAllIn(body);
    std::vector<FilledArray> filled;
    if (function_.loopSetups.contains(&body)) filled = function_.loopSetups.at(&body).filled;
    for (const ir::Expr* array : added) {
      const ir::FieldPath path(*array);
      const bool isFilled = std::ranges::any_of(filled, [&](const FilledArray& other) {
        return path.isSamePlace(ir::FieldPath(*other.places.front()));
      });
      if (!isFilled && now_.contains(path)) function_.loopSetups[&body].unshared.push_back(array);
    }
    for (const FilledArray& array : filled) now_.add(ir::FieldPath(*array.places.front()));
  }

  // Lists the arrays whose elements `expr` writes unless it panics. Returns false if it may jump.
  static bool listSureWrites(const ir::Expr& expr, std::vector<const ir::Expr*>& arrays) {
    if (expr.is<ir::Break>() || expr.is<ir::Return>()) return false;
    const std::size_t count = arrays.size();
    bool goesOn = true;
    ir::forEachChild(
        expr, [&](const ir::Expr* child) { goesOn = goesOn && listSureWrites(*child, arrays); });
    if (expr.is<ir::If>() || expr.is<ir::Match>() || ir::isLoop(expr)) arrays.resize(count);
    // A push unshares as it grows, in one step.
    const ir::Expr* place = changedPlace(expr);
    const ir::Expr* array = place != nullptr ? outermostArrayOf(*place) : nullptr;
    if (goesOn && array != nullptr) arrays.push_back(array);
    return goesOn;
  }

  // For code that may run again: what it shares anywhere may be shared everywhere in it.
  void forgetAllIn(const ir::Expr& expr) {
    const auto forgetIn = [&](const ir::Expr* child) { forgetAllIn(*child); };
    if (const ir::Expr* place = changedPlace(expr)) now_.forget(ir::FieldPath(*place));
    if (ir::isPlace(expr)) {
      if (!isMove(expr)) now_.forget(ir::FieldPath(expr));
      return ir::forEachIndex(expr, forgetIn);
    }
    if (const auto* let = expr.as<ir::Let>()) now_.forget(let->local);
    if (const auto* match = expr.as<ir::Match>()) {
      for (const ir::Arm& arm : match->arms) {
        ir::forEachBinding(*arm.pattern, [&](ir::LocalId local) { now_.forget(local); });
      }
    }
    forEachUse(expr, forgetIn);
  }

  void noteWrite(const ir::Expr& expr) {
    const ir::Expr* array = arrayWrittenBy(expr);
    if (array == nullptr) return;
    const ir::FieldPath path(*array);
    if (now_.contains(path)) function_.unsharedArrays.insert(array);
    now_.add(path);
  }

  bool isBorrowed(ir::LocalId local) const {
    return function_.body.locals[local].storage == ir::Storage::Borrowed;
  }

  // Of a value that has just been visited.
  bool hasUnsharedResult(const ir::Expr& value) const {
    if (const auto* block = value.as<ir::Block>()) {
      return block->result != nullptr && hasUnsharedResult(*block->result);
    }
    if (const auto* call = value.as<ir::IntrinsicCall>()) {
      return call->intrinsic == ir::Intrinsic::Repeat ||
             call->intrinsic == ir::Intrinsic::WithCapacity;
    }
    return isMove(value) && now_.contains(ir::FieldPath(value));
  }

  MonoFunction& function_;
  UnsharedSet now_;
  IdVector<ir::LabelId, UnsharedSet> atLabels_;
  std::size_t loopDepth_ = 0;
};

}  // namespace

void findUnsharedArrays(MonoProgram& /*mono*/, MonoFunction& function) {
  UnsharedTracker(function).visit(*function.body.root);
}

}  // namespace sprout::codegen
