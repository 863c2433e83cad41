#include "codegen/passes/loop_plans.h"

#include <algorithm>

#include "codegen/passes/call_graph.h"
#include "frontend/ir/places.h"
#include "frontend/passes/optimise/inline.h"

namespace sprout::codegen {
namespace {

constexpr std::size_t kMaxVersionedSize = 300;

// How an i64 expression behaves from iteration to iteration, from best to worst.
enum class Variation : std::uint8_t { Fixed, WithCounter, Unknown };

bool isJump(const ir::Expr& expr) { return expr.is<ir::Break>() || expr.is<ir::Return>(); }

// What a loop's body does to the variables around it.
class LoopEffects {
 public:
  LoopEffects(MonoProgram& mono, const ir::Expr& body) : mono_(mono) { visit(body); }

  // A call would make LLVM load everything again anyway.
  bool isPlain() const { return isPlain_; }
  bool defines(ir::LocalId local) const { return defined_.contains(local); }
  // Whether the place stays as it is, but for elements that hold no counted word.
  bool keepsStructure(const ir::Expr& place) const { return !anyOverlaps(replaced_, place); }
  bool writesElementsOf(const ir::Expr& place) const { return anyOverlaps(written_, place); }
  bool shares(const ir::Expr& place) const { return anyOverlaps(shared_, place); }
  // The arrays that must be unshared for those writes, outermost first.
  std::span<const ir::Expr* const> writtenArrays() const { return writtenArrays_; }

 private:
  static bool anyOverlaps(const std::vector<ir::FieldPath>& paths, const ir::Expr& place) {
    const ir::FieldPath path(place);
    return std::ranges::any_of(paths, [&](const auto& other) { return path.overlaps(other); });
  }

  void visit(const ir::Expr& expr) {
    const bool wasPlain = isPlain_;
    visitNode(expr);
    if (endsProgram(expr)) isPlain_ = wasPlain;
  }

  void visitNode(const ir::Expr& expr) {
    if (ir::isPlace(expr)) {
      if (!mono_.isTrivial(expr.type)) shared_.emplace_back(expr);
      return visitIndices(expr);
    }
    noteDefinitions(expr);
    if (expr.is<ir::Call>() || expr.is<ir::ValueCall>() || expr.is<ir::DynCall>()) isPlain_ = false;
    const auto* call = expr.as<ir::IntrinsicCall>();
    const ir::Expr* handled = call != nullptr ? noteIntrinsic(*call) : changedPlace(expr);
    if (call == nullptr && handled != nullptr) {
      noteChange(*handled, ir::hasIndex(*handled) && mono_.isTrivial(handled->type));
    }
    ir::forEachChild(expr, [&](const ir::Expr* child) {
      if (child != handled) visit(*child);
    });
  }

  void visitIndices(const ir::Expr& place) {
    ir::forEachIndex(place, [&](const ir::Expr* index) { visit(*index); });
  }

  void noteDefinitions(const ir::Expr& expr) {
    if (const auto* let = expr.as<ir::Let>()) defined_.insert(let->local);
    if (const auto* match = expr.as<ir::Match>()) {
      for (const ir::Arm& arm : match->arms) {
        ir::forEachBinding(*arm.pattern, [&](ir::LocalId local) { defined_.insert(local); });
      }
    }
  }

  // Gives the operand that needs no further visit, if any.
  const ir::Expr* noteIntrinsic(const ir::IntrinsicCall& call) {
    if (call.intrinsic == ir::Intrinsic::Push) isPlain_ = false;
    if (call.intrinsic == ir::Intrinsic::Length && ir::isPlace(*call.arguments[0])) {
      visitIndices(*call.arguments[0]);
      return call.arguments[0];
    }
    if (call.intrinsic == ir::Intrinsic::SwapElements && mono_.isTrivial(call.typeArguments[0])) {
      const ir::Expr& array = *call.arguments[0]->as<ir::Lend>()->place;
      noteChange(array, true);
      writtenArrays_.push_back(&array);
      return call.arguments[0];
    }
    return nullptr;
  }

  void noteChange(const ir::Expr& place, bool isOfElements) {
    (isOfElements ? written_ : replaced_).emplace_back(place);
    if (isOfElements) noteArraysAround(place);
    visitIndices(place);
  }

  void noteArraysAround(const ir::Expr& place) {
    if (const auto* field = place.as<ir::Field>()) noteArraysAround(*field->base);
    if (const auto* index = place.as<ir::Index>()) {
      noteArraysAround(*index->base);
      writtenArrays_.push_back(index->base);
    }
  }

  MonoProgram& mono_;
  bool isPlain_ = true;
  HashSet<ir::LocalId> defined_;
  std::vector<ir::FieldPath> replaced_;
  std::vector<ir::FieldPath> written_;
  std::vector<ir::FieldPath> shared_;
  std::vector<const ir::Expr*> writtenArrays_;
};

class LoopPlanner {
 public:
  LoopPlanner(MonoProgram& mono, const ir::Expr& body, ir::LocalId counter)
      : mono_(mono), body_(body), counter_(counter), effects_(mono, body) {}

