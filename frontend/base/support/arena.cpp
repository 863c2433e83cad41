#include "frontend/base/support/arena.h"

#include <algorithm>
#include <cstdlib>
#include <new>
#include <utility>

#include "frontend/base/support/large_pages.h"

namespace sprout {
namespace {

constexpr std::size_t kFirstChunk = std::size_t{16} << 10;
constexpr std::size_t kKeptChunks = 5;

}  // namespace

Arena::~Arena() {
  for (const std::span<std::byte> chunk : chunks_) std::free(chunk.data());
}

void Arena::swap(Arena& other) noexcept {
  std::swap(next_, other.next_);
  std::swap(room_, other.room_);
  std::swap(usedChunks_, other.usedChunks_);
  chunks_.swap(other.chunks_);
}

void Arena::clear() {
  // A sanitizer sees the use of a node that has ended only if its memory is freed.
  const std::size_t kept = __has_feature(address_sanitizer) ? 0 : kKeptChunks;
  for (; chunks_.size() > kept; chunks_.pop_back()) std::free(chunks_.back().data());
  usedChunks_ = room_ = 0;
}

void Arena::addChunk(std::size_t least) {
  if (usedChunks_ == chunks_.size() || chunks_[usedChunks_].size() < least) {
    const std::size_t wanted = kFirstChunk << std::min<std::size_t>(usedChunks_, 9);
    const std::size_t alignment = wanted < kHugePageSize ? kAlignment : kHugePageSize;
    const std::size_t size = (std::max(least, wanted) + alignment - 1) / alignment * alignment;
    void* chunk = std::aligned_alloc(alignment, size);
    if (chunk == nullptr) throw std::bad_alloc();
    preferHugePages(chunk, size);
    chunks_.emplace(chunks_.begin() + usedChunks_, static_cast<std::byte*>(chunk), size);
  }
  next_ = chunks_[usedChunks_].data();
  room_ = chunks_[usedChunks_++].size();
}

}  // namespace sprout
