#pragma once

// The *tails* of an expression are the parts whose value may become its own: a Block's result, the
// branches of an If or Match, and the values of the Breaks to a Labelled.

#include "frontend/base/support/small_vector.h"
#include "frontend/ir/expr.h"

namespace sprout::ir {

inline bool isJump(const Expr& expr) {
  return expr.is<Break>() || expr.is<Return>() || expr.is<Unreachable>();
}

inline bool endsInPanic(const Expr& expr) {
  const auto* block = expr.as<Block>();
  return block != nullptr && block->result != nullptr && block->result->is<Unreachable>();
}

inline bool hasTails(const Expr& expr) {
  return expr.is<If>() || expr.is<Match>() || expr.is<Labelled>() || expr.is<Block>();
}

class Tails {
 public:
  // Gives up on a large expression, so that asking at every node stays linear.
  explicit Tails(Expr*& expr) { gather(expr); }

  bool isComplete() const { return budget_ >= 0; }
  std::span<Expr** const> slots() const { return slots_; }
  // For when every tail is replaced by one of this type.
  void retype(TypeId type) {
    for (Expr* carrier : carriers_) carrier->type = type;
  }

 private:
  void gather(Expr*& slot);
  void gatherBreaks(Expr& expr, LabelId label);

  SmallVector<Expr**> slots_;
  SmallVector<Expr*, 16> carriers_;
  int budget_ = 300;
};

// Turns each Break to the label that merely ends the body into its value, and gives their number.
// `if c { break x }; rest` ends the body too, once it is `if c { x } else { rest }`.
std::uint32_t removeFinalBreaks(Arena& arena, Labelled& labelled);

}  // namespace sprout::ir
