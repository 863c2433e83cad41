// Each local that may hold a value with an `on_drop` gets a flag that says whether it does. A move
// clears the flag and leaves zero bytes, and wherever the local's scope is left, the value is
// destroyed if the flag is set. The optimiser removes the flags whose state is plain.
#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "frontend/ir/queries.h"
#include "frontend/ir/walk.h"
#include "frontend/sema/analysis/late_assignment.h"
#include "frontend/sema/moves/destroy.h"
#include "frontend/sema/moves/move_checker.h"
#include "frontend/sema/moves/unbound_parts.h"

namespace sprout::sema {
namespace {

using ir::Expr;
using ir::LocalId;
using Statements = std::vector<Expr*>;

bool holdsJump(const Expr& expr) {
  bool found = expr.is<ir::Break>() || expr.is<ir::Return>();
  ir::forEachChild(expr, [&](const Expr* child) { found = found || holdsJump(*child); });
  return found;
}

class DestroyWriter {
 public:
  DestroyWriter(ir::Program& program, ir::Body& body, ir::Generics scope)
      : program_(program), body_(body), scope_(scope), build_(program, body, body.root->span) {}

  void run() {
    Statements statements;
    for (const LocalId parameter : body_.parameters) own(parameter, statements);
    body_.root = closeScope(0, statements, scoped(body_.root));
  }

 private:
  struct Owner {
    LocalId local;
    bool isTemporary;
  };

  bool needsDestroy(ir::TypeId type) {
    return program_.moveOnly.of(type, scope_) == ir::Copying::MoveOnlyWithDrop;
  }
  bool isOwner(LocalId local) {
    return body_.locals[local].storage == ir::Storage::Owned &&
           needsDestroy(body_.locals[local].type);
  }
  Expr* setFlag(LocalId local, bool holds) {
    return build_.assign(build_.read(flags_.at(local)), build_.boolean(holds));
  }

  Expr* replace(Expr* place, Expr* value) {
    const ir::TypeList type = program_.types.list({&place->type, 1});
    return build_.make(place->type, ir::IntrinsicCall{ir::Intrinsic::Replace, type,
                                                      build_.list({build_.lend(place), value})});
  }
  Expr* moveOut(LocalId local) {
    return build_.block({setFlag(local, false)},
                        replace(build_.read(local), build_.vacant(body_.locals[local].type)));
  }
  Expr* destroyIfHeld(LocalId local) {
    return build_.branch(build_.read(flags_.at(local)), destroy(program_, build_, moveOut(local)));
  }

  LocalId hold(Expr* value, Statements& out) {
    const LocalId local = build_.temporary(value->type);
    out.push_back(build_.let(local, value));
    return local;
  }

  // A variable that has just been declared.
  void own(LocalId local, Statements& out, bool hasValue = true) {
    if (!isOwner(local)) return;
    flags_[local] = hold(build_.boolean(hasValue), out);
    owners_.push_back({local, false});
  }

  // A temporary lives to the end of its statement, and so is declared at the start of that.
  Expr* setTemporary(LocalId local, Expr* value) {
    declarations_.push_back(build_.let(local, build_.vacant(value->type)));
    flags_[local] = hold(build_.boolean(false), declarations_);
    owners_.push_back({local, true});
    return build_.block({build_.assign(build_.read(local), value), setFlag(local, true)});
  }

  void destroyFrom(std::size_t mark, Statements& out) {
    for (std::size_t index = owners_.size(); index-- > mark;)
      out.push_back(destroyIfHeld(owners_[index].local));
  }

  Expr* closeScope(std::size_t mark, Statements& statements, Expr* result) {
    if (owners_.size() > mark) {
      result = build_.read(hold(result, statements));
      destroyFrom(mark, statements);
      owners_.resize(mark);
    }
    return build_.block(statements, result);
  }

  // For an expression whose temporaries end with it: a branch, a guard, the body of a loop.
  Expr* scoped(Expr* expr) {
    const std::size_t mark = owners_.size();
    Statements outer = std::exchange(declarations_, {});
    Expr* result = rewrite(expr);
    Statements statements = std::exchange(declarations_, std::move(outer));
    return closeScope(mark, statements, result);
  }

  // Takes out the owners from `mark` on that are, or are not, temporaries, and destroys them.
  void end(std::size_t mark, bool temporaries, Statements& out) {
    for (std::size_t index = owners_.size(); index-- > mark;) {
      if (owners_[index].isTemporary != temporaries) continue;
      out.push_back(destroyIfHeld(owners_[index].local));
      owners_.erase(owners_.begin() + index);
    }
  }

