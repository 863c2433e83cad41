#pragma once

// Finds the locals that are only copies of other locals or of their parts, as `name` is after
// `let name = person.name`. While its source stays unchanged, such an alias can share the source's
// reference, and needs no count of its own.

#include <span>
#include <vector>

#include "frontend/ir/body.h"
#include "frontend/ir/layout/layout.h"
#include "frontend/passes/optimise/usage.h"

namespace sprout::ir {

// An Owned local of a counted type that a Let or a pattern sets from a place.
struct Alias {
  LocalId local;
  const Expr* place;
  bool isWholePlace;
};

class Aliases {
 public:
  // The body is in normal form.
  Aliases(Layouts& layouts, const Body& body, Usage& usage);

  // Each comes after the one, if any, that sets the local of its place. A binding that `|` takes
  // from two places is here twice, and is not stable.
  std::span<const Alias> all() const { return all_; }

  // Whether a local only ever holds its first value or parts of that. It may be a *cursor*, which
  // is assigned its own parts, as in `while let Cons(_, rest) = list { list = rest }`.
  bool isStable(LocalId local) const { return !states_[local].isUnstable; }
  // The Assigns to cursors, and to some other locals.
  std::span<Expr* const> assignments() const { return assignments_; }

 private:
  struct State {
    const Expr* place = nullptr;
    bool isUnstable = false;
  };

  void find(Expr& expr);
  void findInPattern(const Pattern& pattern, const Expr& subject, bool isWhole);
  void add(Alias alias);
  bool isPartOf(const Expr& value, LocalId cursor) const;

  Layouts& layouts_;
  const Body& body_;
  Usage& usage_;
  IdVector<LocalId, State> states_;
  std::vector<Alias> all_;
  std::vector<Expr*> assignments_;
};

}  // namespace sprout::ir
