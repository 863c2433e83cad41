#pragma once

// Marks where the value of each Owned local ends, so that on every path to a function's end it is
// moved or dropped exactly once, as early as it can be. Scopes and jumps then need no clean-up.
//
// - A last use becomes a Read that `moves`. That includes the Read under a borrowed operand, which
//   makes the operand a temporary; it excludes a Match's subject and outer locals inside a guard.
// - A local that dies without such a use gets a Drop (at the start of a branch, after a loop or a
//   call, before a jump), or is `dying` in an Arm. A binding that nothing uses becomes a wildcard.
// - A local stays alive while a borrowed operand, a Lend, or a Lent or Borrowed local points into
// it.
// - An Assign to a local that holds nothing `initialises`.
//
// Locals whose type needs no drop get no marks, and neither do Lent and Borrowed ones. A branch
// that ends in Unreachable may leave values undropped, and marks in dead code mean nothing.

#include <functional>

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

struct OwnershipRules {
  // False for a type whose values may be copied and forgotten freely.
  std::function<bool(TypeId)> needsDrop;
  // Whether the callee only borrows this argument, as every Runtime function does. Optional.
  std::function<bool(const Call&, std::size_t)> borrowsArgument;
};

// The body must be in normal form and have no marks; it stays in normal form.
void markOwnership(Program& program, Body& body, const OwnershipRules& rules);

// Whether a marked expression holds a last use. It may then be neither skipped nor run needlessly.
bool movesAnything(const Expr& expr);

}  // namespace sprout::ir
