#pragma once

// What a loop's body does to the variables around it, and so how its numbers vary.

#include <optional>
#include <span>
#include <vector>

#include "codegen/mono/program.h"
#include "frontend/ir/places.h"

namespace sprout::codegen {

// How an i64 expression behaves from iteration to iteration, from best to worst.
enum class Variation : std::uint8_t {
  Fixed,
  ByOne,  // Up or down.
  WithCounter,
  Unknown,
};

// The values of the counter, if the bounds are constants and so close that LLVM unrolls the loop.
std::optional<KnownRange> shortRangeOf(const ir::Expr& loop);

class LoopEffects {
 public:
  // `counter` may be unset.
  LoopEffects(MonoProgram& mono, const MonoFunction& function, const ir::Expr& body,
              ir::LocalId counter);

  // A call would make LLVM load everything again anyway.
  bool isPlain() const { return isPlain_; }
  bool defines(ir::LocalId local) const { return defined_.contains(local); }
  bool writesElementsOf(const ir::Expr& place) const { return anyOverlaps(written_, place); }
  // Whether it is the same place in each iteration, and stays as it is but for elements that hold
  // no counted word.
  bool isFixedPlace(const ir::Expr& place) const;
  Variation variationOf(const ir::Expr& expr) const;

  // A plan that spares the loop every test of sharing or of room that a guard can make for it.
  LoopPlan basicPlan() const;
  // Whether that is all of them.
  bool unsharesNothing() const;

  static bool anyOverlaps(std::span<const ir::FieldPath> paths, const ir::Expr& place);

 private:
  void visit(const ir::Expr& expr);
  void visitNode(const ir::Expr& expr);
  void visitIndices(const ir::Expr& place);
  void noteDefinitions(const ir::Expr& expr);
  const ir::Expr* noteIntrinsic(const ir::IntrinsicCall& call);
  void noteChange(const ir::Expr& place, bool isOfElements);
  void noteArraysAround(const ir::Expr& place);
  void noteWrittenArray(const ir::Expr& array);
  void followDefinitions();
  bool hasRoom(const ir::Expr& place) const;
  bool canBeGuarded(const ir::Expr& array) const;
  bool hasFixedSteps(const ir::Expr& place) const;
  Variation variationOf(const ir::Binary& binary) const;

  MonoProgram& mono_;
  const MonoFunction& function_;
  std::vector<FilledArray> filled_;
  bool isPlain_ = true;
  HashSet<ir::LocalId> defined_;
  std::vector<const ir::Let*> lets_;
  HashMap<ir::LocalId, const ir::Expr*> definitions_;  // Of the locals that never change.
  HashMap<ir::LocalId, KnownRange> innerCounters_;
  HashMap<ir::LocalId, Variation> variations_;
  std::vector<ir::FieldPath> replaced_;
  std::vector<ir::FieldPath> written_;
  std::vector<ir::FieldPath> shared_;
  // Those that must be unshared for the writes and are not known to be, outermost first.
  std::vector<const ir::Expr*> writtenArrays_;
};

}  // namespace sprout::codegen
