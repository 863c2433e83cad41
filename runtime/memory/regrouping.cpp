#include "runtime/memory/regrouping.h"

#include <bit>
#include <iterator>
#include <utility>

#include "runtime/memory/heap_control.h"

namespace sprout::runtime {
namespace {

constexpr std::size_t kGroupedBytes = 4096;
constexpr std::size_t kCacheLineBytes = 64;
constexpr std::size_t kGroups = 16384;

struct Grouping {
  std::size_t filled;
  std::size_t next;
  const FreeCell* older;  // Where the free list's cells begin that may have left the cache.
};

// Apart, so that a program which never regroups touches only one page of them.
Grouping groupings[kSizeClasses];
FreeCell* groups[kSizeClasses][kGroups];

void moveFirstCell(FreeCell*& from, FreeCell*& to) {
  FreeCell* cell = std::exchange(from, from->next);
  cell->next = std::exchange(to, cell);
}

std::uintptr_t pageOf(const FreeCell* cell) {
  return reinterpret_cast<std::uintptr_t>(cell) / kGroupedBytes;
}

// Sorts the cells that share a page with the first. In a very large heap a group has others too.
FreeCell* inAddressOrder(FreeCell* list) {
  constexpr std::size_t kBits = 64;
  const std::uintptr_t page = pageOf(list);
  char* const start = reinterpret_cast<char*>(page * kGroupedBytes);
  for (std::size_t at = 0; at < kGroupedBytes; at += kCacheLineBytes)
    __builtin_prefetch(start + at);
  std::uint64_t isFree[kGroupedBytes / kSizeStep / kBits] = {};
  FreeCell* sorted = nullptr;
  while (list != nullptr) {
    if (pageOf(list) != page) {
      moveFirstCell(list, sorted);
      continue;
    }
    const std::size_t slot = (reinterpret_cast<char*>(list) - start) / kSizeStep;
    isFree[slot / kBits] |= std::uint64_t{1} << (slot % kBits);
    list = list->next;
  }
  for (std::size_t word = std::size(isFree); word-- > 0;) {
    for (std::uint64_t bits = isFree[word]; bits != 0; bits ^= std::bit_floor(bits)) {
      const std::size_t slot = (word * kBits) + std::bit_width(bits) - 1;
      auto* cell = reinterpret_cast<FreeCell*>(start + (slot * kSizeStep));
      cell->next = std::exchange(sorted, cell);
    }
  }
  return sorted;
}

}  // namespace

void sprout_regroup_free_cells(std::int64_t released) {
  if (heapMode() != HeapMode::Fast) return;
  for (std::size_t sizeClass = 0; sizeClass < kSizeClasses; ++sizeClass) {
    FreeCell*& list = sprout_free_lists[sizeClass];
    if (released == 0) groupings[sizeClass].older = list;
    while (list != nullptr && list != groupings[sizeClass].older) {
      FreeCell*& group = groups[sizeClass][pageOf(list) % kGroups];
      groupings[sizeClass].filled += group == nullptr ? 1 : 0;
      moveFirstCell(list, group);
    }
  }
}

FreeCell* takeRegrouped(std::size_t sizeClass) {
  Grouping& grouping = groupings[sizeClass];
  if (grouping.filled == 0) return nullptr;
  while (groups[sizeClass][grouping.next] == nullptr) grouping.next = (grouping.next + 1) % kGroups;
  --grouping.filled;
  return inAddressOrder(std::exchange(groups[sizeClass][grouping.next], nullptr));
}

void dissolveGroups() {
  for (std::size_t sizeClass = 0; sizeClass < kSizeClasses; ++sizeClass) {
    while (FreeCell* list = takeRegrouped(sizeClass)) {
      while (list != nullptr) moveFirstCell(list, sprout_free_lists[sizeClass]);
    }
  }
}

}  // namespace sprout::runtime
