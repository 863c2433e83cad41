#include "frontend/sema/analysis/call_effects.h"

#include <algorithm>
#include <utility>

#include "frontend/base/support/bit_set.h"
#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"

namespace sprout::sema {
namespace {

// In a set of tainted parameters: whether the function runs at all depends on tainted data.
constexpr ArgumentSet kUnderBranch = ArgumentSet{1} << 62;
constexpr ArgumentSet kEverything = ~ArgumentSet{0};

// The standard modules through which a value can get out of the program, or into a `Cell`.
constexpr std::string_view kModulesWithEffects[] = {"cell", "foreign", "fs",      "hint",
                                                    "io",   "moves",   "process", "trace"};

}  // namespace

std::optional<ir::ExprList> argumentsOfCall(const ir::Expr& expr) {
  if (const auto* call = expr.as<ir::Call>()) return call->arguments;
  if (const auto* call = expr.as<ir::IntrinsicCall>()) return call->arguments;
  if (const auto* call = expr.as<ir::ValueCall>()) return call->arguments;
  return std::nullopt;
}

bool callsPureLibrary(const ir::Program& program, const ir::Expr& call) {
  if (const auto* intrinsic = call.as<ir::IntrinsicCall>())
    return intrinsic->intrinsic != ir::Intrinsic::BlackBox;
  const auto* direct = call.as<ir::Call>();
  if (direct == nullptr) return false;
  const ir::Module& module = program.modules[program.functions[direct->function].module];
  return module.isStandard &&
         std::ranges::find(kModulesWithEffects, program.symbols.text(module.name)) ==
             std::end(kModulesWithEffects);
}

// Fills in the summary of one body. Taint only spreads, whatever the order of the statements.
class CallEffects::Scanner {
 public:
  Scanner(CallEffects& effects, const ir::Body& body, ArgumentSet tainted, Summary& summary)
      : effects_(effects),
        body_(body),
        summary_(summary),
        underBranch_((tainted & kUnderBranch) != 0) {
    for (std::size_t position = 0; position < body.parameters.size(); ++position) {
      if ((tainted & argumentBit(position)) == 0) continue;
      const ir::LocalId parameter = body.parameters[position];
      taint(parameter);
      if (body.locals[parameter].storage == ir::Storage::Lent) watched_.insert(parameter.index);
    }
  }

  void scan() {
    // A loop may carry taint backwards. A body that needs many rounds is taken to leak.
    constexpr int kMostRounds = 8;
    for (int round = 0; round < kMostRounds; ++round) {
      summary_.callees.clear();
      hasSpread_ = false;
      visit(*body_.root);
      if (!hasLoop_ || !hasSpread_) return;
    }
    summary_[Effect::Leak] = true;
  }

 private:
  // Returns whether the value is tainted.
  bool visit(const ir::Expr& expr) {
    if (const auto* read = expr.as<ir::Read>())
      return tainted_.contains(read->local.index) || tainted_.contains(rootOf(read->local).index);
    if (const auto* match = expr.as<ir::Match>()) return visitMatch(*match);
    if (const auto arguments = argumentsOfCall(expr)) return visitCall(expr, *arguments);
    if (const auto* block = expr.as<ir::Block>()) {
      for (const ir::Expr* statement : block->statements) visit(*statement);
      return block->result != nullptr && visit(*block->result);
    }
    if (const auto* choice = expr.as<ir::If>()) {
      branchOn(visit(*choice->condition));
      const bool isTainted = visit(*choice->then);
      return visit(*choice->otherwise) || isTainted;
    }
    if (const ir::Expr* loopBody = ir::loopParts(expr).body) {
      hasLoop_ = true;
      ir::forEachChild(
          expr, [&](const ir::Expr* child) { branchOn(visit(*child) && child != loopBody); });
      return false;
    }
    bool isTainted = false;
    ir::forEachChild(expr, [&](const ir::Expr* child) { isTainted = visit(*child) || isTainted; });
    if (const auto* let = expr.as<ir::Let>()) bind(let->local, *let->value, isTainted);
    if (const ir::Expr* place = ir::changedPlace(expr); place != nullptr && !expr.is<ir::Lend>())
      write(*place, isTainted);
    if (expr.is<ir::Break>()) branchOn(isTainted);
    return isTainted;
  }

  bool visitMatch(const ir::Match& match) {
    const bool isSubjectTainted = visit(*match.subject);
    branchOn(isSubjectTainted && match.arms.size() > 1);
    bool isTainted = false;
    for (const ir::Arm& arm : match.arms) {
      ir::forEachBinding(*arm.pattern,
                         [&](ir::LocalId local) { bind(local, *match.subject, isSubjectTainted); });
      if (arm.guard != nullptr) branchOn(visit(*arm.guard));
      isTainted = visit(*arm.body) || isTainted;
    }
    return isTainted;
  }

  bool visitCall(const ir::Expr& call, ir::ExprList arguments) {
    const auto* indirect = call.as<ir::ValueCall>();
    bool isTainted = indirect != nullptr && visit(*indirect->callee);
    Callee callee{};
    for (std::size_t position = 0; position < arguments.size(); ++position) {
      const bool isArgumentTainted = visit(*arguments[position]);
      isTainted = isTainted || isArgumentTainted;
      if (isArgumentTainted || arguments[position]->is<ir::Lend>())
        callee.tainted |= argumentBit(position);
    }
    if (!isTainted && !underBranch_) return false;
    if (underBranch_) callee.tainted |= kUnderBranch;
    for (const ir::Expr* argument : arguments) {
      const auto* lend = argument->as<ir::Lend>();
      if (lend == nullptr) continue;
      if (isWatched(*lend->place)) {
        callee.getsLoan = true;
      } else {
        write(*lend->place, true);
      }
    }
    effects_.addCall(call, callee, summary_);
    return true;
  }

