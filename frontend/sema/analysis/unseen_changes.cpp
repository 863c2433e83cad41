#include "frontend/sema/analysis/unseen_changes.h"

#include <algorithm>
#include <vector>

#include "frontend/ir/queries.h"
#include "frontend/ir/walk.h"

namespace sprout::sema {
namespace {

// One walk in the order of evaluation. A change counts as seen if any read of its local comes later
// in the text, or earlier in a loop that the local outlives: so there are no false alarms.
class ChangeTracker {
 public:
  ChangeTracker(ir::Program& program, const ir::Body& body)
      : program_(program), body_(body), states_(body.locals.size()) {}

  void visit(const ir::Expr& expr, bool isDiscarded = false) {
    if (const auto* read = expr.as<ir::Read>()) {
      states_[read->local].lastRead = ++clock_;
      states_[read->local].unseen = {};
    } else if (const auto* assign = expr.as<ir::Assign>()) {
      visit(*assign->value);
      change(*assign->place, expr.span);
    } else if (const auto* update = expr.as<ir::Update>()) {
      visit(*update->value);
      change(*update->place, expr.span);
    } else if (const auto* block = expr.as<ir::Block>()) {
      for (const ir::Expr* statement : block->statements) visit(*statement, true);
      if (block->result != nullptr) visit(*block->result, isDiscarded);
    } else if (ir::isLoop(expr)) {
      loopStarts_.push_back(++clock_);
      visitChildren(expr);
      loopStarts_.pop_back();
    } else if (const ir::Expr* lend = changedBy(expr, isDiscarded)) {
      ir::forEachChild(expr, [&](const ir::Expr* child) {
        if (child != lend) visit(*child);
      });
      change(*lend->as<ir::Lend>()->place, expr.span);
    } else {
      visitChildren(expr);
    }
  }

  void report(Diagnostics& diagnostics) const {
    for (const ir::LocalId id : body_.locals.ids()) {
      const ir::Local& local = body_.locals[id];
      if (!states_[id].unseen || !local.name || local.storage != ir::Storage::Owned) continue;
      const std::string_view name = program_.symbols.text(local.name);
      if (name.starts_with('_')) continue;
      Diagnostic& warning = diagnostics.report(Diag::UnseenChange, states_[id].unseen,
                                               "this change to `{}` is never read", name);
      warning.label(local.span, "`{}` holds a value of its own, not a reference", name);
      if (name == "self") {
        warning.help("to change the caller's value, take `&mut self`");
      } else if (std::ranges::find(body_.parameters, id) != body_.parameters.end()) {
        warning.help("to change the caller's value, declare it as `{}: &mut {}`", name,
                     ir::typeName(program_, local.type));
      } else {
        warning.help(
            "to change an original, bind it with `for … in &mut`, `match &mut` or "
            "`let {} = &mut …`",
            name);
      }
    }
  }

 private:
  struct State {
    std::size_t loopDepth = 0;  // Where it is declared.
    std::size_t lastRead = 0;
    Span unseen;  // The first change since then.
  };

  void visitChildren(const ir::Expr& expr) {
    const auto declare = [&](ir::LocalId local) { states_[local].loopDepth = loopStarts_.size(); };
    if (const auto* let = expr.as<ir::Let>()) {
      declare(let->local);
    } else if (const auto* match = expr.as<ir::Match>()) {
      for (const ir::Arm& arm : match->arms) ir::forEachBinding(*arm.pattern, declare);
    }
    ir::forEachChild(expr, [&](const ir::Expr* child) { visit(*child); });
  }

  // The Lend of a call that does nothing but change it. A program's own function may also print
  // what it is lent, and a second Lend may receive it.
  const ir::Expr* changedBy(const ir::Expr& expr, bool isDiscarded) const {
    if (!isDiscarded && expr.type != ir::kUnit) return nullptr;
    ir::ExprList arguments;
    if (const auto* intrinsic = expr.as<ir::IntrinsicCall>()) {
      arguments = intrinsic->arguments;
    } else if (const auto* call = expr.as<ir::Call>()) {
      if (!program_.modules[program_.functions[call->function].module].isStandard) return nullptr;
      arguments = call->arguments;
    }
    const auto isLend = [](const ir::Expr* argument) { return argument->is<ir::Lend>(); };
    if (std::ranges::count_if(arguments, isLend) != 1) return nullptr;
    return *std::ranges::find_if(arguments, isLend);
  }

  void change(const ir::Expr& place, Span span) {
    if (const auto* field = place.as<ir::Field>()) {
      change(*field->base, span);
    } else if (const auto* index = place.as<ir::Index>()) {
      visit(*index->index);
      change(*index->base, span);
    } else if (const auto* read = place.as<ir::Read>()) {
      State& state = states_[read->local];
      const bool isReadNextTime =
          state.loopDepth < loopStarts_.size() && state.lastRead > loopStarts_[state.loopDepth];
      if (!isReadNextTime && !state.unseen) state.unseen = span;
    }
  }

  ir::Program& program_;
  const ir::Body& body_;
  IdVector<ir::LocalId, State> states_;
  std::vector<std::size_t> loopStarts_;
  std::size_t clock_ = 0;
};

}  // namespace

void warnOfUnseenChanges(ir::Program& program, const ir::Body& body, Diagnostics& diagnostics) {
  ChangeTracker tracker(program, body);
  tracker.visit(*body.root);
  tracker.report(diagnostics);
}

}  // namespace sprout::sema
