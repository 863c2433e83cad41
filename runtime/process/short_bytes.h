#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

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

template <class Word>
[[gnu::always_inline]] inline bool equalBothEnds(std::string_view a, std::string_view b) {
  const auto differing = [&](std::size_t at) {
    Word left = 0;
    Word right = 0;
    std::memcpy(&left, a.data() + at, sizeof(Word));
    std::memcpy(&right, b.data() + at, sizeof(Word));
    return left ^ right;
  };
  return (differing(0) | differing(a.size() - sizeof(Word))) == 0;
}

// `==`, likewise.
[[gnu::always_inline]] inline bool equalBytes(std::string_view a, std::string_view b) {
  const std::size_t size = a.size();
  if (size != b.size()) return false;
  if (size > 16) return a == b;
  if (size >= 8) return equalBothEnds<std::uint64_t>(a, b);
  if (size >= 4) return equalBothEnds<std::uint32_t>(a, b);
  return size == 0 || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
}

}  // namespace sprout::runtime
