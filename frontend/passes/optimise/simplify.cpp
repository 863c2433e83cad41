// Each round finds how locals are used, then rewrites in the order of evaluation. Statements gather
// on a stack, so nested Blocks merge and a Let can still be taken back into the statement after it.
// Between rounds the body has the meaning that lowering gives it, but need not be in normal form.

#include "frontend/passes/optimise/simplify.h"

#include <algorithm>

#include "frontend/base/support/overloaded.h"
#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"
#include "frontend/passes/hoist.h"
#include "frontend/passes/normalise.h"
#include "frontend/passes/optimise/cells.h"
#include "frontend/passes/optimise/folding.h"
#include "frontend/passes/optimise/tails.h"

namespace sprout::ir {
namespace {

class Simplifier {
 public:
  Simplifier(Program& program, Layouts& layouts, Body& body)
      : program_(program),
        layouts_(layouts),
        body_(body),
        builder_(program, body),
        usage_(program, body),
        folder_(program, layouts, body, usage_),
        replacements_(body.locals.size()) {}

  // Whether another round may find more.
  bool run() {
    enclose(body_.root);
    return folder_.madeProgress;
  }

 private:
  struct Statement {
    Expr* expr;
    std::uint32_t changesBefore;
  };

  // The search for the one use of a Let's local, among what the next statement evaluates first.
  struct Sinking {
    const Let& let;
    bool valueChangesLocals;
    bool valueIsPure;
    int budget = 32;
  };
  enum class Search : std::uint8_t { Found, Passed, Blocked };

  // Simplifies an expression in a place of its own, which no statement may enter or leave.
  void enclose(Expr*& slot) {
    if (!slot->is<Block>()) {
      slot = visit(slot);
      return;
    }
    const std::size_t outerBase = std::exchange(base_, statements_.size());
    Expr* result = open(slot);
    if (isJump(*result)) result->type = slot->type;
    if (isUnit(*result) && statements_.size() != base_ && mayBeResult(*statements_.back().expr)) {
      result = statements_.back().expr;
      statements_.pop_back();
    }
    if (const std::size_t count = statements_.size() - base_; count == 0) {
      slot = result;
    } else {
      Block& block = *slot->as<Block>();
      if (block.statements.size() != count) block.statements = program_.arena.list<Expr*>(count);
      for (std::size_t i = 0; i < count; ++i) block.statements[i] = statements_[base_ + i].expr;
      block.result = isUnit(*result) ? nullptr : result;
    }
    statements_.resize(std::exchange(base_, outerBase));
  }

  static bool mayBeResult(const Expr& statement) {
    return statement.type == kUnit && !statement.is<Let>();
  }

  Expr* visit(Expr* expr) {
    if (const auto* read = expr->as<Read>()) {
      const Expr* replacement = replacements_[read->local];
      return replacement != nullptr ? folder_.duplicate(*replacement) : expr;
    }
    const std::uint32_t changesBefore = changes_;
    forEachChild(*expr, [this](Expr*& child) { enclose(child); });
    if (changes_ == changesBefore) turnIntoUpdate(*expr);
    changes_ += changedPlace(*expr) != nullptr;
    return folder_.fold(expr);
  }

  // `x = x + y`, where `y` changes nothing, is `x += y`.
  static void turnIntoUpdate(Expr& expr) {
    const auto* assign = expr.as<Assign>();
    const auto* sum = assign != nullptr ? assign->value->as<Binary>() : nullptr;
    if (sum == nullptr || isComparison(sum->op) || !isPlace(*sum->left)) return;
    if (!FieldPath(*sum->left).isSamePlace(FieldPath(*assign->place))) return;
    expr = {kUnit, assign->value->span, Update{sum->op, assign->place, sum->right}};
  }

  // Puts the statements of an expression on the stack and gives what is left of it. If that is a
  // jump, its type means nothing.
  Expr* open(Expr* expr) {
    const std::uint32_t changesBefore = changes_;
    if (const auto* block = expr->as<Block>()) {
      for (Expr* statement : block->statements) {
        if (Expr* jump = emit(statement)) return jump;
      }
      if (block->result != nullptr) return open(block->result);
      openedAt_ = changes_;
      return builder_.unit();
    }
    expr = visit(expr);
    openedAt_ = changesBefore;
    sinkLetsInto(expr);
    if (Expr** first = firstOperand(*expr); first && (*first)->is<Block>()) {
      const TypeId type = (*first)->type;
      *first = spill(*first);
      (*first)->type = type;
    }
    return spill(expr);
  }

