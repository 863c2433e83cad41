#include "interp/prepare/scope_drops.h"

#include <vector>

#include "frontend/ir/builder.h"
#include "frontend/ir/walk.h"

namespace sprout::interp {
namespace {

using ir::Expr;
using ir::LocalId;

class ScopeDropper {
 public:
  ScopeDropper(ir::Program& program, ir::Body& body,
               const std::function<bool(ir::TypeId)>& needsDrop)
      : program_(program),
        body_(body),
        needsDrop_(needsDrop),
        builder_(program, body),
        uses_(body.locals.size()),
        labelDepths_(body.labelCount) {}

  void run() {
    findUsesAfterArms(*body_.root);
    for (const LocalId parameter : body_.parameters) enter(parameter);
    visitScope(body_.root, 0);
  }

 private:
  enum class Use : std::uint8_t { InsideArm, ArmHasEnded, AfterArm };

  void findUsesAfterArms(const Expr& expr) {
    if (const auto* read = expr.as<ir::Read>()) {
      if (uses_[read->local] == Use::ArmHasEnded) uses_[read->local] = Use::AfterArm;
    }
    forEachChild(expr, [&](const Expr* child) { findUsesAfterArms(*child); });
    if (const auto* match = expr.as<ir::Match>()) {
      for (const ir::Arm& arm : match->arms) {
        forEachBinding(*arm.pattern, [&](LocalId local) { uses_[local] = Use::ArmHasEnded; });
      }
    }
  }

  void enter(LocalId id) {
    const ir::Local& local = body_.locals[id];
    if (local.storage == ir::Storage::Owned && needsDrop_(local.type)) live_.push_back(id);
  }

  // Makes `value` drop the locals above `depth` once it has been computed.
  void dropAfter(Expr*& value, std::size_t depth) {
    if (live_.size() == depth) return;
    const LocalId result = builder_.temporary(value->type);
    const auto locals = program_.arena.copy(std::span(live_).subspan(depth));
    value =
        builder_.block({builder_.let(result, value), builder_.make(ir::kUnit, ir::Drop{locals})},
                       builder_.make(value->type, ir::Read{result, true}));
  }

  void visitScope(Expr*& expr, std::size_t depth) {
    if (auto* block = expr->as<ir::Block>()) {
      for (Expr*& statement : block->statements) visit(statement);
      if (block->result == nullptr) block->result = builder_.unit();
      visitScope(block->result, depth);
      return;
    }
    if (expr->is<ir::Let>()) {
      expr = builder_.block({expr}, builder_.unit());
      return visitScope(expr, depth);
    }
    visit(expr);
    dropAfter(expr, depth);
    live_.resize(depth);
  }

  void visitArm(ir::Arm& arm, std::vector<LocalId>& lasting) {
    if (arm.guard != nullptr) visitScope(arm.guard, live_.size());
    const std::size_t outer = live_.size();
    forEachBinding(*arm.pattern, [&](LocalId local) {
      if (uses_[local] == Use::AfterArm) enter(local);
    });
    const std::size_t depth = live_.size();
    lasting.insert(lasting.end(), live_.begin() + outer, live_.end());
    forEachBinding(*arm.pattern, [&](LocalId local) {
      if (uses_[local] != Use::AfterArm) enter(local);
    });
    visitScope(arm.body, depth);
    live_.resize(outer);
  }

  void visit(Expr*& expr) {
    if (const auto* take = expr->as<ir::Take>()) expr = take->place;
    if (expr->is<ir::Block>()) {
      visitScope(expr, live_.size());
    } else if (auto* match = expr->as<ir::Match>()) {
      visit(match->subject);
      std::vector<LocalId> lasting;
      for (ir::Arm& arm : match->arms) visitArm(arm, lasting);
      live_.insert(live_.end(), lasting.begin(), lasting.end());
    } else {
      if (const auto* label = expr->as<ir::Labelled>()) labelDepths_[label->label] = live_.size();
      forEachChild(*expr, [&](Expr*& child) { visitScope(child, live_.size()); });
      if (const auto* let = expr->as<ir::Let>()) enter(let->local);
      if (auto* exit = expr->as<ir::Return>()) dropAfter(exit->value, 0);
      if (auto* exit = expr->as<ir::Break>()) dropAfter(exit->value, labelDepths_[exit->label]);
    }
  }

  ir::Program& program_;
  ir::Body& body_;
  const std::function<bool(ir::TypeId)>& needsDrop_;
  ir::Builder builder_;
  IdVector<LocalId, Use> uses_;
  IdVector<ir::LabelId, std::size_t> labelDepths_;
  std::vector<LocalId> live_;  // The locals in scope that need a drop, outermost first.
};

}  // namespace

void dropAtScopeEnds(ir::Program& program, ir::Body& body,
                     const std::function<bool(ir::TypeId)>& needsDrop) {
  ScopeDropper(program, body, needsDrop).run();
}

}  // namespace sprout::interp
