#include "frontend/support/arena.h"

#include <algorithm>
#include <cstdlib>
#include <new>

#include <sys/mman.h>

namespace sprout {
namespace {

constexpr std::size_t kFirstChunk = std::size_t{16} << 10;
constexpr std::size_t kHugePage = std::size_t{2} << 20;

}  // namespace

Arena::~Arena() {
  for (void* chunk : chunks_) std::free(chunk);
}

void Arena::addChunk(std::size_t least) {
  const std::size_t wanted = kFirstChunk << std::min<std::size_t>(chunks_.size(), 9);
  const std::size_t alignment = wanted < kHugePage ? kAlignment : kHugePage;
  const std::size_t size = (std::max(least, wanted) + alignment - 1) / alignment * alignment;
  void* chunk = std::aligned_alloc(alignment, size);
  if (chunk == nullptr) throw std::bad_alloc();
  // With small pages, faults take a fifth of the time to check a large program.
  if (alignment == kHugePage) madvise(chunk, size, MADV_HUGEPAGE);
  next_ = static_cast<std::byte*>(chunks_.emplace_back(chunk));
  room_ = size;
}

}  // namespace sprout
