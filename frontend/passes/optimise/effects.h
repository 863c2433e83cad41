#pragma once

#include <vector>

#include "frontend/base/support/hash_map.h"
#include "frontend/ir/body.h"
#include "frontend/passes/optimise/usage.h"

namespace sprout::ir {

// The effects of a piece of code: the outer variables that it reads and writes, and whether it may
// panic, jump or call. A pass may reorder two pieces only if neither can notice the other. A use of
// a `&mut` binding counts as a use of the variable that it points into.
class EffectSummary {
 public:
  EffectSummary(const TypeTable& types, Usage& usage) : types_(types), usage_(usage) {}

  void add(Expr& expr);

  // Otherwise it was too large to look at, and the rest means nothing.
  bool isKnown() const { return budget_ >= 0; }
  bool hasEffects() const { return hasOtherEffects || exits || !overflows.empty(); }
  bool interferesWith(const EffectSummary& other) const;

  HashMap<LocalId, std::uint32_t> reads;  // With how often; changing one reads it too.
  HashSet<LocalId> changes;
  std::vector<Expr*> pushes;
  // The Binary nodes, and Updates of a local, that panic only if `+`, `-` or `*` overflows.
  std::vector<Expr*> overflows;
  bool hasOtherEffects = false;  // Any other panic, a call, or a loop that may not end.
  bool exits = false;
  bool loops = false;

 private:
  void noteStep(Expr& expr);
  bool isOuter(LocalId local) const { return !defined_.contains(local); }

  const TypeTable& types_;
  Usage& usage_;
  HashSet<LocalId> defined_;
  HashSet<LabelId> labels_;
  int budget_ = 800;
};

// Whether the node itself, its children aside, neither panics nor has any other effect.
bool isPureStep(const TypeTable& types, const Expr& expr);

// A value that takes no time to make and depends on nothing.
inline bool isConstant(const Expr& expr) {
  const auto* construct = expr.as<Construct>();
  return construct != nullptr ? construct->fields.empty()
                              : expr.is<Scalar>() || expr.is<Text>() || expr.is<ConstantUse>();
}

}  // namespace sprout::ir
