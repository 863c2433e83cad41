#include "frontend/sema/resolve/meaning.h"

#include <array>

namespace sprout::sema {

std::string_view describe(const Meaning& meaning) {
  static constexpr std::array<std::string_view, std::variant_size_v<Meaning>> kDescriptions = {
      "unknown", "a module",   "a type",     "a variant", "a trait",
      "a type",  "a function", "a constant", "a type"};
  return kDescriptions[meaning.index()];
}

}  // namespace sprout::sema
