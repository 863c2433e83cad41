#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace sprout {

// A tree is built from its leaves up, so in an Arena its nodes lie just before its root, in about
// `sourceBytes` times a constant. Asking for them all at once spares a walk one miss after another.
inline void prefetchTree(const void* root, std::size_t sourceBytes) {
  constexpr std::size_t kBytesPerSourceByte = 16;
  constexpr std::size_t kMostBytes = 32 << 10;
  constexpr std::size_t kCacheLine = 64;
  const auto end = reinterpret_cast<std::uintptr_t>(root);
  const std::size_t size = std::min(sourceBytes * kBytesPerSourceByte, kMostBytes);
  for (std::uintptr_t line = end - size; line <= end; line += kCacheLine) {
    __builtin_prefetch(reinterpret_cast<const void*>(line));
  }
}

}  // namespace sprout
