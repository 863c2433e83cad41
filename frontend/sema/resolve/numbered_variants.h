#pragma once

#include <span>

#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

// Makes a constant of each number that is written after a variant, and lets the variants count
// from those.
void declareVariantNumbers(Items& items, const ir::Data& owner,
                           std::span<const syntax::Variant> written,
                           std::span<ir::Variant> variants);

}  // namespace sprout::sema
