#pragma once

// The heap of a running program. Every object starts with a plain 32-bit reference count.
//
// A small object is a *cell*. Cells come from one free list for each size, which both engines push
// and pop inline, as `allocate` and `deallocate` below do. An empty list is refilled with the free
// cells of one page (pages.h). All other objects come from malloc.
//
// Freeing a cell tells nobody, so before the heap grows by much it *sweeps*: it moves the cells on
// the lists back to their pages. A page with no live cell can then serve any size, or go back to
// the system.
//
// SPROUT_CHECKED_HEAP=1 and SPROUT_HEAP=malloc cost those paths nothing. They raise
// `sprout_list_floor` above every address, so that each allocation calls `sprout_refill`, which
// first takes the cells freed since the last call off the lists, to poison or really free them.

#include <cstddef>
#include <cstdint>

#include "runtime/abi/abi.h"
#include "runtime/process/failure.h"
#include "runtime/process/threads.h"

namespace sprout::runtime {

extern "C" {

// Indexed by size / kSizeStep.
extern SPROUT_PER_THREAD FreeCell* sprout_free_lists[kSizeClasses];
// A list whose head is not above this counts as empty. It never changes while a program runs.
extern std::uintptr_t sprout_list_floor;

// Gives a cell of a size class whose list is empty. Callers may also use the C convention.
[[gnu::cold, gnu::returns_nonnull, clang::preserve_most]] void* sprout_refill(
    std::size_t sizeClass);

// Sweeps now. The end of a large structure leaves its cells on the lists in the order of a walk,
// and whatever was built from those next would miss the cache at every cell.
void sprout_sweep();

// For objects that are not small. The alignment may be up to 4096.
[[gnu::returns_nonnull]] void* sprout_allocate_large(std::size_t size, std::size_t alignment);
void sprout_free_large(void* object);

// Makes one heap object static, for a constant built at run time; the leak check then ignores it.
void sprout_make_static(Object* object);
}

// Gives the new count.
[[gnu::always_inline]] inline std::uint32_t addToCount(std::uint32_t& count, int change) {
  if (kHasThreads && (__atomic_load_n(&count, __ATOMIC_RELAXED) & kStaticCount) != 0)
    return kStaticCount;
  return runsTasks() ? __atomic_add_fetch(&count, change, __ATOMIC_ACQ_REL) : count += change;
}

// Adds a reference to an object with this count, which must never wrap round to 0.
[[gnu::always_inline]] inline void incrementCount(std::uint32_t& count) {
  if (addToCount(count, 1) == 0) [[unlikely]] {
    sprout_count_overflow();
  }
}

// The caller sets the count. The size is a positive multiple of kSizeStep.
inline void* allocate(std::size_t size, std::size_t alignment = kSizeStep) {
  if (!isSmall(size, alignment)) return sprout_allocate_large(size, alignment);
  FreeCell*& head = sprout_free_lists[size / kSizeStep];
  FreeCell* cell = head;
  if (reinterpret_cast<std::uintptr_t>(cell) <= sprout_list_floor) [[unlikely]] {
    return sprout_refill(size / kSizeStep);
  }
  head = cell->next;
  return cell;
}

inline void deallocate(void* object, std::size_t size, std::size_t alignment = kSizeStep) {
  if (!isSmall(size, alignment)) return sprout_free_large(object);
  FreeCell*& head = sprout_free_lists[size / kSizeStep];
  auto* cell = static_cast<FreeCell*>(object);
  cell->next = head;
  head = cell;
}

}  // namespace sprout::runtime
