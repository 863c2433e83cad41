#pragma once

// For `--copies`: adds up, by position in the source, what writes to shared storage had to copy.

#include <cstddef>

#include "runtime/abi/abi.h"

namespace sprout::runtime {

// Sets the position that copies are charged to, and returns the last one. The first call starts
// the counting.
extern "C" Site sprout_swap_copy_site(Site site);

// Both are null until then, so that other executables carry none of this.
inline void (*countCopy)(std::size_t bytes) = nullptr;
inline void (*reportCopies)() = nullptr;

}  // namespace sprout::runtime
