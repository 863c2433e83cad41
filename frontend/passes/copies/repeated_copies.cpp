#include "frontend/passes/copies/repeated_copies.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <ranges>

#include "frontend/ir/clone.h"
#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"
#include "frontend/passes/normalise.h"
#include "frontend/passes/optimise/field_moves.h"
#include "frontend/passes/optimise/map_lookups.h"
#include "frontend/passes/optimise/partial_copies.h"
#include "frontend/passes/ownership.h"
#include "frontend/passes/taking.h"

namespace sprout::ir {
namespace {

// The most nodes or accesses that one search looks at, which keeps the whole linear.
constexpr int kSearchSteps = 64;

// The starts of the places that the engines move their values out of. Asking the passes themselves
// keeps the warnings true as those change.
HashSet<SourceOffset> findMoves(Program& program, Layouts& layouts, const Body& lowered,
                                TypeList typeParameters) {
  Body body = cloneBody(program, lowered, typeParameters);
  takeAssignedPlaces(program, body);
  normalise(program, body);
  reuseMapLookups(program, body);
  narrowCopies(program, layouts, body);
  moveDeadFields(program, layouts, body, [&](const Call& call, std::size_t /*position*/) {
    return program.functions[call.function].kind == FunctionKind::Runtime;
  });
  markOwnership(program, body, {[&](TypeId type) { return !layouts.of(type).isTrivial; }});
  HashSet<SourceOffset> moves;
  forEachNode(*body.root, [&](const Expr& expr) {
    if (expr.is<Take>() || (expr.is<Read>() && expr.as<Read>()->moves))
      moves.insert(expr.span.begin);
    const auto* match = expr.as<Match>();
    if (match == nullptr) return;
    forEachView(match->subject, [&](const Expr* view) {
      for (const Arm& arm : match->arms) {
        if (std::ranges::count(arm.dying, localOf(*view)) != 0) moves.insert(view->span.begin);
      }
    });
  });
  return moves;
}

// Elements and entries may be the same whatever their keys.
bool mayOverlap(std::span<const PathStep> left, std::span<const PathStep> right) {
  const auto [a, b] = std::ranges::mismatch(left, right, {}, &PathStep::field, &PathStep::field);
  return a == left.end() || b == right.end();
}

// The span of a method's call leaves out its receiver.
Span spanOfRead(const Access& read) {
  const auto* call = read.expr->as<Call>();
  const Span span = read.expr->span;
  return call != nullptr && call->arguments.front()->span.end <= span.begin
             ? call->arguments.front()->span.to(span)
             : span;
}

class RepeatedCopyFinder {
 public:
  RepeatedCopyFinder(Program& program, Layouts& layouts, Unsharing& unsharing, const Body& body,
                     TypeList typeParameters)
      : program_(program),
        layouts_(layouts),
        unsharing_(unsharing),
        body_(body),
        typeParameters_(typeParameters),
        accesses_(program, body) {}

  std::vector<RepeatedCopy> run(bool runsOnce) {
    for (const PathStore& store : accesses_.stores()) {
      if (store.loop != nullptr || !runsOnce) checkRoundTrip(store);
    }
    for (const LocalId local : body_.locals.ids()) {
      const Access* copy = originOfSnapshot(local);
      if (copy != nullptr && (copy->loop != nullptr || !runsOnce)) checkSnapshot(local, *copy);
    }
    return std::move(found_);
  }

 private:
  // Asking may compile standard functions, so it waits until a round trip is found.
  using IsChanged = std::function<bool()>;

  std::span<const Access> accessesAfter(LocalId root, std::uint32_t time) const {
    const std::span<const Access> all = accesses_.of(root);
    const std::span later(std::ranges::upper_bound(all, time, {}, &Access::time), all.end());
    return later.first(std::min<std::size_t>(later.size(), kSearchSteps));
  }

