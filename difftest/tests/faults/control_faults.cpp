// Ways for patterns, fields, loops and the order of evaluation to go wrong.

#include <algorithm>
#include <utility>
#include <vector>

#include "difftest/tests/faults/fault.h"
#include "frontend/ir/walk.h"

namespace sprout::faults {
namespace {

// The first two methods with one signature change places in a table.
void swapMethodSlots(Target& target) {
  auto* made = target.expr.as<ir::MakeDyn>();
  if (made == nullptr) return;
  const auto methods = target.program.arena.copy(made->methods);
  made->methods = methods;
  const auto signatureOf = [&](ir::FunctionId id) {
    const ir::Function& method = target.program.functions[id];
    std::vector<std::pair<ir::TypeId, bool>> parts{{method.result, false}};
    for (const auto [type, isLent] : method.parameters) parts.emplace_back(type, isLent);
    return parts;
  };
  for (auto first = methods.begin(); first != methods.end(); ++first) {
    const auto twin = std::ranges::find(first + 1, methods.end(), signatureOf(*first), signatureOf);
    if (twin != methods.end()) return std::iter_swap(first, twin);
  }
}

void evaluateRightOperandFirst(Target& target) {
  auto* sum = target.expr.as<ir::Binary>();
  if (sum != nullptr && sum->op == ir::BinaryOp::Add) std::swap(sum->left, sum->right);
}

// The value is unused, so the call looks dead.
void dropUnusedCalls(Target& target) {
  const auto* block = target.expr.as<ir::Block>();
  if (block == nullptr || target.isInLibrary()) return;
  for (ir::Expr*& statement : block->statements) {
    if (statement->is<ir::ValueCall>()) statement = target.builder.unit();
  }
}

constexpr Fault kControlFaults[] = {
    {"wrong-slot-in-method-table", Phase::Interpreter, swapMethodSlots},
    {"right-operand-first", Phase::Optimisation, evaluateRightOperandFirst},
    {"unused-closure-call-dropped", Phase::Optimisation, dropUnusedCalls},
};

}  // namespace

std::span<const Fault> controlFaults() { return kControlFaults; }

}  // namespace sprout::faults
