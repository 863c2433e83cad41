#include "runtime/memory/pages.h"

#include <bit>
#include <cstdint>
#include <iterator>
#include <utility>

#include <sys/mman.h>

#include "runtime/memory/checked_heap.h"
#include "runtime/memory/system_memory.h"

namespace sprout::runtime {
namespace {

constexpr std::size_t kChunkSize = kHugePageSize;
constexpr std::size_t kPagesInChunk = kChunkSize / kPageSize;
// Huge pages save most page faults and TLB misses, but would multiply a small program's memory.
constexpr std::size_t kLeastHeapWithHugePages = 2 * kChunkSize;
constexpr std::size_t kBitsInWord = 64;

// Idle and released pages lie on a list, as do those in use that have swept cells. An untouched
// page is absent too, but waits for its turn in the newest chunk.
enum class PageState : std::uint8_t { Untouched, InUse, Idle, Released };

struct Page {
  Page* next;
  Page** link;  // What points to it on its list.
  std::uint16_t sweptCount;
  std::uint16_t cellCount;
  std::uint8_t sizeClass;
  PageState state;
  // A bit for each place at which a cell could start, set if a swept one does.
  std::uint64_t swept[kPageSize / kSizeStep / kBitsInWord];

  void addTo(Page*& list) {
    next = std::exchange(list, this);
    link = &list;
    if (next != nullptr) next->link = &next;
  }

  void removeFromList() const {
    *link = next;
    if (next != nullptr) next->link = link;
  }
};

// A chunk is aligned to its size, and starts with the descriptions of all its pages.
struct Chunk {
  Page pages[kPagesInChunk];

  static constexpr std::size_t kHeaderPages = sizeof pages / kPageSize;

