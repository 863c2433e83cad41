#include "codegen/llvm/pipeline.h"

#include <fmt/core.h>

namespace sprout::codegen {

std::string pipeline(unsigned level) { return fmt::format("default<O{}>", level); }

}  // namespace sprout::codegen
