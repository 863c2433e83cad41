#pragma once

#include <string>
#include <string_view>

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Appends one function, generic or instantiated, in a Sprout-like form that shows types and marks.
void printFunction(Program& program, std::string_view name, const Body& body, std::string& out);

}  // namespace sprout::ir