  // The operand whose statements may as well stand before the node.
  static Expr** firstOperand(Expr& expr) {
    if (Expr** value = storedValue(expr)) return value;
    if (auto* match = expr.as<Match>()) return &match->subject;
    if (auto* call = expr.as<Call>(); call && !call->arguments.empty())
      return call->arguments.data();
    return nullptr;
  }

  // The same for an expression that is already simplified.
  Expr* spill(Expr* expr) {
    const auto* block = expr->as<Block>();
    if (block == nullptr) return expr;
    for (Expr* statement : block->statements) {
      Expr* rest = spill(statement);
      if (isJump(*rest)) return rest;
      if (!isUnit(*rest)) push(rest);
    }
    return block->result != nullptr ? spill(block->result) : builder_.unit();
  }

  void push(Expr* statement) { statements_.push_back({statement, openedAt_}); }

  // Gives the jump with which the statement ends, if it does.
  Expr* emit(Expr* statement) {
    auto* let = statement->as<Let>();
    Expr* value = open(let != nullptr ? let->value : statement);
    if (isJump(*value)) return value;
    if (let != nullptr && (usage_[let->local].reads != 0 || value->is<Lend>())) {
      let->value = value;
      if (!propagate(let->local, value)) push(statement);
    } else if (Expr* effects = folder_.effectsOf(value)) {
      folder_.madeProgress |= let != nullptr;
      push(effects);
    }
    return nullptr;
  }

  // Arranges for the uses of a local to be replaced, if that is sound and pays.
  bool propagate(LocalId local, Expr* value) {
    const LocalUsage usage = usage_[local];
    if (const auto* lend = value->as<Lend>()) {
      value = lend->place;
      if (hasIndex(*value) || (usage.reads > 1 && entersCell(layouts_, *value))) return false;
    } else if (usage.isChanged) {
      return false;
    } else if (auto* construct = value->as<Construct>(); construct && !isConstant(*value)) {
      if (usage.projections != usage.reads || !split(*value, usage.reads)) return false;
    } else if (!isConstant(*value) && !mayReadLater(*value, local)) {
      return false;
    }
    if (const LocalId source = localOf(*value)) usage_[source].reads += usage.reads;
    replacements_[local] = value;
    folder_.madeProgress = true;
    return true;
  }

  // Gives each field a local. Where the value is matched as a whole after all, it is built there,
  // so only what needs no cell may be used more than once.
  bool split(Expr& value, std::uint32_t uses) {
    constexpr std::size_t kMostFields = 16;
    const ExprList fields = value.as<Construct>()->fields;
    if (fields.size() > kMostFields || isBoxed(layouts_, value.type) ||
        (uses > 1 && layouts_.of(value.type).representation != Representation::Record)) {
      return false;
    }
    for (Expr*& field : fields) {
      if (!isConstant(*field)) push(hoist(builder_, field));
    }
    return true;
  }

  // Whether reading the place at each use of `copy` is as good as reading it once, now.
  bool mayReadLater(const Expr& place, LocalId copy) {
    if (!isPlace(place) || hasIndex(place)) return false;
    const LocalId source = localOf(place);
    const LocalUsage usage = usage_[copy];
    // Normal form tells only changes of the same local apart, so an alias must stay clear of all.
    const Time until = isInnerAlias(source) ? usage.scopeEndsAt : usage.lastUsedAt;
    if (usage_.changesBetween(usage_.regionOf(place), usage.definedAt, until)) return false;

    const Local& root = body_.locals[source];
    const bool isRepeated = usage.reads > 1 || usage.isUsedInLoop;
    const bool isIndirect = root.storage == Storage::Lent || entersCell(layouts_, place);
    if (isRepeated && isIndirect && isScalar(program_.types.kind(place.type))) return false;
    return place.is<Read>() || root.storage != Storage::Owned || layouts_.of(root.type).isTrivial ||
           usage_.mayKeepAlive(source, copy);
  }

  bool isInnerAlias(LocalId local) { return usage_[local].region.root != local; }

  // Moves the values of the Lets just before an expression to their only uses inside it.
  void sinkLetsInto(Expr*& expr) {
    while (statements_.size() != base_) {
      const Statement previous = statements_.back();
      auto* let = previous.expr->as<Let>();
      if (let == nullptr) return;
      Sinking sinking{*let, previous.changesBefore != openedAt_, isSmallAndPure(*let->value)};
      if (let->value->is<Lend>()) {
        if (!sinkLend(*let, *expr)) return;
      } else if (!maySink(*let, *expr) || sink(sinking, expr) != Search::Found) {
        Expr* spread = folder_.spread(*let, *expr);
        if (spread == nullptr) return;
        expr = spread;
      }
      statements_.pop_back();
      openedAt_ = previous.changesBefore;
      folder_.madeProgress = true;
    }
  }

