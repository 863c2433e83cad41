#pragma once

#include <string>
#include <string_view>

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// The copies that an engine counts, for a listing that shows them.
struct Retains {
  HashSet<const Expr*> values;
  HashSet<LocalId> bindings;
};

// Appends one function, generic or instantiated, in a Sprout-like form that shows types and marks.
void printFunction(const Program& program, std::string_view name, const Body& body,
                   std::string& out, const Retains& retains = {});

}  // namespace sprout::ir
