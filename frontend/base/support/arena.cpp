#include "frontend/base/support/arena.h"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "frontend/base/support/large_pages.h"

namespace sprout {
namespace {

constexpr std::size_t kFirstChunk = std::size_t{16} << 10;

}  // namespace

Arena::~Arena() {
  for (void* chunk : chunks_) std::free(chunk);
}

void Arena::addChunk(std::size_t least) {
  const std::size_t wanted = kFirstChunk << std::min<std::size_t>(chunks_.size(), 9);
  const std::size_t alignment = wanted < kHugePageSize ? kAlignment : kHugePageSize;
  const std::size_t size = (std::max(least, wanted) + alignment - 1) / alignment * alignment;
  void* chunk = std::aligned_alloc(alignment, size);
  if (chunk == nullptr) throw std::bad_alloc();
  preferHugePages(chunk, size);
  next_ = static_cast<std::byte*>(chunks_.emplace_back(chunk));
  room_ = size;
}

}  // namespace sprout