  // `let n = &mut xs[i]; n += 1` is `xs[i] += 1`.
  bool sinkLend(const Let& let, Expr& user) {
    if (usage_[let.local].reads != 1 || storedValue(user) == nullptr) return false;
    Expr* place = changedPlace(user);
    const Expr* value = *storedValue(user);
    const Expr& lent = *let.value->as<Lend>()->place;
    bool keepsOrder = isConstant(*value) || (isPlace(*value) && !hasIndex(*value));
    forEachIndex(lent, [&](const Expr* index) { keepsOrder &= isSmallAndPure(*index); });
    if (!keepsOrder || localOf(*place) != let.local || hasIndex(*place)) return false;
    baseOf(*place) = lent;
    return true;
  }

  bool maySink(const Let& let, Expr& user) {
    const LocalUsage usage = usage_[let.local];
    if (usage.reads != 1 || usage.isChanged) return false;
    const LocalId source = localOf(*let.value);
    const std::uint32_t finalChanges = storedValue(user) != nullptr ? 1 : 0;
    return !source || !isInnerAlias(source) || changes_ - openedAt_ <= finalChanges;
  }

  Search sink(Sinking& sinking, Expr*& slot, bool mayFold = true) {
    Expr& expr = *slot;
    if (--sinking.budget < 0) return Search::Blocked;
    if (const auto* read = expr.as<Read>()) {
      if (read->local == sinking.let.local) {
        slot = sinking.let.value;
        return Search::Found;
      }
      return sinking.valueChangesLocals && mayChange(read->local) ? Search::Blocked
                                                                  : Search::Passed;
    }
    const Search search = sinkIntoOperands(sinking, expr);
    if (search == Search::Found && mayFold) slot = folder_.fold(slot);
    // An index may be good only because the value did not panic.
    const bool mayGoFirst = (isPureStep(program_.types, expr) && !expr.is<Index>()) ||
                            (sinking.valueIsPure && (expr.is<Binary>() || expr.is<Index>()));
    return search == Search::Passed && !mayGoFirst ? Search::Blocked : search;
  }

  Search sinkIntoOperands(Sinking& sinking, Expr& expr) {
    Search search = Search::Passed;
    const auto tryNext = [&](Expr*& operand) {
      if (search == Search::Passed) search = sink(sinking, operand, !expr.is<Block>());
    };
    // Only what is evaluated exactly once, and before anything else that the node does, will serve.
    const Overloaded tryOperands{
        [&](If& choice) { tryNext(choice.condition); },
        [&](Match& match) { tryNext(match.subject); },
        [&](OneOf<Block, Let, Labelled, Break, Return> auto& /*node*/) {
          forEachChild(expr, tryNext);
        },
        [&](LoopNode auto& loop) { forEachBound(loop, tryNext); },
        [&](StoreNode auto& store) { tryNext(store.value); },
        [](ReachNode auto& /*node*/) {},
        [&](OperationNode auto& /*node*/) {
          forEachChild(expr, [&](Expr*& operand) {
            // A Lend is reached after all the arguments.
            auto* lend = operand->as<Lend>();
            lend != nullptr ? forEachIndex(*lend->place, tryNext) : tryNext(operand);
          });
        },
    };
    std::visit(tryOperands, expr.node);
    return search;
  }

  bool isSmallAndPure(const Expr& expr, int levels = 4) const {
    bool isPure = levels != 0 && isPureStep(program_.types, expr);
    forEachChild(expr,
                 [&](const Expr* child) { isPure = isPure && isSmallAndPure(*child, levels - 1); });
    return isPure;
  }

  bool mayChange(LocalId local) {
    return usage_[local].isChanged || body_.locals[local].storage == Storage::Lent;
  }

  Program& program_;
  Layouts& layouts_;
  Body& body_;
  Builder builder_;
  Usage usage_;
  Folder folder_;
  IdVector<LocalId, const Expr*> replacements_;
  std::vector<Statement> statements_;
  std::size_t base_ = 0;        // Where the statements of the current Block start.
  std::uint32_t changes_ = 0;   // How many nodes that change a local have been visited.
  std::uint32_t openedAt_ = 0;  // That count before the current statement.
};

}  // namespace

void simplifyLoosely(Program& program, Layouts& layouts, Body& body) {
  constexpr int kMostRounds = 6;
  for (int round = 0; round < kMostRounds && Simplifier(program, layouts, body).run(); ++round) {
  }
}

void simplify(Program& program, Layouts& layouts, Body& body) {
  simplifyLoosely(program, layouts, body);
  normalise(program, body);
}

}  // namespace sprout::ir
