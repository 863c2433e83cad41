#pragma once

// The table of runtime::FunctionName by which an executable names the function that overflowed the
// stack. A function whose address is in a table can be neither removed nor given a faster calling
// convention, so the table is filled in only after LLVM's passes.

#include <string_view>

#include "codegen/llvm/module.h"

namespace sprout::codegen {

void setSourceName(Module& module, Reg function, std::string_view name);

// The table's address, for code to refer to.
Reg functionTable(Module& module);
void fillFunctionTable(Module& module);

}  // namespace sprout::codegen
