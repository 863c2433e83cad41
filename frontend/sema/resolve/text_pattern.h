#pragma once

#include <algorithm>

#include "frontend/ir/program.h"

namespace sprout::sema {

// Whether this is a search of a String, whose last type parameter is the type of its pattern.
inline bool takesTextPattern(const ir::Program& program, const ir::Function& function) {
  if (!function.impl || function.generics.empty()) return false;
  return std::ranges::count(program.predicatesOf(function.generics),
                            program.known(ir::KnownTrait::Pattern), &ir::Predicate::trait) > 0;
}

}  // namespace sprout::sema
