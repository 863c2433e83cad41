#pragma once

#include <cstddef>
#include <cstring>

namespace sprout::runtime {

// Copies from one to two chunks' worth of bytes, as two moves that may overlap each other.
template <std::size_t kChunk>
[[gnu::always_inline]] inline void copyBothEnds(char* to, const char* from, std::size_t size) {
  std::memcpy(to, from, kChunk);
  std::memcpy(to + size - kChunk, from + size - kChunk, kChunk);
}

// `memcpy`, without the call for the short pieces that most text is made of.
[[gnu::always_inline]] inline void copyBytes(char* to, const char* from, std::size_t size) {
  if (size > 16) {
    std::memcpy(to, from, size);
  } else if (size >= 8) {
    copyBothEnds<8>(to, from, size);
  } else if (size >= 4) {
    copyBothEnds<4>(to, from, size);
  } else if (size > 0) {
    to[0] = from[0];
    to[size / 2] = from[size / 2];
    to[size - 1] = from[size - 1];
  }
}

}  // namespace sprout::runtime
