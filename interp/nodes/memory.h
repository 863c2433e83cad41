#pragma once

// The work functions that read, write and copy bytes.

#include <algorithm>
#include <array>

#include "interp/nodes/evaluation.h"

namespace sprout::interp {

struct ReadNode : Node {
  Operand operand;
  std::size_t size;
};

template <Shape kShape>
SPROUT_INLINE Word readWord(const ReadNode& node, Frame frame) {
  return read<kShape>(node.operand, frame);
}

template <Shape kShape, std::size_t kSize>
SPROUT_INLINE Word readBytes(const ReadNode& node, Frame frame) {
  return load(address<kShape>(node.operand, frame), kSize == kAnySize ? node.size : kSize);
}

// Between an operand and a place.
struct TransferNode : Node {
  Operand from;
  Place to;
  std::size_t size;
};

template <Shape kFrom, Shape kTo, std::size_t kSize>
SPROUT_INLINE void writeBytes(const TransferNode& node, Frame frame) {
  const Word word = read<kFrom>(node.from, frame);
  store(address<kTo>(node.to, frame), word, kSize == kAnySize ? node.size : kSize);
}

// One word at a time, as they were written: a wider load would stall until those stores retire.
template <std::size_t kWords>
SPROUT_INLINE void copyWords(std::byte* to, const std::byte* from) {
#pragma clang loop unroll(full)
  for (std::size_t i = 0; i < kWords; ++i) {
    Word word = load(from + i * kWordSize);
    asm("" : "+r"(word));
    store(to + i * kWordSize, word);
  }
}

template <std::size_t kCount>
struct SourcesNode : Node {
  std::array<WordSource, kCount> sources;

  SourcesNode() = default;
  explicit SourcesNode(std::span<const WordSource> list) {
    std::ranges::copy(list, sources.begin());
  }
};

}  // namespace sprout::interp
