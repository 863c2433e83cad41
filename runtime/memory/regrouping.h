#pragma once

// Keeps the free lists from getting ever more scrambled. The end of a large structure leaves its
// cells on them in the order of a walk, and whatever is built from those next would miss the cache
// at every cell. So they are sorted by page while they are still in the cache, and come back one
// page at a time.

#include <cstddef>
#include <cstdint>

#include "runtime/memory/heap.h"

namespace sprout::runtime {

// While it releases the elements of a long array, native code calls `sprout_regroup_free_cells`
// after each so many. The cells of a smaller structure stay in the cache anyway.
inline constexpr std::int64_t kRegroupingStep = 256;
inline constexpr std::int64_t kLeastRegroupedLength = 16384;

// Moves the cells that were freed since the last call for this array to their groups.
extern "C" void sprout_regroup_free_cells(std::int64_t released);

// The cells of the next group, as a list; null if there is none.
FreeCell* takeRegrouped(std::size_t sizeClass);
// Puts all groups back on the free lists.
void dissolveGroups();

}  // namespace sprout::runtime