  void checkRoundTrip(const PathStore& store) {
    stepsLeft_ = kSearchSteps;
    const Access* copy = traceBack(store, *store.value, [] { return false; });
    if (copy == nullptr || copy->loop != store.loop) return;
    const AccessPath path = *accesses_.pathOf(*copy->expr);
    if (isPlace(*copy->expr) && (isReadMeanwhile(path, *copy, store) || isMoved(*copy->expr)))
      return;
    if (reported_.insert(copy).second)
      found_.push_back({RepeatedCopy::Shape::RoundTrip, path, spanOfRead(*copy), store.node->span});
  }

  // Finds where the stored value was read out of the same path, if it has been changed since.
  const Access* traceBack(const PathStore& store, const Expr& value, const IsChanged& isChanged) {
    if (--stepsLeft_ < 0 || isScalar(program_.types.kind(value.type))) return nullptr;
    if (const Access* access = accesses_.find(value)) {
      // A call that is lent the place may take the value out, as `replace` does.
      if (access->isChange) return nullptr;
      const AccessPath path = *accesses_.pathOf(value);
      if (isReplacedBy(path, store)) return isChanged() ? access : nullptr;
      const Expr* source = accesses_.sourceOf(path.root);
      if (source == nullptr) return nullptr;
      return traceBack(store, *source,
                       [&] { return isChanged() || unsharing_.ofLocal(accesses_, path.root); });
    }
    const Access* copy = nullptr;
    std::size_t position = 0;
    const auto* block = value.as<Block>();
    forEachChild(value, [&](const Expr* child) {
      const std::size_t at = position++;
      if (copy != nullptr || (block != nullptr && child != block->result)) return;
      copy = traceBack(store, *child, [&] { return isChanged() || unsharing_.byCall(value, at); });
    });
    return copy;
  }

  bool isReplacedBy(const AccessPath& path, const PathStore& store) const {
    return accesses_.startsWith(path, store.path) &&
           std::all_of(path.steps.begin() + store.path.steps.size(), path.steps.end(),
                       [](const PathStep& step) { return step.kind == PathStep::Kind::Field; });
  }

  // Then the program does need both values, as a simulation needs the last generation.
  bool isReadMeanwhile(const AccessPath& path, const Access& copy, const PathStore& store) const {
    return std::ranges::any_of(accessesAfter(path.root, copy.time), [&](const Access& access) {
      return access.time <= store.time && access.user != store.node &&
             mayOverlap(accesses_.pathOf(*access.expr)->steps, path.steps) &&
             accesses_.mayReach(copy, access) && !isBeyond(access, store);
    });
  }

  // Whether the access is on a path that does not lead to the store.
  bool isBeyond(const Access& access, const PathStore& store) const {
    return !accesses_.mayReach(access, {.time = store.time + 1});
  }

  bool isMoved(const Expr& place) {
    if (!moves_) moves_ = findMoves(program_, layouts_, body_, typeParameters_);
    return moves_->contains(place.span.begin);
  }

  // The read that a named variable got its value from, or null.
  const Access* originOfSnapshot(LocalId local) const {
    const Local& variable = body_.locals[local];
    const Expr* source = accesses_.sourceOf(local);
    if (source == nullptr || !variable.name || variable.storage != Storage::Owned ||
        isScalar(program_.types.kind(variable.type)) ||
        program_.symbols.text(variable.name).starts_with('_'))
      return nullptr;
    if (const auto* call = source->as<Call>()) {
      const std::string_view name = standardCallee(program_, *call);
      if (name.starts_with("unwrap") || name == "expect") source = call->arguments.front();
    }
    const bool isOptional = source->is<Call>() && program_.is(source->type, KnownData::Option);
    const TypeId whole = isOptional ? program_.types[source->type].element() : source->type;
    return whole == variable.type ? accesses_.find(*source) : nullptr;
  }

