#include "codegen/passes/loop_plans.h"

#include <optional>

#include "codegen/passes/loop_effects.h"
#include "frontend/passes/optimise/inline.h"

namespace sprout::codegen {
namespace {

constexpr std::size_t kMaxVersionedSize = 300;

bool isJump(const ir::Expr& expr) { return expr.is<ir::Break>() || expr.is<ir::Return>(); }

class LoopPlanner {
 public:
  LoopPlanner(MonoProgram& mono, const MonoFunction& function, const ir::LoopParts& loop)
      : loop_(loop), effects_(mono, function, *loop.body, loop.counter) {}

  std::optional<LoopPlan> run() {
    if (!effects_.isPlain()) return std::nullopt;
    plan_ = effects_.basicPlan();
    if (loop_.counter) visitEveryIteration(*loop_.body);
    // LLVM removes a single check of the counter by itself, if anything can.
    const bool pays = !plan_.unshared.empty() || !plan_.filled.empty() || plan_.inRange.size() > 1;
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
    if (!mayHaveLeft_ && isProvable(expr)) plan_.inRange.push_back(&expr);
  }

  bool isProvable(const ir::Expr& expr) const {
    if (const auto* index = expr.as<ir::Index>()) {
      return index->checked && effects_.isFixedPlace(*index->base) &&
             effects_.variationOf(*index->index) != Variation::Unknown;
    }
    const auto* binary = expr.as<ir::Binary>();
    return binary != nullptr && binary->op <= ir::BinaryOp::Div &&
           effects_.variationOf(expr) != Variation::Unknown;
  }

  ir::LoopParts loop_;
  LoopEffects effects_;
  LoopPlan plan_;
  bool mayHaveLeft_ = false;
};

// Whether `expr` holds a loop that is not short.
bool planLoopsIn(MonoProgram& mono, MonoFunction& function, const ir::Expr& expr) {
  bool holdsLongLoop = false;
  ir::forEachChild(
      expr, [&](const ir::Expr* child) { holdsLongLoop |= planLoopsIn(mono, function, *child); });
  const ir::LoopParts loop = ir::loopParts(expr);
  if (loop.body == nullptr) return holdsLongLoop;
  if (holdsLongLoop || ir::countNodes(*loop.body) > kMaxVersionedSize) return true;
  if (auto plan = LoopPlanner(mono, function, loop).run()) {
    forEachNode(*loop.body, [&](const ir::Expr& inner) { function.loopPlans.erase(&inner); });
    function.loopPlans.emplace(loop.body, std::move(*plan));
  }
  return !shortRangeOf(expr);
}

}  // namespace

void planLoops(MonoProgram& mono, MonoFunction& function) {
  planLoopsIn(mono, function, *function.body.root);
}

}  // namespace sprout::codegen
