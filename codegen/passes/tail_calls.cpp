#include "codegen/passes/tail_calls.h"

#include <algorithm>
#include <optional>

#include "frontend/ir/lenders.h"
#include "frontend/ir/places.h"

namespace sprout::codegen {
namespace {

class TailCallFinder {
 public:
  TailCallFinder(MonoProgram& mono, MonoFunction& function) : mono_(mono), function_(function) {}

  void examine(const ir::Expr& expr) {
    if (const auto* block = expr.as<ir::Block>()) {
      if (const ir::Expr* tail = tailOf(*block)) examine(*tail);
    } else if (const auto* choice = expr.as<ir::If>()) {
      examine(*choice->then);
      examine(*choice->otherwise);
    } else if (const auto* match = expr.as<ir::Match>()) {
      for (const ir::Arm& arm : match->arms) examine(*arm.body);
    } else if (const auto* labelled = expr.as<ir::Labelled>()) {
      resultLabels_.insert(labelled->label);
      examine(*labelled->body);
    } else if (const auto* construct = expr.as<ir::Construct>()) {
      if (mono_.layouts.of(expr.type).representation == ir::Representation::Boxed) {
        examineCell(*construct);
      }
    } else if (canBeJump(expr)) {
      function_.tailCalls.insert(&expr);
    }
  }

  void examineExit(const ir::Expr& expr) {
    if (const auto* exit = expr.as<ir::Return>()) examine(*exit->value);
    const auto* jump = expr.as<ir::Break>();
    if (jump != nullptr && resultLabels_.contains(jump->label)) examine(*jump->value);
  }

 private:
  void examineCell(const ir::Construct& cell) {
    for (std::size_t i = cell.fields.size(); i-- > 0;) {
      if (canBeJump(*cell.fields[i])) {
        function_.tailCalls.insert(cell.fields[i]);
        function_.buildsResultInLoop = true;
      }
      if (!isIndifferentToCalls(*cell.fields[i])) return;
    }
  }

  // Whether a call that is due before `expr` can neither change its value nor notice it.
  bool isIndifferentToCalls(const ir::Expr& expr) const {
    if (const auto* read = expr.as<ir::Read>()) return storageOf(read->local) != ir::Storage::Lent;
    if (const auto* construct = expr.as<ir::Construct>()) return construct->fields.empty();
    return expr.is<ir::Scalar>() || expr.is<ir::Text>();
  }

  // The arguments must outlast this iteration, and leave nothing to clean up.
  bool canBeJump(const ir::Expr& expr) {
    const auto* call = expr.as<ir::Call>();
    if (call == nullptr || mono_.callee(*call) != &function_) return false;
    if (function_.isShared() && !std::ranges::equal(call->typeArguments, function_.typeParameters))
      return false;
    for (std::size_t i = 0; i < call->arguments.size(); ++i) {
      const ir::Expr& argument = *call->arguments[i];
      const auto* lend = argument.as<ir::Lend>();
      if (lend == nullptr && !mono_.borrowsArgument(*call, i)) continue;
      if (!liesOutside(lend != nullptr ? *lend->place : argument)) return false;
    }
    return true;
  }

  bool liesOutside(const ir::Expr& operand) {
    const ir::LocalId local = ir::localOf(operand);
    if (!local) return false;
    if (!lenders_) lenders_.emplace(function_.body);
    bool isOutside = true;
    lenders_->forEachSource(
        local, [&](ir::LocalId source) { isOutside &= storageOf(source) != ir::Storage::Owned; });
    return isOutside;
  }

  ir::Storage storageOf(ir::LocalId local) const { return function_.body.locals[local].storage; }

  MonoProgram& mono_;
  MonoFunction& function_;
  HashSet<ir::LabelId> resultLabels_;
  std::optional<ir::Lenders> lenders_;
};

}  // namespace

const ir::Expr* tailOf(const ir::Block& block) {
  if (block.result != nullptr || block.statements.empty()) return block.result;
  return block.statements.back()->type == ir::kUnit ? block.statements.back() : nullptr;
}

void findTailCalls(MonoProgram& mono, MonoFunction& function) {
  TailCallFinder finder(mono, function);
  finder.examine(*function.body.root);
  forEachNode(*function.body.root, [&](const ir::Expr& expr) { finder.examineExit(expr); });
}

}  // namespace sprout::codegen
