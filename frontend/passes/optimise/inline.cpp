#include "frontend/passes/optimise/inline.h"

#include <optional>
#include <vector>

#include "frontend/ir/builder.h"
#include "frontend/ir/clone.h"
#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"
#include "frontend/ir/verify/verifier.h"
#include "frontend/passes/hoist.h"
#include "frontend/passes/normalise.h"
#include "frontend/passes/optimise/adapters.h"
#include "frontend/passes/optimise/simplify.h"
#include "frontend/passes/optimise/tails.h"
#include "frontend/passes/optimise/usage.h"

namespace sprout::ir {
namespace {

// Whether there was a Return.
bool returnToLabel(Expr& expr, LabelId label) {
  bool found = false;
  forEachChild(expr, [&](Expr* child) { found |= returnToLabel(*child, label); });
  const auto* exit = expr.as<Return>();
  if (exit != nullptr) expr.node = Break{label, exit->value};
  return found || exit != nullptr;
}

// One round. Every argument becomes a Let, and the simplifier removes those that it can.
class Inliner {
 public:
  Inliner(Program& program, Layouts& layouts, Body& body, const InlinePolicy& policy,
          bool offersAllCalls)
      : program_(program),
        layouts_(layouts),
        body_(body),
        policy_(policy),
        builder_(program, body),
        offersAllCalls_(offersAllCalls) {}

  // Whether anything was inlined.
  bool run() {
    visit(body_.root);
    return hasInlined_;
  }

 private:
  struct KnownClosure {
    Expr* let = nullptr;  // Null once its captures have locals of their own.
    Expr* value = nullptr;
  };

  void visit(Expr*& slot) {
    Expr& expr = *slot;
    if (expr.type == kNever && expr.is<Call>()) return;
    const bool repeats = isLoop(expr);
    const bool branches = expr.is<If>() || expr.is<Match>();
    loopDepth_ += repeats;
    forEachChild(expr, [&](Expr*& child) {
      if (!branches || !endsInPanic(*child)) visit(child);
    });
    loopDepth_ -= repeats;

    if (const auto* let = expr.as<Let>(); let && let->value->is<Closure>()) {
      if (!usage_) usage_.emplace(program_, body_);
      if (!(*usage_)[let->local].isChanged) closures_[let->local] = {&expr, let->value};
    } else if (const auto* call = expr.as<Call>()) {
      inlineCall(slot, *call);
    } else if (const auto* valueCall = expr.as<ValueCall>()) {
      inlineValueCall(slot, *valueCall);
    }
  }

  KnownClosure* closureIn(const Expr& expr) {
    const auto* read = expr.as<Read>();
    return read != nullptr && closures_.contains(read->local) ? &closures_[read->local] : nullptr;
  }

  void inlineCall(Expr*& slot, const Call& call, bool startsChain = false) {
    const bool takesClosure = std::ranges::any_of(call.arguments, [this](const Expr* argument) {
      return argument->is<Closure>() || closureIn(*argument) != nullptr;
    });
    const bool takesAdapter =
        !call.arguments.empty() && isAdapter(program_, layouts_, call.arguments.front()->type);
    const CallSite site{{call.function, call.typeArguments},
                        loopDepth_ != 0,
                        takesClosure || takesAdapter || startsChain};
    if (!offersAllCalls_ && !site.involvesClosure) return;
    if (program_.functions[call.function].kind == FunctionKind::Runtime) return;
    const Body* callee = policy_(site);
    if (callee == nullptr) return;
    if (takesClosure && makesPairs(*call.arguments.front())) {
      inlineCall(call.arguments.front(), *call.arguments.front()->as<Call>(), true);
    }
    slot = splice(*callee, {slot->span, slot->span}, {}, call.arguments);
  }

  // Once inlined, these fuse with the loop that takes their array.
  bool makesPairs(const Expr& expr) {
    const auto* call = expr.as<Call>();
    return call != nullptr && (call->function == program_.known(KnownFunction::Zip) ||
                               call->function == program_.known(KnownFunction::Enumerate));
  }