  void rewriteStatement(Expr* statement, Statements& out) {
    build_.span = statement->span;
    const auto* match = statement->as<ir::Match>();
    if (auto* let = statement->as<ir::Let>()) {
      let->value = rewrite(let->value);
      const bool isTemporary = !body_.locals[let->local].name && isOwner(let->local);
      out.push_back(isTemporary ? setTemporary(let->local, let->value) : statement);
      if (!isTemporary) own(let->local, out, !isWithoutValue(*let));
    } else if (match != nullptr && match->declares) {
      out.push_back(rewrite(statement));
      ir::forEachBinding(*match->arms.front().pattern, [&](LocalId local) { own(local, out); });
    } else {
      Expr* value = rewrite(statement);
      out.push_back(needsDestroy(value->type) ? destroy(program_, build_, value) : value);
    }
  }

  Expr* rewrite(Expr* expr) {
    return std::visit([&](auto& node) { return rewrite(node, expr); }, expr->node);
  }

  Expr* rewrite(ir::Block& node, Expr* /*expr*/) {
    const std::size_t mark = owners_.size();
    Statements statements;
    for (Expr* statement : node.statements) {
      if (!node.isWritten) {
        rewriteStatement(statement, statements);
        continue;
      }
      const std::size_t start = owners_.size();
      Statements outer = std::exchange(declarations_, {});
      Statements own;
      rewriteStatement(statement, own);
      end(start, true, own);
      std::ranges::copy(std::exchange(declarations_, std::move(outer)),
                        std::back_inserter(statements));
      std::ranges::copy(own, std::back_inserter(statements));
    }
    Expr* result = build_.read(
        hold(node.result != nullptr ? rewrite(node.result) : build_.unit(), statements));
    end(mark, false, statements);
    return build_.block(statements, result);
  }

  // An operand that is only inspected is not moved. If it is not a place, it becomes a temporary.
  void look(Expr*& expr) {
    if (auto* field = expr->as<ir::Field>()) {
      look(field->base);
    } else if (auto* index = expr->as<ir::Index>()) {
      look(index->base);
      index->index = rewrite(index->index);
    } else if (auto* lend = expr->as<ir::Lend>()) {
      look(lend->place);
    } else if (!expr->is<ir::Read>()) {
      expr = rewrite(expr);
      if (!needsDestroy(expr->type)) return;
      const LocalId temporary = build_.temporary(expr->type);
      expr = build_.block({setTemporary(temporary, expr)}, build_.read(temporary));
    }
  }

  Expr* looked(Expr* expr) {
    look(expr);
    return expr;
  }

  // An operand belongs to a temporary for as long as a later one may leave early.
  Expr* rewriteOperands(Expr* expr, ir::ExprList operands, bool looksAtFirst = false) {
    const auto reversed = std::views::reverse(operands);
    const auto lastJump = std::ranges::find_if(reversed, [](const Expr* operand) {
                            return holdsJump(*operand);
                          }).base();
    Statements releases;
    for (auto operand = operands.begin(); operand != operands.end(); ++operand) {
      if (looksAtFirst && operand == operands.begin()) {
        look(*operand);
        continue;
      }
      *operand = rewrite(*operand);
      if (operand + 1 >= lastJump || (*operand)->is<ir::Lend>() || !needsDestroy((*operand)->type))
        continue;
      const LocalId temporary = build_.temporary((*operand)->type);
      *operand = build_.block({setTemporary(temporary, *operand)}, build_.read(temporary));
      releases.push_back(setFlag(temporary, false));
    }
    if (releases.empty()) return expr;
    Statements statements;
    const LocalId result = hold(expr, statements);
    std::ranges::copy(releases, std::back_inserter(statements));
    return build_.block(statements, build_.read(result));
  }

  template <class Node>
    requires ir::OperationNode<Node> || ir::ReachNode<Node> || ir::StoreNode<Node> ||
             ir::OneOf<Node, ir::Let>
  Expr* rewrite(Node& /*node*/, Expr* expr) {
    ir::forEachChild(*expr, [&](Expr*& child) { child = rewrite(child); });
    return expr;
  }
  Expr* rewrite(ir::Read& node, Expr* expr) {
    return isOwner(node.local) ? moveOut(node.local) : expr;
  }
  Expr* rewrite(ir::Field& /*node*/, Expr* expr) { return looked(expr); }
  Expr* rewrite(ir::Index& /*node*/, Expr* expr) { return looked(expr); }
  Expr* rewrite(ir::Lend& node, Expr* expr) {
    look(node.place);
    return expr;
  }
  Expr* rewrite(ir::Construct& node, Expr* expr) { return rewriteOperands(expr, node.fields); }
  Expr* rewrite(ir::ArrayLiteral& node, Expr* expr) { return rewriteOperands(expr, node.elements); }
  Expr* rewrite(ir::Call& node, Expr* expr) {
    return rewriteOperands(expr, node.arguments, program_.functions[node.function].keepsReceiver);
  }
  Expr* rewrite(ir::IntrinsicCall& node, Expr* expr) {
    return rewriteOperands(expr, node.arguments, node.intrinsic == ir::Intrinsic::Length);
  }
  Expr* rewrite(ir::ValueCall& node, Expr* expr) {
    node.callee = rewrite(node.callee);
    return rewriteOperands(expr, node.arguments);
  }

