#pragma once

// How a layout tells its variants apart.

#include <cstdint>
#include <optional>

#include "frontend/ir/layout/layout.h"
#include "interp/values/word.h"

namespace sprout::interp {

inline bool isBoxed(const ir::Layout& layout) {
  return layout.representation == ir::Representation::Boxed;
}

inline bool hasCell(const ir::Layout& layout, std::uint32_t variant) {
  return layout.variants[variant].cellSize != 0;
}

// What `layout.tag` holds for a variant, in the value or in its cell, if that has a tag.
inline std::optional<Word> tagOf(const ir::Layout& layout, std::uint32_t variant) {
  const bool isPayload =
      layout.representation == ir::Representation::Niche && variant == layout.payloadVariant;
  if (layout.tag.width == 0 || isPayload) return std::nullopt;
  return (layout.firstValue + variant) & byteMask(layout.tag.width);
}

}  // namespace sprout::interp
