#pragma once

#include <type_traits>
#include <variant>

namespace sprout {

// std::visit for hot paths. Past 11 alternatives libstdc++ calls through a table of pointers, which
// nothing can be inlined into; this chain of tests becomes a switch.
template <std::size_t kIndex = 0, class Visitor, class Variant>
[[gnu::always_inline]] inline decltype(auto) visitInline(Visitor&& visitor, Variant& variant) {
  if constexpr (kIndex + 1 < std::variant_size_v<std::remove_const_t<Variant>>) {
    if (variant.index() != kIndex) return visitInline<kIndex + 1>(visitor, variant);
  }
  return visitor(*std::get_if<kIndex>(&variant));
}

}  // namespace sprout
