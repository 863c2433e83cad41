#pragma once

// Finds the trap of value semantics: a write to a variable that nothing reads afterwards. Most
// often the variable is a copy (a `mut self`, a loop variable) and the original was meant.
//
// This is a backward liveness analysis over a body as lowering left it. It follows each field that
// is written on its own, and takes all elements of an array as one. A write through a `&mut`
// binding counts as a write to the place that was lent, and so does a call that only changes its
// `&mut` argument. Where in doubt it takes a value as read, so there are no false alarms.
//
// A call whose result only tells of success, such as `account.withdraw(5)?;`, is often made for
// that answer. It counts only if its variable is a copy that no other call takes a value from.

#include <vector>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/sema/analysis/call_effects.h"

namespace sprout::sema {

struct LostWrite {
  ir::LocalId variable;
  Span span;
};

// In the order of their variables, and then of the source.
std::vector<LostWrite> findLostWrites(const ir::Program& program, const ir::Function& function,
                                      const ir::Body& body, CallEffects& effects);

void warnOfLostWrite(const ir::Program& program, const ir::Function& function, const ir::Body& body,
                     LostWrite write, Diagnostics& diagnostics);

}  // namespace sprout::sema
