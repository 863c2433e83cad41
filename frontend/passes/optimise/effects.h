#pragma once

#include <vector>

#include "frontend/base/support/hash_map.h"
#include "frontend/ir/body.h"
#include "frontend/passes/optimise/usage.h"

namespace sprout::ir {

// What a piece of code does that the code around it could notice, for a pass that wants to reorder
// it. Locals are those that it does not define itself, and a lent one counts as its lender.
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
