#include "codegen/passes/size_limits.h"

#include <algorithm>

#include "frontend/ir/walk.h"
#include "frontend/passes/optimise/inline.h"
#include "frontend/passes/optimise/usage.h"

namespace sprout::codegen {
namespace {

constexpr std::size_t kMostLiveLocals = 300;
constexpr int kDeepestLoopNest = 32;
// In nodes. LLVM inlines a function into its only caller whatever their sizes.
constexpr std::size_t kLargestAfterInlining = 600;
constexpr std::size_t kAlwaysInlined = 30;
// LLVM counts panics and slow paths against a callee, and Sprout's own inliner cannot see the
// direct calls of closures.
constexpr std::size_t kLargestInlinedClosure = 80;

bool hasTooManyLiveLocals(const ir::Program& program, const ir::Body& body) {
  if (body.locals.size() <= kMostLiveLocals) return false;
  ir::Usage usage(program, body);
  std::vector<std::pair<ir::Time, int>> events;
  for (const ir::LocalId local : body.locals.ids()) {
    if (usage[local].reads == 0) continue;
    events.emplace_back(usage[local].definedAt, 1);
    events.emplace_back(usage[local].lastUsedAt, -1);
  }
  std::ranges::sort(events);
  std::size_t live = 0;
  return std::ranges::any_of(events,
                             [&](auto event) { return (live += event.second) > kMostLiveLocals; });
}

int loopDepthOf(const ir::Expr& expr) {
  int depth = 0;
  ir::forEachChild(expr,
                   [&](const ir::Expr* child) { depth = std::max(depth, loopDepthOf(*child)); });
  return depth + (ir::isLoop(expr) ? 1 : 0);
}

bool isStraightCode(const MonoFunction& function) {
  bool isStraight = true;
  forEachNode(*function.body.root, [&](const ir::Expr& expr) {
    isStraight &= !expr.is<ir::Call>() && !expr.is<ir::ValueCall>() && !ir::isLoop(expr);
  });
  return isStraight;
}

}  // namespace

void limitSize(MonoProgram& mono, MonoFunction& function) {
  if (hasTooManyLiveLocals(mono.program, function.body) ||
      loopDepthOf(*function.body.root) > kDeepestLoopNest) {
    function.isWorthOptimising = false;
  }
  function.size = ir::countNodes(*function.body.root);
  function.demandsInlining = function.isClosure && function.isWorthOptimising &&
                             function.size <= kLargestInlinedClosure && isStraightCode(function);
  for (MonoFunction* callee : mono.calleesOf(function)) {
    if (callee == &function || callee->calls.otherCalls != 1 || callee->isClosure) continue;
    callee->forbidsInlining =
        callee->size > kAlwaysInlined && function.size + callee->size > kLargestAfterInlining;
    if (!callee->forbidsInlining) function.size += callee->size;
  }
}

}  // namespace sprout::codegen
