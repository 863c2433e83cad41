#pragma once

#include <span>

#include "codegen/llvm/module.h"
#include "codegen/mono/program.h"

namespace sprout::codegen {

// Puts printers.py where gdb looks for a program's scripts, with the layouts of these types.
void addGdbScript(Module& module, MonoProgram& mono, std::span<const ir::TypeId> types);

}  // namespace sprout::codegen
