#pragma once

// What the rest of the runtime needs of the heap, beyond what engines call.

#include <cstddef>
#include <cstdint>

namespace sprout::runtime {

enum class HeapMode : std::uint8_t {
  Fast,
  Checked,  // Freed objects are poisoned and held back, and misusing one is a fault.
  Malloc,   // Each object is a block of its own, for valgrind and the address sanitizer.
};

// No object may be alive when the mode changes.
void setHeapMode(HeapMode mode);
HeapMode heapMode();

// Both also make the checked heap look over the objects that it holds back, and let them go.
std::int64_t countLiveObjects();
// They stay where they are, but no longer count.
void abandonLiveObjects();

// A thread that runs tasks calls the first as it starts, and the main one the second before each
// outermost parallel call.
void addThreadToHeap();
void prepareHeapForTasks();

// The observer, if any, is called each time that the heap has grown by a megabyte.
void observeHeapGrowth(void (*observer)());
// By how much the heap has grown for this thread, in all.
std::size_t heapGrowthOfThread();

// For when the program may be about to wait: gives the system what the heap holds but does not use.
// It does nothing in a small heap, or if it has done much only a moment ago.
void returnSpareMemory();

// Both are for objects that are not small. Growing keeps the first `used` bytes.
void* allocateZeroed(std::size_t size, std::size_t alignment);
void* growLarge(void* object, std::size_t used, std::size_t size, std::size_t alignment);

}  // namespace sprout::runtime
