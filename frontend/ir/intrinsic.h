#pragma once

#include <cstdint>
#include <string_view>

namespace sprout::ir {

enum class Intrinsic : std::uint8_t {
#define SPROUT_INTRINSIC(Name, name, passing) Name,
#include "frontend/ir/intrinsics.def"
};

struct IntrinsicInfo {
  std::string_view name;
  std::string_view passing;

  constexpr bool borrows(std::size_t operand) const { return passing[operand] == 'r'; }
};

inline constexpr IntrinsicInfo kIntrinsics[] = {
#define SPROUT_INTRINSIC(Name, name, passing) {name, passing},
#include "frontend/ir/intrinsics.def"
};

constexpr const IntrinsicInfo& describe(Intrinsic intrinsic) {
  return kIntrinsics[static_cast<std::size_t>(intrinsic)];
}

}  // namespace sprout::ir
