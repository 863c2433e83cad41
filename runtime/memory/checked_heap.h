#pragma once

// The heap behind SPROUT_CHECKED_HEAP=1, which shows the counting faults that free lists hide. A
// freed object is filled with a pattern and held back for a long time: a read of it gives nonsense,
// and a write, a retain or a release is found when the object finally goes.

#include <cstddef>

namespace sprout::runtime {

void* allocateChecked(std::size_t size, std::size_t alignment);
void freeChecked(void* object);
void releaseHeldObjects();

// Ends the program with the status of a fault in the toolchain.
[[noreturn]] void heapFault(const char* cause);

}  // namespace sprout::runtime