  void checkSnapshot(LocalId snapshot, const Access& copy) {
    const std::span<const Access> uses = accesses_.of(snapshot);
    if (uses.empty()) return;
    const AccessPath original = *accesses_.pathOf(*copy.expr);
    for (const Access& write : accessesAfter(original.root, copy.time)) {
      if (write.time > uses.back().time) return;
      if (!write.isChange) continue;
      const AccessPath path = *accesses_.pathOf(*write.expr);
      if (write.user->is<Assign>() && accesses_.startsWith(original, path)) return;
      // In an inner loop, one copy serves many writes.
      if (write.loop != copy.loop || !accesses_.startsWith(path, original)) continue;
      const Access* use =
          findUseAfter(snapshot, write, std::span(path.steps).subspan(original.steps.size()));
      if (use == nullptr || !unsharing_.byAccess(accesses_, write, original.steps.size())) continue;
      if (std::ranges::none_of(uses, [this](const Access& each) { return keepsOrChanges(each); })) {
        found_.push_back({RepeatedCopy::Shape::Snapshot, original, spanOfRead(copy),
                          write.user->span, use->expr->span});
      }
      return;
    }
  }

  // A use of the part of the snapshot that the write goes to.
  const Access* findUseAfter(LocalId snapshot, const Access& write,
                             std::span<const PathStep> written) const {
    for (const Access& use : accessesAfter(snapshot, write.time)) {
      const AccessPath path = *accesses_.pathOf(*use.expr);
      // A method may change another field than the one that is read.
      const bool isUncertain =
          written.empty() && !path.steps.empty() && path.steps[0].kind == PathStep::Kind::Field;
      if (!isUncertain && mayOverlap(path.steps, written) && accesses_.mayReach(write, use))
        return &use;
    }
    return nullptr;
  }

  // Then the program does need two values.
  bool keepsOrChanges(const Access& use) const {
    if (use.isChange) return true;
    if (!use.expr->is<Read>()) return false;
    if (use.user == nullptr) return true;
    const auto* call = use.user->as<Call>();
    if (call == nullptr) return !use.user->is<IntrinsicCall>() && !use.user->is<Assign>();
    return std::ranges::any_of(call->arguments, [](const Expr* each) { return each->is<Lend>(); });
  }

  Program& program_;
  Layouts& layouts_;
  Unsharing& unsharing_;
  const Body& body_;
  TypeList typeParameters_;
  Accesses accesses_;
  std::optional<HashSet<SourceOffset>> moves_;
  HashSet<const Access*> reported_;
  std::vector<RepeatedCopy> found_;
  int stepsLeft_ = 0;
};

// Most functions neither store such a value nor name a copy of one, and this test is quicker.
bool mayRepeatCopies(const Program& program, const Body& body, const Expr& expr, bool& hasCopy,
                     bool& hasWrite) {
  const auto isCompound = [&](const Expr& value) {
    return !isScalar(program.types.kind(value.type));
  };
  const auto* call = expr.as<Call>();
  if (const auto* assign = expr.as<Assign>()) hasCopy |= isCompound(*assign->value);
  if (const auto* let = expr.as<Let>(); let && body.locals[let->local].name)
    hasCopy |= isPlace(*let->value) && isCompound(*let->value);
  const std::string_view name = call != nullptr ? standardCallee(program, *call) : "";
  hasCopy |= (name == "get" && isCompound(expr)) || name == "insert";
  hasWrite |= changedPlace(expr) != nullptr || name == "set" || name == "replace";
  forEachChild(
      expr, [&](const Expr* child) { mayRepeatCopies(program, body, *child, hasCopy, hasWrite); });
  return hasCopy && hasWrite;
}

}  // namespace

std::vector<RepeatedCopy> findRepeatedCopies(Program& program, Layouts& layouts,
                                             Unsharing& unsharing, FunctionId function,
                                             bool runsOnce) {
  const Body& body = program.requireBody(function).body;
  bool hasCopy = false;
  bool hasWrite = false;
  if (!mayRepeatCopies(program, body, *body.root, hasCopy, hasWrite)) return {};
  const TypeList typeParameters = program.identityArguments(program.functions[function].generics);
  return RepeatedCopyFinder(program, layouts, unsharing, body, typeParameters).run(runsOnce);
}

}  // namespace sprout::ir
