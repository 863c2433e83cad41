#pragma once

// The verifier's three walks. Each relies on those before it.

#include <string>

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Thrown at the first rule that does not hold.
struct BrokenRule {
  const Expr* where;
  std::string rule;
};

inline void require(bool holds, const Expr& where, std::string_view rule) {
  if (!holds) throw BrokenRule{&where, std::string(rule)};
}

// Types agree, locals are set once and used in scope, jumps have targets, no node is shared.
void checkStructure(const Program& program, const Body& body, bool allowsMarks);
void checkNormalForm(const Program& program, const Body& body);
void checkOwnership(const Program& program, const Body& body);

}  // namespace sprout::ir