  Expr* rewrite(ir::Assign& node, Expr* expr) {
    node.value = rewrite(node.value);
    if (!needsDestroy(node.value->type)) {
      look(node.place);
      return expr;
    }
    const LocalId value = build_.temporary(node.value->type);
    Statements statements = {setTemporary(value, node.value)};
    look(node.place);
    if (const auto* whole = node.place->as<ir::Read>(); whole != nullptr && isOwner(whole->local)) {
      statements.insert(statements.end(),
                        {destroyIfHeld(whole->local), build_.assign(node.place, moveOut(value)),
                         setFlag(whole->local, true)});
    } else {
      statements.push_back(destroy(program_, build_, replace(node.place, moveOut(value))));
    }
    return build_.block(statements);
  }

  Expr* rewrite(ir::If& /*node*/, Expr* expr) {
    ir::forEachChild(*expr, [&](Expr*& child) { child = scoped(child); });
    return expr;
  }
  template <ir::LoopNode Node>
  Expr* rewrite(Node& node, Expr* expr) {
    ir::forEachBound(node, [this](Expr*& bound) { bound = rewrite(bound); });
    node.body = scoped(node.body);
    return expr;
  }

  // Returns a local that numbers the way in which the pattern has matched; unset if that can only
  // be the first.
  LocalId countGuardRuns(ir::Arm& arm) {
    if (arm.guard == nullptr || !hasAlternatives(*arm.pattern)) return {};
    const LocalId way = hold(build_.integer(-1), declarations_);
    arm.guard = build_.block({countOneMore(build_, way)}, arm.guard);
    return way;
  }

  Expr* rewrite(ir::Match& node, Expr* expr) {
    LocalId whole;
    if (consumesSubject(body_, *node.subject) && needsDestroy(node.subject->type)) {
      whole = build_.temporary(node.subject->type);
      node.subject = build_.block({setTemporary(whole, rewrite(node.subject))}, build_.read(whole));
    } else if (consumesSubject(body_, *node.subject)) {
      node.subject = rewrite(node.subject);
    } else {
      look(node.subject);
    }
    for (ir::Arm& arm : node.arms) {
      if (arm.guard != nullptr) arm.guard = scoped(arm.guard);
      const LocalId way = whole ? countGuardRuns(arm) : LocalId();
      const std::size_t mark = owners_.size();
      Statements statements;
      if (whole) {
        const LocalId taken = hold(moveOut(whole), statements);
        statements.push_back(
            destroyUnboundParts(program_, build_, *arm.pattern, taken, way,
                                [&](ir::TypeId type) { return needsDestroy(type); }));
      }
      if (!node.declares)
        ir::forEachBinding(*arm.pattern, [&](LocalId local) { own(local, statements); });
      arm.body = closeScope(mark, statements, scoped(arm.body));
    }
    return expr;
  }

  Expr* rewrite(ir::Labelled& node, Expr* expr) {
    marks_[node.label] = owners_.size();
    node.body = scoped(node.body);
    return expr;
  }

  Expr* jump(Expr*& value, std::size_t mark, Expr* expr) {
    Statements statements;
    value = build_.read(hold(rewrite(value), statements));
    destroyFrom(mark, statements);
    return build_.block(statements, expr);
  }
  Expr* rewrite(ir::Break& node, Expr* expr) {
    return jump(node.value, marks_.at(node.label), expr);
  }
  Expr* rewrite(ir::Return& node, Expr* expr) { return jump(node.value, 0, expr); }

  ir::Program& program_;
  ir::Body& body_;
  ir::Generics scope_;
  ir::Builder build_;

  std::vector<Owner> owners_;  // Those in scope, oldest first.
  HashMap<LocalId, LocalId> flags_;
  HashMap<ir::LabelId, std::size_t> marks_;
  Statements declarations_;  // Of the current statement's temporaries.
};

}  // namespace

void addDestroyCalls(ir::Program& program, ir::Body& body, ir::Generics scope) {
  DestroyWriter(program, body, scope).run();
}

}  // namespace sprout::sema
