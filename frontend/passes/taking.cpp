#include "frontend/passes/taking.h"

#include "frontend/ir/places.h"

namespace sprout::ir {
namespace {

// Looks through an assigned value for the only use of anything that overlaps the place.
class SoleUseFinder {
 public:
  SoleUseFinder(const Program& program, const Expr& place) : program_(program), place_(place) {}

  Expr** find(Expr*& value) {
    visit(value, true);
    return isSpoiled_ ? nullptr : use_;
  }

 private:
  void visit(Expr*& slot, bool isConsumed) {
    Expr& expr = *slot;
    if (isSpoiled_) return;
    if (expr.is<Read>() || expr.is<Field>() || expr.is<Index>()) return visitPath(slot, isConsumed);
    if (auto* match = expr.as<Match>()) return visitMatch(*match);
    if (const auto* labelled = expr.as<Labelled>()) innerLabels_.insert(labelled->label);
    const auto* jump = expr.as<Break>();
    isSpoiled_ = expr.is<Return>() || (jump != nullptr && !innerLabels_.contains(jump->label));

    const bool repeats = expr.is<Loop>() || expr.is<CountedLoop>();
    repetitions_ += repeats;
    std::size_t position = 0;
    forEachChild(expr, [&](Expr*& child) { visit(child, consumes(expr, position++)); });
    repetitions_ -= repeats;
  }

  bool consumes(const Expr& parent, std::size_t position) const {
    if (parent.is<Assign>() || parent.is<Update>()) return position == 0;
    return !parent.is<Lend>() && !parent.is<Take>() && !borrowsOperand(program_, parent, position);
  }

  void visitPath(Expr*& slot, bool isConsumed) {
    Expr* base = &baseOf(*slot);
    if (!base->is<Read>()) {
      visit(base, false);
    } else if (const FieldPath path(*slot); path.overlaps(place_)) {
      isSpoiled_ = use_ != nullptr || !isConsumed || repetitions_ != 0 || !path.isSamePlace(place_);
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
  FieldPath place_;
  HashSet<LabelId> innerLabels_;
  Expr** use_ = nullptr;
  int repetitions_ = 0;
  bool isSpoiled_ = false;
};

}  // namespace

void takeAssignedPlace(Program& program, const Body& body, Assign& assign) {
  const Expr& place = *assign.place;
  if (isScalar(program.types.kind(place.type)) || place.type == kUnit || hasIndex(place)) return;
  if (place.is<Read>() && body.locals[localOf(place)].storage != Storage::Lent) return;
  if (Expr** use = SoleUseFinder(program, place).find(assign.value)) {
    *use = program.arena.make(Expr{place.type, (*use)->span, Take{*use}});
  }
}

}  // namespace sprout::ir
