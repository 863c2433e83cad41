#pragma once

// Compiles a large module in parts: side by side, and only those that no earlier build has made.
// The objects depend neither on the number of threads nor on what was remembered.

#include <functional>
#include <string>
#include <vector>

#include "codegen/llvm/module.h"
#include "codegen/parts/part_options.h"

namespace sprout::codegen {

bool isWorthSplitting(const Module& module, const PartOptions& options);

struct PartTarget {
  std::string cpu;
  unsigned level;
  std::string description;  // Of the processor, with `native` spelt out.
};

// The module's calls must have been marked, and without `-g`.
std::vector<std::string> compileInParts(const Module& module, const PartTarget& target,
                                        const PartOptions& options);

}  // namespace sprout::codegen
