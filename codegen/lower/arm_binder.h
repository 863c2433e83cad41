#pragma once

// Gives the variables of an arm their values, once its pattern is known to match. They first alias
// the parts of the subject. Where the subject dies in this arm, those parts then move out: an
// unshared cell is emptied, and freed or kept as a spare. Elsewhere they are retained.

#include <map>

#include "codegen/lower/matching.h"

namespace sprout::codegen {

class ArmBinder {
 public:
  ArmBinder(MatchLowering& match, const ir::Arm& arm);

  // Runs the guard, in which the variables own nothing. Both blocks must start with `endGuard`.
  void testGuard(BasicBlock passed, BasicBlock failed);
  void endGuard() { dropSlices(); }
  // Also drops the arm's dying locals.
  void bindForBody();

 private:
  // Visits the alternative that has matched, if the pattern has some that bind.
  void choose(const ir::Pattern& pattern, const std::function<void(const ir::Pattern&)>& visit);
  void prepareVariables(const ir::Pattern& pattern, bool isInChoice);
  void alias(const ir::Pattern& whole, const Value& value, bool unshares);
  void aliasElements(const ir::ArrayPattern& pattern, const Value& value, bool unshares);
  void bind(ir::LocalId local, const Value& value);
  void loadAddresses();
  void retainBindings(const ir::Pattern& pattern);
  void clearSlices();
  void dropSlices();

  void findConsumedViews();
  const ir::Pattern& patternOfView(const ir::Pattern& whole, std::size_t view) const;
  void takeOwnership(const ir::Pattern& whole);
  void consume(const ir::Pattern& pattern, const Value& value, int depth);
  bool empties(const ir::Pattern& variant, int depth);
  void consumeFields(const ir::VariantPattern& pattern, const Value& value, int depth);
  void consumeCell(const ir::Pattern& pattern, const Value& boxed, int depth);

  // The cells that `consume` empties whichever way the pattern has matched.
  std::vector<CellSize> emptiedCells(const ir::Pattern& whole);
  void addEmptiedCells(const ir::Pattern& pattern, int depth, std::vector<CellSize>& sizes);

  MatchLowering& match_;
  FunctionLowering& function_;
  Emitter& e_;
  const ir::Arm& arm_;
  HashSet<ir::LocalId> inVariables_;  // Those that several alternatives bind.
  // Where such variables are `&mut` bindings, a stack slot for the address of each.
  std::map<ir::LocalId, Reg> addressSlots_;
  // For each `rest @ ..`, the new array, which its variable aliases like any other part.
  std::vector<std::pair<const ir::Pattern*, Value>> slices_;
  std::vector<ir::LocalId> consumed_;  // For each view: the dying local that it is, if any.
  std::vector<Spare> openSlots_;       // Stack slots that still wait for a spare on this path.
};

}  // namespace sprout::codegen
