#pragma once

#include <span>
#include <string>
#include <string_view>

namespace sprout::codegen {

// Links objects with the runtime and the C library, using lld in this process, and gives the
// bytes of the executable. Throws a BuildError if that fails.
std::string linkExecutable(std::span<const std::string> objects,
                           std::span<const std::string> sharedLibraries);

}  // namespace sprout::codegen
