#include "codegen/passes/call_graph.h"

#include <algorithm>

#include "frontend/base/support/graph.h"
#include "frontend/ir/walk.h"

namespace sprout::codegen {
namespace {

// At least 1, and kOften if it is more or unknown.
std::uint32_t iterationsOf(const ir::Expr& loop) {
  const auto* counted = loop.as<ir::CountedLoop>();
  if (counted == nullptr || !counted->start->is<ir::Scalar>() || !counted->end->is<ir::Scalar>())
    return CallFacts::kOften;
  const std::uint64_t span =
      counted->end->as<ir::Scalar>()->bits - counted->start->as<ir::Scalar>()->bits;
  return std::min<std::uint64_t>(span, CallFacts::kOften - 1) + 1;
}

// Adds what one function does to the facts of its callees.
class CallCounter {
 public:
  CallCounter(MonoProgram& mono, MonoFunction& caller) : mono_(mono), caller_(caller) {}

  void visit(const ir::Expr& expr, std::uint32_t runs) {
    if (ir::isLoop(expr)) {
      caller_.calls.hasLoop = true;
      runs = std::min(runs * iterationsOf(expr), CallFacts::kOften);
      caller_.calls.loopsOften |= runs == CallFacts::kOften;
    } else if (const auto* closure = expr.as<ir::Closure>()) {
      countClosure(mono_.callee(*closure), expr.type);
    } else if (const auto* dynCall = expr.as<ir::DynCall>()) {
      for (MonoFunction* target : mono_.targetsOf(*dynCall)) count(*target, runs);
    } else if (const auto* call = expr.as<ir::Call>()) {
      if (MonoFunction* callee = mono_.callee(*call)) {
        count(*callee, runs);
      } else {
        for (MonoFunction* target : mono_.targetsOf(caller_, *call)) count(*target, runs);
      }
    }
    const bool branches = expr.is<ir::If>() || expr.is<ir::Match>();
    ir::forEachChild(expr, [&](const ir::Expr* child) {
      visit(*child, branches && endsProgram(*child) ? 1 : runs);
    });
  }

 private:
  void countClosure(MonoFunction& code, ir::TypeId type) {
    code.calls.runs = CallFacts::kOften;
    if (code.calls.otherCalls++ == 0) mono_.closures[type].push_back(&code);
  }

  void count(MonoFunction& callee, std::uint32_t runs) {
    callee.calls.runs = std::min(callee.calls.runs + runs, CallFacts::kOften);
    ++(&callee == &caller_ ? callee.calls.selfCalls : callee.calls.otherCalls);
  }

  MonoProgram& mono_;
  MonoFunction& caller_;
};

}  // namespace

bool endsProgram(const ir::Expr& expr) {
  const auto* block = expr.as<ir::Block>();
  if (block == nullptr)
    return expr.is<ir::Unreachable>() || (expr.is<ir::Call>() && expr.type == ir::kNever);
  if (block->result != nullptr) return endsProgram(*block->result);
  return !block->statements.empty() && endsProgram(*block->statements.back());
}

void analyseCalls(MonoProgram& mono) {
  mono.closures.clear();
  const std::vector<MonoFunction*> reachable = mono.reachable();
  std::vector<bool> isReachable(mono.functions.size());
  for (MonoFunction* function : reachable) {
    function->calls = {};
    isReachable[function->id.index] = true;
  }
  mono.functions[mono.entry].calls.runs = 1;
  const std::vector<Component> components = componentsOf(mono.callsOf(reachable));
  for (std::size_t i = components.size(); i-- > 0;) {
    for (const std::uint32_t node : components[i].nodes) {
      if (!isReachable[node]) continue;
      MonoFunction& function = mono.functions[ir::InstanceId(node)];
      if (components[i].isCyclic) function.calls.runs = CallFacts::kOften;
      CallCounter(mono, function).visit(*function.body.root, function.calls.runs);
    }
  }
}

void skipIfRarelyRun(MonoProgram& /*mono*/, MonoFunction& function) {
  function.isWorthOptimising = function.calls.loopsOften || function.calls.runsOften();
}

}  // namespace sprout::codegen
