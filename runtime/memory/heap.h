#pragma once

// The heap of a running program. Every object starts with a plain 32-bit reference count.
//
// Small objects come from one free list for each size, which both engines push and pop inline, as
// `allocate` and `deallocate` below do. All others come from malloc.
//
// SPROUT_CHECKED_HEAP=1 and SPROUT_HEAP=malloc cost those paths nothing. They raise
// `sprout_list_floor` above every address, so that each allocation calls `sprout_refill`, which
// first takes the cells freed since the last call off the lists, to poison or really free them.

#include <cstddef>
#include <cstdint>

#include "runtime/abi/abi.h"

namespace sprout::runtime {

// The starting count of literals and constants, which lie in writable data outside the heap. They
// are retained and released like any object, and never look unshared.
inline constexpr std::uint32_t kStaticCount = 1U << 30;

inline constexpr std::size_t kSizeStep = 8;
inline constexpr std::size_t kMaxSmallSize = 256;
inline constexpr std::size_t kSizeClasses = kMaxSmallSize / kSizeStep + 1;

struct Object {
  std::uint32_t count;
};

struct FreeCell {
  FreeCell* next;
};

constexpr bool isSmall(std::size_t size, std::size_t alignment) {
  return size <= kMaxSmallSize && alignment <= kSizeStep;
}

extern "C" {

// Indexed by size / kSizeStep.
extern FreeCell* sprout_free_lists[kSizeClasses];
// A list whose head is not above this counts as empty. It never changes while a program runs.
extern std::uintptr_t sprout_list_floor;

// Gives a cell of a size class whose list is empty. Callers may also use the C convention.
[[gnu::cold, gnu::returns_nonnull, clang::preserve_most]] void* sprout_refill(
    std::size_t sizeClass);

// For objects that are not small. The alignment may be up to 4096.
[[gnu::returns_nonnull]] void* sprout_allocate_large(std::size_t size, std::size_t alignment);
void sprout_free_large(void* object);

// Makes one heap object static, for a constant built at run time; the leak check then ignores it.
void sprout_make_static(Object* object);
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
