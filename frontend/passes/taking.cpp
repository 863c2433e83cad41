#include "frontend/passes/taking.h"

#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"
#include "frontend/ir/same_place.h"

namespace sprout::ir {
namespace {

// Looks through an assigned value for the only use of anything that overlaps the place.
class SoleUseFinder {
 public:
  SoleUseFinder(const Program& program, const Expr& place)
      : program_(program), place_(place), path_(place) {}

  Expr** find(Expr*& value) {
    visit(value, true);
    return hasFailed_ ? nullptr : use_;
  }

 private:
  void visit(Expr*& slot, bool isConsumed) {
    Expr& expr = *slot;
    if (hasFailed_) return;
    if (expr.is<Read>() || expr.is<Field>() || expr.is<Index>()) return visitPath(slot, isConsumed);
    if (auto* match = expr.as<Match>()) return visitMatch(*match);
    if (const auto* labelled = expr.as<Labelled>()) innerLabels_.insert(labelled->label);
    const auto* jump = expr.as<Break>();
    hasFailed_ = expr.is<Return>() || (jump != nullptr && !innerLabels_.contains(jump->label));
    if (const Expr* changed = changedPlace(expr)) hasFailed_ |= isInAnIndex(localOf(*changed));

    const bool repeats = isLoop(expr);
    repetitions_ += repeats;
    std::size_t position = 0;
    forEachChild(expr, [&](Expr*& child) { visit(child, consumes(expr, child, position++)); });
    repetitions_ -= repeats;
  }

  bool isInAnIndex(LocalId local) const {
    bool found = false;
    forEachIndex(place_, [&](const Expr* index) {
      found = found || mentions(*index, [&](LocalId id) { return id == local; });
    });
    return found;
  }

  bool consumes(const Expr& parent, const Expr* child, std::size_t position) const {
    return child != changedPlace(parent) && !borrowsOperand(program_, parent, position);
  }

  void visitPath(Expr*& slot, bool isConsumed) {
    Expr* base = &baseOf(*slot);
    if (!base->is<Read>()) {
      visit(base, false);
    } else if (FieldPath(*slot).overlaps(path_)) {
      hasFailed_ = use_ != nullptr || !isConsumed || repetitions_ != 0 || !isSame(*slot, place_);
      use_ = &slot;
    }
    forEachIndex(*slot, [this](Expr*& index) { visit(index, true); });
  }

  void visitMatch(Match& match) {
    visit(match.subject, true);
    for (Arm& arm : match.arms) {
      // A guard runs again for each way in which its pattern matches.
      ++repetitions_;
      if (arm.guard != nullptr) visit(arm.guard, true);
      --repetitions_;
      visit(arm.body, true);
    }
  }

  const Program& program_;
  const Expr& place_;
  FieldPath path_;
  HashSet<LabelId> innerLabels_;
  Expr** use_ = nullptr;
  int repetitions_ = 0;
  bool hasFailed_ = false;
};

void takeIn(Program& program, const Body& body, Expr& expr) {
  forEachChild(expr, [&](Expr* child) { takeIn(program, body, *child); });
  auto* assign = expr.as<Assign>();
  if (assign == nullptr) return;
  const Expr& place = *assign->place;
  if (isScalar(program.types.kind(place.type)) || place.type == kUnit) return;
  if (place.is<Read>() && body.locals[localOf(place)].storage != Storage::Lent) return;
  if (Expr** use = SoleUseFinder(program, place).find(assign->value)) {
    *use = program.arena.make(Expr{place.type, (*use)->span, Take{*use}});
  }
}

}  // namespace

void takeAssignedPlaces(Program& program, Body& body) { takeIn(program, body, *body.root); }

}  // namespace sprout::ir
