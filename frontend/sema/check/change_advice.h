#pragma once

// Advice for a change that lacks its `mut` or `&mut`.
//
// Adding `mut` always removes the error, but where the variable is a copy it can give a program
// that changes the copy and drops it. So the advice looks at where the variable comes from. If that
// is a place, the fix may be to lend the place, as in `match &mut e`.

#include <span>

#include "frontend/sema/check/variables.h"

namespace sprout::sema {

struct ChangeError {
  Diagnostic* error;
  VariableId variable;
  const syntax::Expr* argument = nullptr;  // The argument that lacks `&mut`, if that is the error.
};

struct BodySyntax {
  const syntax::Expr& value;
  const syntax::FunctionItem* function;  // Null in a constant.
};

// Gives each error the advice that is right in any case, and adds to `typing.pendingAdvice` what
// can be said once it is known whether the change is read. All types must have been resolved.
void adviseOnChanges(const Items& items, Typing& typing, const Variables& variables,
                     BodySyntax body, std::span<const ChangeError> errors);

}  // namespace sprout::sema
