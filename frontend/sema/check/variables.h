#pragma once

// The variables in scope, and a log of their uses in source order. The log is what the rules on
// `&mut` are checked against: while a place is lent, no logged use may overlap it.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "frontend/sema/check/typing.h"

namespace sprout::sema {

using UseId = Id<struct UseTag>;

class Variables {
 public:
  // `byName` is shared by all bodies in turn, and is left as empty as it was found.
  using ByName = IdVector<Symbol, VariableId>;
  Variables(Typing& typing, ByName& byName, const syntax::Body& body);
  ~Variables();

  struct State {
    VariableId shadowed;
    VariableId lender;  // For `let name = &mut place`, the place's variable.
    UseId lastUse;
    UseId lastUseThroughLoans;  // Of it, or of any `&mut` binding made from it.
    bool isBeingBound = false;  // By the alternative of the pattern that is being checked.
    bool isSeenByGuard = false;
    bool namesField = false;  // As `x` does in the pattern `Point { x }`.
  };

  VariableId declare(const Variable& variable);
  VariableId find(Symbol name) const;
  State& state(VariableId id) { return states_[id]; }
  const State& state(VariableId id) const { return states_[id]; }

  std::size_t scopeMark() const { return inScope_.size(); }
  void leaveScope(std::size_t mark);
  std::vector<std::string_view> namesInScope(const SymbolTable& symbols) const;

  // A closure uses the whole of a variable, whichever fields it names.
  void logUse(VariableId id, const syntax::Expr& mention, bool isCaptured);
  // Narrows the latest use to a field, if `field` is a step from it.
  void narrowLastUse(const syntax::Expr& field);
  UseId nextUse() const { return UseId(uses_.size()); }
  const syntax::Expr& placeOf(UseId use) const { return *uses_[use].place; }
  VariableId variableOf(UseId use) const { return uses_[use].variable; }

  // The use that starts at this mention of a variable.
  UseId useAt(const syntax::Expr& mention) const;

  bool overlap(UseId first, UseId second) const;
  // The uses in [begin, end) that overlap the earlier use `loan`.
  std::vector<UseId> overlapping(UseId loan, UseId begin, UseId end) const;

 private:
  struct Use {
    VariableId variable;
    const syntax::Expr* place;  // The variable and its fields, up to any index step.
    bool isCaptured;
    UseId next;  // Of the same variable.
  };

  std::vector<std::uint32_t> fieldPath(const Use& use) const;

  Typing& typing_;
  IdVector<VariableId, State> states_;
  ByName& byName_;
  // The names are here too, as the Typing has been handed on by the time that they are cleared.
  std::vector<std::pair<Symbol, VariableId>> inScope_;
  IdVector<UseId, Use> uses_;
};

}  // namespace sprout::sema
