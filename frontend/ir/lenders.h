#pragma once

#include <vector>

#include "frontend/ir/body.h"

namespace sprout::ir {

// For each Lent or Borrowed local of a body in normal form: the locals that it may point into,
// however many others lie between. Those are Owned, or else given on entry.
class Lenders {
 public:
  explicit Lenders(const Body& body);

  // Calls `visit(LocalId)` on the lenders of a local, or on the local itself if it has none.
  template <class Visit>
  void forEachSource(LocalId local, Visit&& visit) const {
    if (local.index >= lenders_.size() || lenders_[local].empty()) return visit(local);
    for (const LocalId lender : lenders_[local]) visit(lender);
  }

 private:
  void find(const Expr& expr);
  void findInPattern(const Pattern& pattern, const Expr* subject);
  void link(LocalId borrower, const Expr* source);

  const Body& body_;
  IdVector<LocalId, std::vector<LocalId>> lenders_;
};

}  // namespace sprout::ir
