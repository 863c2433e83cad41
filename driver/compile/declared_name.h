#pragma once

#include <variant>

#include "frontend/syntax/tree/items.h"

namespace sprout::driver {

// Unset for an `impl`, a `use` or an `extern` block.
inline syntax::Name declaredName(const syntax::Item& item) {
  return std::visit(
      [](const auto& node) {
        if constexpr (requires { node.name; }) return node.name;
        return syntax::Name();
      },
      item.node);
}

}  // namespace sprout::driver