  void inlineValueCall(Expr*& slot, const ValueCall& call) {
    KnownClosure* known = closureIn(*call.callee);
    const Expr& value = known != nullptr ? *known->value : *call.callee;
    const auto* closure = value.as<Closure>();
    if (closure == nullptr) return;
    const Body* callee =
        policy_({{closure->function, closure->typeArguments}, loopDepth_ != 0, true});
    if (callee == nullptr) return;
    ExprList captures = closure->captures;
    if (known != nullptr) {
      if (known->let != nullptr) nameCaptures(*std::exchange(known->let, nullptr), captures);
      captures = builder_.list(captures);
      for (Expr*& capture : captures) capture = program_.arena.make(*capture);
    }
    slot = splice(*callee, {value.span, slot->span}, captures, call.arguments);
  }

  // The Block that this makes of the Let is merged into its parent by the simplifier.
  void nameCaptures(Expr& let, ExprList captures) {
    std::vector<Expr*> statements;
    for (Expr*& capture : captures) statements.push_back(hoist(builder_, capture));
    statements.push_back(program_.arena.make(let));
    let.node = Block{builder_.list(statements)};
  }

  Expr* splice(const Body& callee, InlinePlace place, ExprList captures, ExprList arguments) {
    hasInlined_ = true;
    const std::size_t firstLocal = body_.locals.size();
    Expr* root = cloneInto(program_, callee, {}, body_, place);
    builder_.span = place.site;
    if (const LabelId exit = builder_.label(); returnToLabel(*root, exit)) {
      root = builder_.labelled(exit, root);
    }

    std::vector<Expr*> statements;
    const auto set = [&](LocalId original, Expr* value) {
      const LocalId local(firstLocal + original.index);
      if (!value->is<Lend>()) body_.locals[local].storage = Storage::Owned;
      statements.push_back(builder_.let(local, value));
    };
    for (std::size_t i = 0; i < captures.size(); ++i) set(callee.captures[i], captures[i]);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (auto* lend = arguments[i]->as<Lend>()) {
        forEachIndex(*lend->place,
                     [&](Expr*& index) { statements.push_back(hoist(builder_, index)); });
      } else {
        set(callee.parameters[i], arguments[i]);
      }
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i]->is<Lend>()) set(callee.parameters[i], arguments[i]);
    }
    return builder_.block(statements, root);
  }

  Program& program_;
  Layouts& layouts_;
  Body& body_;
  const InlinePolicy& policy_;
  Builder builder_;
  std::optional<Usage> usage_;
  bool offersAllCalls_;
  HashMap<LocalId, KnownClosure> closures_;
  int loopDepth_ = 0;
  bool hasInlined_ = false;
};

std::size_t countTests(const Pattern& pattern) {
  std::size_t count = pattern.as<WildcardPattern>() == nullptr ? 1 : 0;
  forEachChild(pattern, [&](const Pattern* part) { count += countTests(*part); });
  return count;
}

bool makesClosure(const Expr& expr) {
  bool found = expr.is<Closure>();
  forEachChild(expr, [&](const Expr* child) { found = found || makesClosure(*child); });
  return found;
}

}  // namespace

std::size_t countNodes(const Expr& expr) {
  std::size_t count = 1;
  if (const auto* match = expr.as<Match>()) {
    for (const Arm& arm : match->arms) count += countTests(*arm.pattern);
  }
  forEachChild(expr, [&](const Expr* child) { count += countNodes(*child); });
  return count;
}

void inlineCalls(Program& program, Layouts& layouts, Body& body, const InlinePolicy& policy) {
  constexpr int kMostClosureRounds = 6;
  constexpr std::size_t kMostGrowth = 16;
  constexpr std::size_t kLocalsAlwaysAllowed = 500;
  Inliner(program, layouts, body, policy, true).run();
  simplifyLoosely(program, layouts, body);
  // A recursive callee brings its own calls along, so each round could multiply the body's size.
  const std::size_t mostLocals = kLocalsAlwaysAllowed + kMostGrowth * body.locals.size();
  for (int round = 0; round < kMostClosureRounds && makesClosure(*body.root); ++round) {
    if (body.locals.size() > mostLocals) break;
    if (splitAdapters(program, layouts, body)) simplifyLoosely(program, layouts, body);
    if (!Inliner(program, layouts, body, policy, false).run()) break;
    simplifyLoosely(program, layouts, body);
  }
  normalise(program, body);
  if (verifiesEachStep()) verify(program, body, Stage::Normal, "inlining");
}

}  // namespace sprout::ir
