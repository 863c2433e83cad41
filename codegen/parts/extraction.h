#pragma once

#include "codegen/parts/planning.h"

namespace sprout::codegen {

// The part as a module of its own, in bitcode, which is the only way into another LLVM context. It
// uses the context of the whole, so only one thread may call it at a time.
std::string extractPart(const Module& whole, const Definitions& definitions,
                        const ModulePart& part);

}  // namespace sprout::codegen