  void bind(ir::LocalId local, const ir::Expr& value, bool isTainted) {
    if (const auto* lend = value.as<ir::Lend>()) roots_[local] = rootOf(ir::localOf(*lend->place));
    if (isTainted) taint(local);
  }

  void write(const ir::Expr& place, bool isTainted) {
    const ir::LocalId root = rootOf(ir::localOf(place));
    if (isWatched(place)) {
      summary_[Effect::Change] = true;
    } else if (isTainted || underBranch_) {
      if (body_.locals[root].storage == ir::Storage::Lent) summary_[Effect::Leak] = true;
      taint(root);
    }
  }

  void taint(ir::LocalId local) { hasSpread_ = tainted_.insert(local.index) || hasSpread_; }
  // An early exit makes all later code depend on the branch, so this is never undone.
  void branchOn(bool isTainted) {
    if (isTainted && !std::exchange(underBranch_, true)) hasSpread_ = true;
  }
  bool isWatched(const ir::Expr& place) const {
    return watched_.contains(rootOf(ir::localOf(place)).index);
  }
  ir::LocalId rootOf(ir::LocalId local) const {
    const auto found = roots_.find(local);
    return found != roots_.end() ? found->second : local;
  }

  CallEffects& effects_;
  const ir::Body& body_;
  Summary& summary_;
  BitSet watched_;  // The tainted `&mut` parameters.
  BitSet tainted_;
  HashMap<ir::LocalId, ir::LocalId> roots_;  // The variable that each `&mut` binding points into.
  bool underBranch_;
  bool hasLoop_ = false;
  bool hasSpread_ = false;
};

void CallEffects::addCall(const ir::Expr& call, Callee callee, Summary& summary) {
  const auto* direct = call.as<ir::Call>();
  if (callsPureLibrary(program_, call)) {
    if (callee.getsLoan) summary[Effect::Change] = true;
    if (direct != nullptr && program_.functions[direct->function].result == ir::kNever)
      summary[Effect::Assert] = true;
    const ir::ExprList arguments = *argumentsOfCall(call);
    for (std::size_t position = 0; position < arguments.size(); ++position) {
      const ir::Expr& argument = *arguments[position];
      if (const auto* closure = argument.as<ir::Closure>()) {
        summary.callees.push_back({closure->function, kEverything, false});
      } else if (program_.types.kind(argument.type) == ir::TypeKind::Function ||
                 (argument.is<ir::Lend>() && (callee.tainted & argumentBit(position)) == 0)) {
        summary[Effect::Leak] = true;
      }
    }
    return;
  }
  if (direct != nullptr) callee.function = direct->function;
  const ir::Function* function = callee.function ? &program_.functions[callee.function] : nullptr;
  if (function == nullptr || function->linkName || program_.modules[function->module].isStandard) {
    summary[Effect::Leak] = true;
  } else if (function->trait && direct != nullptr) {
    addImplementations(*direct, callee, summary);
  } else {
    summary.callees.push_back(callee);
  }
}

// In generic code or on a `dyn`, a trait's method may turn out to be that of any impl.
void CallEffects::addImplementations(const ir::Call& call, Callee callee, Summary& summary) {
  for (; indexedImpls_ < program_.impls.size(); ++indexedImpls_) {
    const ir::ImplId id(indexedImpls_);
    if (const ir::TraitId trait = program_.impls[id].trait) implsByTrait_[trait].push_back(id);
  }
  const ir::TraitId trait = program_.functions[call.function].trait;
  const auto members = program_.traits[trait].members;
  const std::size_t position = std::ranges::find(members, call.function) - members.begin();
  const ir::Type self = program_.types[call.typeArguments.front()];
  for (const ir::ImplId id : implsByTrait_[trait]) {
    const ir::Impl& impl = program_.impls[id];
    const ir::Type type = program_.types[impl.self];
    if (!ir::isAbstract(self.kind) && self.kind != ir::TypeKind::Dyn &&
        !ir::isAbstract(type.kind) && (self.kind != type.kind || self.index != type.index))
      continue;
    callee.function = impl.members[position] ? impl.members[position] : call.function;
    summary.callees.push_back(callee);
  }
}

CallEffects::Summary& CallEffects::summaryOf(ir::FunctionId function, ArgumentSet tainted) {
  if (const auto found = byFunction_.find({tainted, function}); found != byFunction_.end())
    return *found->second;
  Summary& summary = summaries_.emplace_back();
  byFunction_.emplace(std::pair(tainted, function), &summary);
  if (const ir::Body* body = bodyOf_(function)) {
    Scanner(*this, *body, tainted, summary).scan();
  } else {
    summary[Effect::Leak] = true;
  }
  return summary;
}

// A breadth-first search, which leaves its answer in the summaries that it holds for.
bool CallEffects::mayHave(Effect effect, const ir::Expr& call, ir::FunctionId closure,
                          ArgumentSet arguments) {
  Summary start;
  addCall(call, {closure, arguments, true}, start);
  std::vector<Summary*> queue = {&start};
  HashMap<Summary*, Summary*> callers;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    Summary* summary = queue[next];
    if ((*summary)[effect] == true) {
      for (; summary != &start; summary = callers[summary]) (*summary)[effect] = true;
      return true;
    }
    if ((*summary)[effect].has_value()) continue;
    for (const Callee& each : summary->callees) {
      if (effect == Effect::Change && !each.getsLoan) continue;
      Summary* called = &summaryOf(each.function, each.tainted);
      if (callers.emplace(called, summary).second) queue.push_back(called);
    }
  }
  for (Summary* summary : queue) (*summary)[effect] = false;
  return false;
}

}  // namespace sprout::sema
