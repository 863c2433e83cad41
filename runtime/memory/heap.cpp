#include "runtime/memory/heap.h"

#include <cstdlib>
#include <cstring>
#include <utility>

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/memory/checked_heap.h"
#include "runtime/memory/heap_control.h"
#include "runtime/memory/regrouping.h"
#include "runtime/memory/system_memory.h"

namespace sprout::runtime {

FreeCell* sprout_free_lists[kSizeClasses];
std::uintptr_t sprout_list_floor;

namespace {

constexpr std::size_t kBatchSize = 4096;
constexpr std::size_t kFirstRegionSize = 2 * kHugePageSize;
constexpr std::size_t kRegionSize = 16 * kHugePageSize;

constexpr std::size_t kMinHugeBlockSize = 2 * kHugePageSize;
// An array larger still may well be used sparsely, and each touch would then cost a huge page.
constexpr std::size_t kMaxHugeBlockSize = std::size_t{1} << 30;

HeapMode currentMode = HeapMode::Fast;
// The objects alive or on a free list. Only cold paths change it.
std::int64_t objectsMade = 0;
char* regionNext = nullptr;
char* regionEnd = nullptr;

// Huge pages save most page faults and TLB misses, but would multiply a small program's memory.
void startRegion() {
  const bool isFirst = regionEnd == nullptr;
  const std::size_t size = isFirst ? kFirstRegionSize : kRegionSize;
  char* mapping = mapPages(size + kHugePageSize);
  if (mapping == nullptr) sprout_out_of_memory();
  regionNext = alignUp(mapping, kHugePageSize);
  regionEnd = regionNext + size;
  if (!isFirst) madvise(regionNext, size, MADV_HUGEPAGE);
}

// Links a batch of fresh cells in address order, so that what is built together lies together.
FreeCell* carveBatch(std::size_t size) {
  if (regionNext == regionEnd) startRegion();
  char* const batch = std::exchange(regionNext, regionNext + kBatchSize);
  const std::size_t cells = kBatchSize / size;
  const auto cell = [&](std::size_t i) { return reinterpret_cast<FreeCell*>(batch + i * size); };
  for (std::size_t i = 1; i < cells; ++i) cell(i - 1)->next = cell(i);
  cell(cells - 1)->next = nullptr;
  objectsMade += cells;
  return cell(0);
}

void freeBlock(void* object) {
  --objectsMade;
  if (currentMode == HeapMode::Checked) return freeChecked(object);
  std::free(object);
}

// Does the freeing that the inline path left undone. A count lies where the link now does, so a
// retain or release since then has left the link misaligned.
void emptyFreeLists() {
  for (FreeCell*& head : sprout_free_lists) {
    while (head != nullptr) {
      if (reinterpret_cast<std::uintptr_t>(head) % kSizeStep != 0) {
        heapFault("an object was used after it was freed");
      }
      freeBlock(std::exchange(head, head->next));
    }
  }
}

// The advice covers the whole block: `realloc` could not move a mapping that it had split.
void* withHugePages(void* block, std::size_t size) {
  if (size < kMinHugeBlockSize || size > kMaxHugeBlockSize) return block;
  const std::size_t intoPage = reinterpret_cast<std::uintptr_t>(block) % getpagesize();
  madvise(static_cast<char*>(block) - intoPage, intoPage + malloc_usable_size(block),
          MADV_HUGEPAGE);
  return block;
}

bool mallocServes(std::size_t alignment) {
  return currentMode == HeapMode::Fast && alignment <= alignof(std::max_align_t);
}

}  // namespace

void* sprout_refill(std::size_t sizeClass) {
  const std::size_t size = sizeClass * kSizeStep;
  if (currentMode != HeapMode::Fast) return sprout_allocate_large(size, kSizeStep);
  FreeCell* first = takeRegrouped(sizeClass);
  if (first == nullptr) first = carveBatch(size);
  sprout_free_lists[sizeClass] = first->next;
  return first;
}

void* sprout_allocate_large(std::size_t size, std::size_t alignment) {
  if (currentMode != HeapMode::Fast) emptyFreeLists();
  ++objectsMade;
  if (currentMode == HeapMode::Checked) return allocateChecked(size, alignment);
  return withHugePages(allocateBlock(size, alignment), size);
}

void sprout_free_large(void* object) { freeBlock(object); }

void sprout_make_static(Object* object) {
  object->count = kStaticCount;
  --objectsMade;
}

void* allocateZeroed(std::size_t size, std::size_t alignment) {
  if (!mallocServes(alignment)) return std::memset(sprout_allocate_large(size, alignment), 0, size);
  ++objectsMade;
  return withHugePages(orOutOfMemory(std::calloc(1, size)), size);
}

void* growLarge(void* object, std::size_t used, std::size_t size, std::size_t alignment) {
  if (mallocServes(alignment)) {
    return withHugePages(orOutOfMemory(std::realloc(object, size)), size);
  }
  void* grown = std::memcpy(sprout_allocate_large(size, alignment), object, used);
  freeBlock(object);
  return grown;
}

void setHeapMode(HeapMode mode) {
  if (mode == currentMode) return;
  objectsMade = countLiveObjects();
  for (FreeCell*& head : sprout_free_lists) head = nullptr;
  currentMode = mode;
  sprout_list_floor = mode == HeapMode::Fast ? 0 : UINTPTR_MAX;
}

HeapMode heapMode() { return currentMode; }

std::int64_t countLiveObjects() {
  dissolveGroups();
  if (currentMode != HeapMode::Fast) emptyFreeLists();
  if (currentMode == HeapMode::Checked) releaseHeldObjects();
  std::int64_t live = objectsMade;
  for (const FreeCell* cell : sprout_free_lists) {
    // A cell that was freed twice makes its list a ring, or breaks the link.
    for (; cell != nullptr; cell = cell->next) {
      if (--live < 0 || reinterpret_cast<std::uintptr_t>(cell) % kSizeStep != 0) {
        heapFault("an object was freed twice");
      }
    }
  }
  return live;
}

void abandonLiveObjects() {
  const std::int64_t live = countLiveObjects();
  objectsMade -= live;
}

}  // namespace sprout::runtime
