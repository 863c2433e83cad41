#pragma once

#include <cstdint>

namespace sprout {

// A byte position. All files share one range of offsets, so an offset also names its file.
using SourceOffset = std::uint32_t;

// The bytes from `begin` up to `end`. No file starts at offset 0, so the default means "nowhere".
struct Span {
  SourceOffset begin = 0;
  SourceOffset end = 0;

  explicit operator bool() const { return begin != 0; }
  bool operator==(const Span&) const = default;

  Span to(Span last) const { return {begin, last.end}; }
  bool contains(Span inner) const { return begin <= inner.begin && inner.end <= end; }
};

}  // namespace sprout
