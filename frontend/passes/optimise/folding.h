#pragma once

// The simplifier's rules for one node whose children are already simplified.

#include <optional>
#include <vector>

#include "frontend/ir/builder.h"
#include "frontend/ir/layout/layout.h"
#include "frontend/passes/optimise/effects.h"
#include "frontend/passes/optimise/usage.h"

namespace sprout::ir {

class Folder {
 public:
  Folder(Program& program, Layouts& layouts, Body& body, Usage& usage)
      : program_(program), layouts_(layouts), body_(body), usage_(usage), builder_(program, body) {}

  // The same node if no rule applies. A Block that this gives in place of a statement must be
  // merged into the one around it, as its locals may be used there.
  Expr* fold(Expr* expr);
  // A statement with the effects of an expression whose value is not wanted, or null for none.
  Expr* effectsOf(Expr* expr);
  // For `let x = choice; user`, where the choice is among a few constants and a small `user` has
  // all the uses of `x`: the choice with a copy of `user` in each tail. Null for anything else.
  Expr* spread(Let& let, const Expr& user);
  // Of a tree that defines no local or label. The new reads and jumps are counted.
  Expr* duplicate(const Expr& expr);

  // Set whenever a rule applies.
  bool madeProgress = false;

 private:
  enum class Outcome : std::uint8_t { Fails, Unknown, Matches };

  // Each gives null if it has nothing better.
  template <class Node>
  Expr* rule(Expr& /*expr*/, Node& /*node*/) {
    return nullptr;
  }
  Expr* rule(Expr& expr, Field& field);
  Expr* rule(Expr& expr, Take& take);
  Expr* rule(Expr& expr, Unary& unary);
  Expr* rule(Expr& expr, Binary& binary);
  Expr* rule(Expr& expr, Cast& cast);
  Expr* rule(Expr& expr, IntrinsicCall& call);
  Expr* rule(Expr& expr, Labelled& labelled);
  Expr* rule(Expr& expr, If& choice);
  Expr* rule(Expr& expr, Match& match);

  // Does an operation on each tail of its operand instead, if all of those are constants.
  template <class Compute>
  Expr* computeInTails(const Expr& expr, Expr*& operand, Compute compute);
  Expr* after(Expr* first, Expr* value);

  Expr* joinBreaks(const Expr& expr, If& choice);
  Expr* chooseInTails(const Expr& expr, If& choice);
  Expr* matchInTails(Expr& expr, Match& match);
  Outcome verdictOn(const Pattern& pattern, const Expr* value) const;
  // The arm that a value is sure to take.
  Arm* armFor(const Match& match, const Expr& value) const;
  bool mayReadFields(const Expr& value);
  Expr* enter(const Arm& arm, Expr* value);
  void bind(Pattern& pattern, Expr* value, std::vector<Expr*>& statements);
  bool bindsAny(const Arm& arm, bool (*test)(const LocalUsage&));
  bool isCheapToDuplicate(const Arm& arm);

  Program& program_;
  Layouts& layouts_;
  const Body& body_;
  Usage& usage_;
  Builder builder_;
};

}  // namespace sprout::ir