  static Chunk& around(const void* address) {
    return *reinterpret_cast<Chunk*>(reinterpret_cast<std::uintptr_t>(address) & -kChunkSize);
  }
  Page* begin() { return pages + kHeaderPages; }
  Page* end() { return pages + kPagesInChunk; }
};
static_assert(sizeof(Chunk) % kPageSize == 0);

Page* pagesWithSweptCells[kSizeClasses];
Page* idlePages = nullptr;
Page* releasedPages = nullptr;
Page* nextUntouched = nullptr;
Page* endOfUntouched = nullptr;
std::size_t idleCount = 0;
std::size_t residentCount = 0;

Page& pageOf(const FreeCell* cell) {
  return Chunk::around(cell).pages[reinterpret_cast<std::uintptr_t>(cell) % kChunkSize / kPageSize];
}

char* memoryOf(const Page* page) {
  Chunk& chunk = Chunk::around(page);
  return reinterpret_cast<char*>(&chunk) + (page - chunk.pages) * kPageSize;
}

Chunk& mapChunk() {
  auto* mapping = static_cast<char*>(orOutOfMemory(mapPages(kChunkSize)));
  // Recent kernels align a mapping of this size by themselves.
  if (mapping != alignUp(mapping, kChunkSize)) {
    munmap(mapping, kChunkSize);
    char* const wide = static_cast<char*>(orOutOfMemory(mapPages(2 * kChunkSize)));
    mapping = alignUp(wide + 1, kChunkSize);
    munmap(wide, mapping - wide);
    munmap(mapping + kChunkSize, wide + kChunkSize - mapping);
  }
  if (residentPageBytes() + kChunkSize / 2 >= kLeastHeapWithHugePages) {
    madvise(mapping, kChunkSize, MADV_HUGEPAGE);
  }
  return Chunk::around(mapping);
}

// Links the cells in address order, so that what is built together lies together.
CellList divideIntoCells(Page& page, std::size_t sizeClass) {
  const std::size_t size = sizeClass * kSizeStep;
  const auto count = static_cast<std::uint16_t>(std::uint32_t{kPageSize} / std::uint32_t(size));
  page = {.cellCount = count,
          .sizeClass = static_cast<std::uint8_t>(sizeClass),
          .state = PageState::InUse};
  char* const start = memoryOf(&page);
  const auto cell = [&](std::size_t i) { return reinterpret_cast<FreeCell*>(start + i * size); };
  for (std::size_t i = 1; i < count; ++i) cell(i - 1)->next = cell(i);
  cell(count - 1)->next = nullptr;
  return {cell(0), count};
}

Page& takeFirst(Page* const& list) {
  Page& page = *list;
  page.removeFromList();
  return page;
}

// These come in address order too, whatever the order in which they were freed.
CellList takeSweptCells(Page& page) {
  char* const start = memoryOf(&page);
  FreeCell head{};
  FreeCell* last = &head;
  for (std::size_t word = 0; word < std::size(page.swept); ++word) {
    for (std::uint64_t bits = std::exchange(page.swept[word], 0); bits != 0; bits &= bits - 1) {
      const std::size_t place = word * kBitsInWord + std::countr_zero(bits);
      last = last->next = reinterpret_cast<FreeCell*>(start + place * kSizeStep);
    }
  }
  last->next = nullptr;
  return {head.next, std::exchange(page.sweptCount, 0)};
}

bool isVacant(const Page& page) {
  return page.state == PageState::Idle || page.state == PageState::Released;
}

// Releases an idle page together with its vacant neighbours, in one system call.
void releaseAround(Page* page) {
  Chunk& chunk = Chunk::around(page);
  Page* first = page;
  Page* end = page;
  while (first != chunk.begin() && isVacant(first[-1])) --first;
  while (end != chunk.end() && isVacant(*end)) ++end;
  const bool isWholeChunk = first == chunk.begin() && end == chunk.end();
  for (page = end; page-- != first;) {
    page->removeFromList();
    page->state = PageState::Released;
    if (!isWholeChunk) page->addTo(releasedPages);
  }
  if (isWholeChunk) {
    munmap(&chunk, kChunkSize);
  } else {
    madvise(memoryOf(first), (end - first) * kPageSize, MADV_DONTNEED);
  }
}

}  // namespace

CellList takeSpareCells(std::size_t sizeClass) {
  if (pagesWithSweptCells[sizeClass] != nullptr) {
    return takeSweptCells(takeFirst(pagesWithSweptCells[sizeClass]));
  }
  if (idlePages == nullptr) return {};
  --idleCount;
  return divideIntoCells(takeFirst(idlePages), sizeClass);
}

CellList takeNewCells(std::size_t sizeClass) {
  ++residentCount;
  if (releasedPages != nullptr) return divideIntoCells(takeFirst(releasedPages), sizeClass);
  if (nextUntouched == endOfUntouched) {
    Chunk& chunk = mapChunk();
    nextUntouched = chunk.begin();
    endOfUntouched = chunk.end();
  }
  return divideIntoCells(*nextUntouched++, sizeClass);
}

std::size_t sweepCells(FreeCell* list) {
  std::size_t total = 0;
  while (list != nullptr) {
    Page& page = pageOf(list);
    const std::size_t room = page.cellCount - page.sweptCount;
    // Neighbours on the list often share a page.
    const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(list) & -kPageSize;
    std::size_t count = 0;
    for (std::size_t offset = 0;
         (offset = reinterpret_cast<std::uintptr_t>(list) - start) < kPageSize; list = list->next) {
      if (++count > room) heapFault("an object was freed twice");
      const std::size_t place = offset / kSizeStep;
      page.swept[place / kBitsInWord] |= std::uint64_t{1} << (place % kBitsInWord);
    }
    if (page.sweptCount == 0) page.addTo(pagesWithSweptCells[page.sizeClass]);
    page.sweptCount += count;
    total += count;
    if (page.sweptCount == page.cellCount) {
      page.removeFromList();
      page.state = PageState::Idle;
      page.addTo(idlePages);
      ++idleCount;
    }
  }
  return total;
}

std::size_t idlePageBytes() { return idleCount * kPageSize; }
std::size_t residentPageBytes() { return residentCount * kPageSize; }

void releaseIdlePages() {
  while (idlePages != nullptr) releaseAround(idlePages);
  residentCount -= std::exchange(idleCount, 0);
}

}  // namespace sprout::runtime