  std::optional<LoopPlan> run() {
    if (!effects_.isPlain()) return std::nullopt;
    if (counter_) visitEveryIteration(body_);
    for (const ir::Expr* array : effects_.writtenArrays()) {
      if (isFixedPlace(*array) && !effects_.shares(*array)) plan_.unshared.push_back(array);
    }
    // LLVM removes a single check of the counter by itself, if anything can.
    const bool pays = !plan_.unshared.empty() || plan_.inRange.size() > 1;
    return pays ? std::optional(std::move(plan_)) : std::nullopt;
  }

 private:
  // A check that only some iterations reach would make the guard fail for nothing.
  void visitEveryIteration(const ir::Expr& expr) {
    if (expr.is<ir::If>() || expr.is<ir::Match>()) {
      visitEveryIteration(expr.is<ir::If>() ? *expr.as<ir::If>()->condition
                                            : *expr.as<ir::Match>()->subject);
      ir::forEachChild(expr, [&](ir::Expr* child) {
        forEachNode(*child, [&](const ir::Expr& inner) { mayHaveLeft_ |= isJump(inner); });
      });
      return;
    }
    ir::forEachChild(expr, [&](const ir::Expr* child) { visitEveryIteration(*child); });
    mayHaveLeft_ |= isJump(expr) || expr.is<ir::Unreachable>();
    if (mayHaveLeft_) return;
    if (const auto* let = expr.as<ir::Let>()) noteLet(*let);
    if (isProvable(expr)) plan_.inRange.push_back(&expr);
  }

  void noteLet(const ir::Let& let) {
    const Variation variation = variationOf(*let.value);
    const ir::Expr read{let.value->type, {}, ir::Read{let.local}};
    if (variation == Variation::Unknown || !effects_.keepsStructure(read)) return;
    plan_.definitions.emplace(let.local, let.value);
    variations_.emplace(let.local, variation);
  }

  bool isProvable(const ir::Expr& expr) {
    if (const auto* index = expr.as<ir::Index>()) {
      return index->checked && isFixedPlace(*index->base) &&
             variationOf(*index->index) != Variation::Unknown;
    }
    return expr.is<ir::Binary>() && variationOf(expr) != Variation::Unknown;
  }

  bool isFixedPlace(const ir::Expr& place) {
    const ir::LocalId local = ir::localOf(place);
    return local && !effects_.defines(local) && effects_.keepsStructure(place) &&
           hasFixedSteps(place);
  }

  bool hasFixedSteps(const ir::Expr& place) {
    if (const auto* field = place.as<ir::Field>()) {
      const ir::Representation owner = mono_.layouts.of(field->base->type).representation;
      return owner != ir::Representation::Boxed && hasFixedSteps(*field->base);
    }
    const auto* index = place.as<ir::Index>();
    return index == nullptr ||
           (variationOf(*index->index) == Variation::Fixed && hasFixedSteps(*index->base));
  }

  Variation variationOf(const ir::Expr& expr) {
    using enum ir::BinaryOp;
    if (expr.type != ir::kI64) return Variation::Unknown;
    if (const auto* read = expr.as<ir::Read>()) {
      if (read->local == counter_) return Variation::WithCounter;
      if (variations_.contains(read->local)) return variations_[read->local];
    }
    if (const auto* binary = expr.as<ir::Binary>()) {
      const auto* divisor = binary->op == Div ? binary->right->as<ir::Scalar>() : nullptr;
      const bool isMonotonic = binary->op == Add || binary->op == Sub || binary->op == Mul ||
                               (divisor != nullptr && static_cast<std::int64_t>(divisor->bits) > 0);
      if (!isMonotonic) return Variation::Unknown;
      return std::max(variationOf(*binary->left), variationOf(*binary->right));
    }
    const auto* call = expr.as<ir::IntrinsicCall>();
    const bool isLength = call != nullptr && call->intrinsic == ir::Intrinsic::Length;
    const bool isFixed = isLength ? isFixedPlace(*call->arguments[0])
                                  : expr.is<ir::Scalar>() ||
                                        (isFixedPlace(expr) && !effects_.writesElementsOf(expr));
    return isFixed ? Variation::Fixed : Variation::Unknown;
  }

  MonoProgram& mono_;
  const ir::Expr& body_;
  ir::LocalId counter_;
  LoopEffects effects_;
  LoopPlan plan_;
  HashMap<ir::LocalId, Variation> variations_;
  bool mayHaveLeft_ = false;
};

// Whether `expr` holds a loop.
bool planLoopsIn(MonoProgram& mono, MonoFunction& function, const ir::Expr& expr) {
  bool holdsLoop = false;
  ir::forEachChild(
      expr, [&](const ir::Expr* child) { holdsLoop |= planLoopsIn(mono, function, *child); });
  const ir::LoopParts loop = ir::loopParts(expr);
  if (loop.body == nullptr) return holdsLoop;
  const ir::Expr& body = *loop.body;
  if (holdsLoop || ir::countNodes(body) > kMaxVersionedSize) return true;
  if (auto plan = LoopPlanner(mono, body, loop.counter).run()) {
    function.loopPlans.emplace(&body, std::move(*plan));
  }
  return true;
}

}  // namespace

void planLoops(MonoProgram& mono, MonoFunction& function) {
  planLoopsIn(mono, function, *function.body.root);
}

}  // namespace sprout::codegen
