#pragma once

// Tells whether code writes into the storage of an array, a string or a collection, and so copies
// that if it is shared. Where it cannot see the callee, as with a function value, it says no.

#include <utility>

#include "frontend/base/support/hash_map.h"
#include "frontend/passes/copies/accesses.h"

namespace sprout::ir {

class Unsharing {
 public:
  explicit Unsharing(Program& program) : program_(program) {}

  // To what the callee gets in this position, whether lent or by value.
  bool byCall(const Expr& call, std::size_t position);
  // To what the first `depth` steps of the access's path lead to.
  bool byAccess(const Accesses& accesses, const Access& access, std::size_t depth);
  bool ofLocal(const Accesses& accesses, LocalId local);

 private:
  Program& program_;
  HashMap<std::pair<FunctionId, std::size_t>, bool> parameters_;
  int nesting_ = 0;
};

}  // namespace sprout::ir
