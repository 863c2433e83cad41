#pragma once

// LLVM's optimising code generator is slow even on functions that are marked to be left alone, and
// quadratic on huge ones. So a module with much of such code is generated in two parts.

#include "codegen/llvm/module.h"

namespace sprout::codegen {

enum class Partition : std::uint8_t { Optimised, Unoptimised };

bool isWorthPartitioning(const Module& module);

// Makes the code generator emit only one part, whose symbols the other can refer to. The data goes
// with the optimised part, which must come first.
void selectPartition(Module& module, Partition part);

}  // namespace sprout::codegen
