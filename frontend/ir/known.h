#pragma once

#include <cstdint>

namespace sprout::ir {

enum class KnownData : std::uint8_t {
#define SPROUT_KNOWN_DATA(Name) Name,
#include "frontend/ir/known.def"
  Count
};

enum class KnownTrait : std::uint8_t {
#define SPROUT_KNOWN_TRAIT(Name) Name,
#include "frontend/ir/known.def"
  Count
};

enum class KnownFunction : std::uint8_t {
#define SPROUT_KNOWN_FUNCTION(Name) Name,
#include "frontend/ir/known.def"
  Count
};

// Positions of the variants of Option and Result.
inline constexpr std::uint32_t kNoneVariant = 0;
inline constexpr std::uint32_t kSomeVariant = 1;
inline constexpr std::uint32_t kOkVariant = 0;
inline constexpr std::uint32_t kErrVariant = 1;

}  // namespace sprout::ir
