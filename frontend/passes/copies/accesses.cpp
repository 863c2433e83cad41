#include "frontend/passes/copies/accesses.h"

#include <algorithm>
#include <array>

#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"
#include "frontend/ir/same_place.h"

namespace sprout::ir {
namespace {

bool endsInJump(const Expr& expr) {
  const auto* block = expr.as<Block>();
  if (block == nullptr) return expr.is<Break>() || expr.is<Return>() || expr.is<Unreachable>();
  return (block->result != nullptr && endsInJump(*block->result)) ||
         (!block->statements.empty() && endsInJump(*block->statements.back()));
}

const Expr& withoutLend(const Expr& expr) {
  const auto* lend = expr.as<Lend>();
  return lend != nullptr ? *lend->place : expr;
}

}  // namespace

std::string_view standardCallee(const Program& program, const Call& call) {
  const Function& callee = program.functions[call.function];
  return callee.panicsAtCaller ? program.symbols.text(callee.name) : std::string_view();
}

Accesses::Accesses(const Program& program, const Body& body)
    : program_(program), body_(body), locals_(body.locals.size()) {
  visit(*body.root, nullptr, 0);
}

const Access* Accesses::find(const Expr& expr) const {
  const auto found = byExpr_.find(&expr);
  return found != byExpr_.end() ? &of(found->second.first)[found->second.second] : nullptr;
}

void Accesses::visit(const Expr& expr, const Expr* user, std::size_t position) {
  if (record(expr, user, position, false)) return;
  if (const auto* match = expr.as<Match>()) return visitMatch(expr, *match);
  if (const auto* choice = expr.as<If>()) {
    visit(*choice->condition, &expr, 0);
    return visitBranches(std::array<const Expr*, 2>{choice->then, choice->otherwise});
  }
  const auto* let = expr.as<Let>();
  if (let != nullptr) locals_[let->local] = {.source = let->value, .isWhole = true};
  // The uses of such a binding are recorded in place of the loan.
  if (let != nullptr && let->value->is<Lend>()) return;
  const Expr* outerLoop = std::exchange(loop_, isLoop(expr) ? &expr : loop_);
  visitOperands(expr);
  loop_ = outerLoop;
  noteStore(expr);
}

void Accesses::visitOperands(const Expr& expr) {
  // Places are changed only after all the other operands have been evaluated.
  for (const bool wantsChanges : {false, true}) {
    std::size_t position = 0;
    forEachChild(expr, [&](const Expr* child) {
      const bool isChange = child->is<Lend>() || (child == changedPlace(expr) && !expr.is<Take>());
      if (isChange && wantsChanges) record(withoutLend(*child), &expr, position, true);
      if (!isChange && !wantsChanges)
        visit(child->is<Take>() ? *changedPlace(*child) : *child, &expr, position);
      ++position;
    });
  }
}

void Accesses::visitMatch(const Expr& expr, const Match& match) {
  if (!match.subject->is<Lend>() || !record(withoutLend(*match.subject), &expr, 0, true))
    visit(*match.subject, &expr, 0);
  std::vector<const Expr*> bodies;
  for (const Arm& arm : match.arms) {
    forEachBinding(*arm.pattern, [&](LocalId local) { locals_[local].source = match.subject; });
    if (arm.guard != nullptr) visit(*arm.guard, &expr, 1);
    bodies.push_back(arm.body);
  }
  visitBranches(bodies);
}

void Accesses::visitBranches(std::span<const Expr* const> branches) {
  const std::uint32_t outer = branch_;
  const std::size_t first = branches_.size();
  branches_.resize(first + branches.size());
  for (std::size_t i = 0; i < branches.size(); ++i) {
    branch_ = first + i;
    visit(*branches[i], nullptr, 0);
    branches_[first + i] = {.outer = outer, .end = time_, .endsInJump = endsInJump(*branches[i])};
  }
  for (std::size_t i = 0; i < branches.size(); ++i) branches_[first + i].endOfLastSibling = time_;
  branch_ = outer;
}

bool Accesses::record(const Expr& expr, const Expr* user, std::size_t position, bool isChange) {
  const std::optional<AccessPath> path = pathOf(expr);
  if (!path) return false;
  const Expr* place = expr.is<Call>() ? expr.as<Call>()->arguments.front() : &expr;
  if (expr.is<Call>() && expr.as<Call>()->arguments.size() > 1)
    visit(*expr.as<Call>()->arguments[1], &expr, 1);
  forEachIndex(*place, [&](const Expr* index) {
    const Call* lookup = index->is<Call>() ? lookupIn(*index) : nullptr;
    visit(lookup != nullptr ? *lookup->arguments[1] : *index, place, 1);
  });
  std::vector<Access>& accesses = locals_[path->root].accesses;
  byExpr_[&expr] = {path->root, accesses.size()};
  accesses.push_back({&expr, user, position, isChange, ++time_, branch_, loop_});
  return true;
}

void Accesses::noteStore(const Expr& expr) {
  std::optional<AccessPath> path;
  const Expr* value = nullptr;
  if (const auto* assign = expr.as<Assign>()) {
    path = pathOf(*assign->place);
    value = assign->value;
  } else if (const auto* call = expr.as<Call>(); call != nullptr && call->arguments.size() > 1) {
    const std::string_view name = standardCallee(program_, *call);
    const bool stores = call->function == program_.known(KnownFunction::MapInsert) ||
                        name == "set" || name == "replace";
    if (stores) path = pathOfCall(*call, 1);
    value = call->arguments.back();
  }
  if (path && !isScalar(program_.types.kind(value->type)))
    stores_.push_back({*path, &expr, value, time_, loop_});
}

const Expr* Accesses::valueOfTemporary(LocalId local) const {
  return !body_.locals[local].name && locals_[local].isWhole ? sourceOf(local) : nullptr;
}

// The search of a map that gives this position, or null.
const Call* Accesses::lookupIn(const Expr& expr) const {
  const Expr* value = expr.is<Read>() ? valueOfTemporary(localOf(expr)) : &expr;
  const Call* call = value != nullptr ? value->as<Call>() : nullptr;
  return call != nullptr && call->function == program_.known(KnownFunction::MapFind) ? call
                                                                                     : nullptr;
}

std::optional<AccessPath> Accesses::pathOf(const Expr& expr) const {
  using enum PathStep::Kind;
  if (const auto* read = expr.as<Read>()) {
    const LocalFacts& local = locals_[read->local];
    if (local.isWhole && local.source->is<Lend>()) return pathOf(withoutLend(*local.source));
    return AccessPath{read->local};
  }
  if (const auto* field = expr.as<ir::Field>()) {
    const auto* entry = field->base->as<Index>();
    if (const Call* lookup = entry != nullptr ? lookupIn(*entry->index) : nullptr)
      return extended(*lookup->arguments[0], {.kind = Entry, .key = lookup->arguments[1]});
    return extended(*field->base, {.field = field->index});
  }
  if (const auto* index = expr.as<Index>())
    return extended(*index->base, {.kind = Element, .key = index->index});
  const auto* call = expr.as<Call>();
  if (call != nullptr && standardCallee(program_, *call) == "get") return pathOfCall(*call, 0);
  return std::nullopt;
}

std::optional<AccessPath> Accesses::pathOfCall(const Call& call, std::size_t storedValues) const {
  using enum PathStep::Kind;
  if (call.arguments.empty()) return std::nullopt;
  const Expr& owner = withoutLend(*call.arguments[0]);
  const std::size_t keys = call.arguments.size() - 1 - storedValues;
  if (keys == 0) return extended(owner, {.kind = CellContent});
  const bool isArray = program_.types.kind(owner.type) == TypeKind::Array;
  if (keys != 1 || !(isArray || program_.is(owner.type, KnownData::Map))) return std::nullopt;
  return extended(owner, {.kind = isArray ? Element : Entry, .key = call.arguments[1]});
}

std::optional<AccessPath> Accesses::extended(const Expr& owner, PathStep step) const {
  std::optional<AccessPath> path = isPlace(owner) ? pathOf(owner) : std::nullopt;
  step.owner = &owner;
  if (path) path->steps.add(step);
  return path;
}

bool Accesses::startsWith(const AccessPath& path, const AccessPath& prefix) const {
  const auto areAlike = [this](const PathStep& a, const PathStep& b) {
    return a.kind == b.kind && a.field == b.field &&
           (a.key == b.key ||
            isSame(*a.key, *b.key, [this](LocalId local) { return valueOfTemporary(local); }));
  };
  return path.root == prefix.root && prefix.steps.size() <= path.steps.size() &&
         std::equal(prefix.steps.begin(), prefix.steps.end(), path.steps.begin(), areAlike);
}

bool Accesses::mayReach(const Access& from, const Access& to) const {
  for (std::uint32_t at = from.branch; to.time > branches_[at].end; at = branches_[at].outer) {
    if (branches_[at].endsInJump || to.time <= branches_[at].endOfLastSibling) return false;
  }
  return from.time < to.time;
}

}  // namespace sprout::ir
