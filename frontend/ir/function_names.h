#pragma once

// How a running program's messages name its functions.

#include <string>

#include "frontend/ir/program.h"

namespace sprout::ir {

// Whether the program's author wrote it: it is neither standard, nor derived, nor the entry.
bool isWrittenByUser(const Function& function);

// Such as `area`, `shapes::area` or `Circle::area`. A closure has the name of the function around
// it.
std::string functionName(const Program& program, FunctionId id);

// The user's function whose name is the last before a position. Unset if there is none.
FunctionId functionAt(const Program& program, SourceOffset offset);

}  // namespace sprout::ir
