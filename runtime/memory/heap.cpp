#include "runtime/memory/heap.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <span>
#include <utility>

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/memory/checked_heap.h"
#include "runtime/memory/heap_control.h"
#include "runtime/memory/pages.h"
#include "runtime/memory/system_memory.h"

namespace sprout::runtime {

SPROUT_PER_THREAD FreeCell* sprout_free_lists[kSizeClasses] = {};
std::uintptr_t sprout_list_floor;

namespace {

constexpr std::size_t kMegabyte = std::size_t{1} << 20;

// The heap sweeps before it grows, unless it has handed out less than this part of its size since
// the last time.
constexpr std::size_t kSweepFraction = 16;
// Less unused memory than this is not worth the page faults of taking it again.
constexpr std::size_t kLeastSpareBytes = 4 * kMegabyte;

// malloc maps a block by itself from the first size up, and can be told to raise that to the
// second.
constexpr std::size_t kFirstMappedSize = std::size_t{128} << 10;
constexpr std::size_t kMaxReusedSize = 32 * kMegabyte;

constexpr std::size_t kMinHugeBlockSize = 2 * kHugePageSize;
// An array larger still may well be used sparsely, and each touch would then cost a huge page.
constexpr std::size_t kMaxHugeBlockSize = std::size_t{1} << 30;

HeapMode currentMode = HeapMode::Fast;
// The objects alive or on a free list. Only cold paths change it.
std::int64_t objectsMade = 0;

// Of the blocks from malloc: those that are live, and about how much it has kept of the others.
std::size_t blockBytes = 0;
std::size_t spareBlockBytes = 0;
std::size_t leastMappedSize = kFirstMappedSize;

std::size_t takenSinceSweep = 0;
SPROUT_PER_THREAD std::size_t ownGrowth = 0;
SPROUT_PER_THREAD std::size_t unobservedGrowth = 0;
void (*growthObserver)() = nullptr;

// The free lists of a thread other than the main one.
struct WorkerLists {
  FreeCell** lists;
  WorkerLists* next;
};

WorkerLists* workerLists = nullptr;
bool hasSweptDuringTasks = false;

// Visits the lists that no other thread may be using.
template <class Visit>
void forEachFreeList(Visit visit) {
  for (FreeCell*& list : sprout_free_lists) visit(list);
  hasSweptDuringTasks = runsTasks();
  if (!kHasThreads || runsTasks()) return;
  for (const WorkerLists* worker = workerLists; worker != nullptr; worker = worker->next) {
    for (FreeCell*& list : std::span(worker->lists, kSizeClasses)) visit(list);
  }
}

std::size_t heapBytes() { return residentPageBytes() + blockBytes + spareBlockBytes; }

std::size_t sweepFreeLists() {
  std::size_t swept = 0;
  forEachFreeList([&](FreeCell*& list) {
    if (list != nullptr) swept += sweepCells(std::exchange(list, nullptr));
  });
  objectsMade -= swept;
  return swept;
}

// Pages and malloc's blocks cannot serve each other, so what one has spare goes to the system.
void releaseSpareMemory() {
  if (idlePageBytes() >= kLeastSpareBytes) releaseIdlePages();
  if (spareBlockBytes >= kLeastSpareBytes) {
    malloc_trim(0);
    spareBlockBytes = 0;
  }
}

void reportGrowth(std::size_t bytes) {
  ownGrowth += bytes;
  unobservedGrowth += bytes;
  if (unobservedGrowth < kMegabyte || growthObserver == nullptr) return;
  unobservedGrowth = 0;
  growthObserver();
}

// Sweeps, and returns true, if this much growth makes that due.
bool sweepBeforeGrowing(std::size_t bytes) {
  reportGrowth(bytes);
  takenSinceSweep += bytes;
  if (takenSinceSweep < std::max(kMegabyte, heapBytes() / kSweepFraction)) return false;
  takenSinceSweep = 0;
  sweepFreeLists();
  return true;
}

CellList takeCells(std::size_t sizeClass) {
  CellList cells = takeSpareCells(sizeClass);
  if (cells.length == 0 && sweepBeforeGrowing(kPageSize)) {
    cells = takeSpareCells(sizeClass);
    if (cells.length == 0) releaseSpareMemory();
  }
  if (cells.length == 0) return takeNewCells(sizeClass);
  takenSinceSweep += cells.length * sizeClass * kSizeStep;
  return cells;
}

// Comes before malloc is asked for a block, which is to take this many more bytes than it has.
void prepareForBlock(std::size_t size, std::size_t more) {
  const std::size_t reusable = size < leastMappedSize ? spareBlockBytes : 0;
  if (more > reusable && sweepBeforeGrowing(more - reusable)) releaseSpareMemory();
}

// Whether the block has a mapping of its own, which goes when it is freed.
bool isMapped(const void* block, std::size_t size) {
  return size >= kFirstMappedSize && block > sbrk(0);
}

void* addBlock(void* block) {
  const std::size_t size = malloc_usable_size(orOutOfMemory(block));
  blockBytes += size;
  if (!isMapped(block, size)) spareBlockBytes -= std::min(spareBlockBytes, size);
  if (size >= kMinHugeBlockSize && size <= kMaxHugeBlockSize) {
    // The advice covers the whole block: `realloc` could not move a mapping that it had split.
    const std::size_t intoPage = reinterpret_cast<std::uintptr_t>(block) % getpagesize();
    madvise(static_cast<char*>(block) - intoPage, intoPage + size, MADV_HUGEPAGE);
  }
  return block;
}

// Returns the block's size.
std::size_t removeBlock(void* block) {
  const std::size_t size = malloc_usable_size(block);
  blockBytes -= size;
  if (!isMapped(block, size)) spareBlockBytes += size;
  return size;
}

// A program that has freed a buffer is likely to want one of that size again. Left alone, malloc
// would give the memory back at once, and each new buffer would cost a fault for every page.
void keepFreedBlocksOf(std::size_t size) {
  if (size < leastMappedSize || size >= kMaxReusedSize) return;
  leastMappedSize = alignUp(size + 1, kFirstMappedSize);
  mallopt(M_MMAP_THRESHOLD, leastMappedSize);
  mallopt(M_TRIM_THRESHOLD, 2 * kMaxReusedSize);
}

void freeBlock(void* object) {
  --objectsMade;
  if (currentMode == HeapMode::Checked) return freeChecked(object);
  if (currentMode == HeapMode::Fast) keepFreedBlocksOf(removeBlock(object));
  std::free(object);
}

// Does the freeing that the inline path left undone. A count lies where the link now does, so a
// retain or release since then has left the link misaligned.
void emptyFreeLists() {
  forEachFreeList([](FreeCell*& head) {
    while (head != nullptr) {
      if (reinterpret_cast<std::uintptr_t>(head) % kSizeStep != 0) {
        heapFault("an object was used after it was freed");
      }
      freeBlock(std::exchange(head, head->next));
    }
  });
}

bool mallocServes(std::size_t alignment) {
  return currentMode == HeapMode::Fast && alignment <= alignof(std::max_align_t);
}

std::int64_t coarseNanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

}  // namespace

void* sprout_refill(std::size_t sizeClass) {
  const HeapLock lock;
  if (currentMode != HeapMode::Fast) return sprout_allocate_large(sizeClass * kSizeStep, kSizeStep);
  const CellList cells = takeCells(sizeClass);
  objectsMade += cells.length;
  sprout_free_lists[sizeClass] = cells.first->next;
  return cells.first;
}

void sprout_sweep() {
  const HeapLock lock;
  if (currentMode == HeapMode::Fast) sweepFreeLists();
}

void* sprout_allocate_large(std::size_t size, std::size_t alignment) {
  const HeapLock lock;
  ++objectsMade;
  if (currentMode == HeapMode::Fast) {
    prepareForBlock(size, size);
    return addBlock(allocateBlock(size, alignment));
  }
  emptyFreeLists();
  reportGrowth(size);
  if (currentMode == HeapMode::Checked) return allocateChecked(size, alignment);
  return allocateBlock(size, alignment);
}

void sprout_free_large(void* object) {
  const HeapLock lock;
  freeBlock(object);
}

void sprout_make_static(Object* object) {
  const HeapLock lock;
  object->count = kStaticCount;
  --objectsMade;
}

void* allocateZeroed(std::size_t size, std::size_t alignment) {
  const HeapLock lock;
  if (!mallocServes(alignment)) return std::memset(sprout_allocate_large(size, alignment), 0, size);
  ++objectsMade;
  prepareForBlock(size, size);
  return addBlock(std::calloc(1, size));
}

void* growLarge(void* object, std::size_t used, std::size_t size, std::size_t alignment) {
  const HeapLock lock;
  if (mallocServes(alignment)) {
    prepareForBlock(size, size - std::min(size, malloc_usable_size(object)));
    removeBlock(object);
    return addBlock(std::realloc(object, size));
  }
  void* grown = std::memcpy(sprout_allocate_large(size, alignment), object, used);
  freeBlock(object);
  return grown;
}

void addThreadToHeap() {
  static SPROUT_PER_THREAD WorkerLists own{};
  const HeapLock lock;
  own = {sprout_free_lists, workerLists};
  workerLists = &own;
}

// The main thread frees much that the others have made, and would else keep it all on its lists.
void prepareHeapForTasks() {
  if (hasSweptDuringTasks) sprout_sweep();
}

void observeHeapGrowth(void (*observer)()) { growthObserver = observer; }

std::size_t heapGrowthOfThread() { return ownGrowth; }

void returnSpareMemory() {
  const HeapLock lock;
  // About twenty times what the work costs, counting the faults if the memory is taken again.
  constexpr std::int64_t kPauseForEachCell = 100;
  constexpr std::int64_t kPauseForEachByte = 5;
  static std::int64_t endOfPause = 0;
  const std::size_t before = heapBytes();
  if (before < 4 * kLeastSpareBytes || currentMode != HeapMode::Fast) return;
  const std::int64_t now = coarseNanoseconds();
  if (now <= endOfPause) return;
  const std::size_t swept = sweepFreeLists();
  releaseSpareMemory();
  endOfPause = now + swept * kPauseForEachCell + (before - heapBytes()) * kPauseForEachByte;
}

void setHeapMode(HeapMode mode) {
  if (mode == currentMode) return;
  countLiveObjects();  // It empties the free lists.
  currentMode = mode;
  sprout_list_floor = mode == HeapMode::Fast ? 0 : UINTPTR_MAX;
}

HeapMode heapMode() { return currentMode; }

std::int64_t countLiveObjects() {
  const HeapLock lock;
  if (currentMode == HeapMode::Fast) {
    sweepFreeLists();
  } else {
    emptyFreeLists();
  }
  if (currentMode == HeapMode::Checked) releaseHeldObjects();
  if (objectsMade < 0) heapFault("an object was freed twice");
  return objectsMade;
}

void abandonLiveObjects() {
  if (runsTasks()) return;  // Other threads go on using theirs until the process ends.
  countLiveObjects();
  objectsMade = 0;
}

}  // namespace sprout::runtime
